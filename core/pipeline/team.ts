import type { Config } from "../config/config.ts";
import { FmgError } from "../fmg_error.ts";
import type { WorkerRole } from "../workers/worker.ts";
import { COMMON_PROMPT, ROLE_PROMPTS } from "./prompts.ts";
import { builds, ROLE_NAMES, type RoleName, ROLES } from "./roles.ts";

/** The roles that the config has switched on. */
export function activeRoles(config: Config): RoleName[] {
  return ROLE_NAMES.filter((role) => config.get(`roles.${role}.active`));
}

/** The role `wanted`, ready for a worker. If it is inactive, an active one takes its place with no more tools than it has. */
export function castRole(config: Config, wanted: RoleName): WorkerRole {
  const able = activeRoles(config).filter((role) => builds(role) || !builds(wanted));
  const name = able.includes(wanted) ? wanted : able[0];
  if (!name) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot go on: no active role can stand in for "${wanted}". Run "fmg config set roles.${wanted}.active true".`,
    );
  }
  return {
    name,
    prompt: `${ROLE_PROMPTS[name]}\n${COMMON_PROMPT}`,
    model: config.get(`roles.${name}.model`),
    tools: ROLES[wanted].tools,
  };
}
