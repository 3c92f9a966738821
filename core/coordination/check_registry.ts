import { join } from "node:path";
import * as v from "valibot";
import { readStateFile, updateStateFile } from "../config/state_file.ts";
import { checkDefinition, checkName, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { type Repository, requireRepository } from "../git/repository.ts";
import type { Workspace } from "./workspace.ts";

/** Under "advisory", work may be accepted as UNVERIFIED where there is no check to run. */
export const POLICIES = ["strict", "advisory"] as const;

const RegistryFile = v.strictObject({
  version: v.optional(v.literal(1), 1),
  // valibot's `record` would silently drop a check named "constructor".
  checks: v.optional(
    v.pipe(
      v.custom<object>((value) => value?.constructor !== Array && typeof value === "object" && value !== null),
      v.transform((checks) => new Map(Object.entries(checks))),
      v.map(checkName(), checkDefinition()),
      v.transform((checks) => Object.fromEntries(checks)),
    ),
    {},
  ),
  acceptance_policy: v.optional(word(POLICIES), "strict"),
  verify_symbol_scopes: v.optional(v.boolean(), false),
});

/** The operator's checks and acceptance policy, in checks.json. */
export type Registry = v.InferOutput<typeof RegistryFile>;

/** A command that must pass. An ad-hoc command has no name. */
export interface Check {
  name: string | null;
  command: string[];
  timeout_seconds: number;
}

/** Where the registry is. It exists only in a repository, where no checkout can supply it. */
export function registryPath(workspace: Workspace): string {
  if (!workspace.repository) requireRepository(workspace.cwd, "use checks");
  return join(workspace.stateFolder, "checks.json");
}

/** Reads the registry. One that cannot be read is an error, never an empty one that would ask nothing of the work. */
export function readRegistry(workspace: Workspace): Registry {
  return readStateFile(registryPath(workspace), RegistryFile);
}

/** The checks that were registered with Foremerge, whose file has the same form. One that cannot be read gives none. */
export function foremergeChecks({ commonDir }: Repository): Registry["checks"] {
  try {
    return readStateFile(join(commonDir, "foremerge/checks.json"), RegistryFile).checks;
  } catch {
    return {};
  }
}

/** Changes some of the registry's fields. */
export function updateRegistry(workspace: Workspace, change: (registry: Registry) => Partial<Registry>): Registry {
  return updateStateFile(registryPath(workspace), RegistryFile, (registry) => ({ ...registry, ...change(registry) }));
}

/** Every check that acceptance needs: the config's, and the registry's, which win where both have a name. */
export function requiredChecks(workspace: Workspace): Check[] {
  const { config } = workspace, waiting = config.untrusted.find(({ key }) => key.startsWith("checks."));
  if (waiting) {
    throw new FmgError(
      "FORBIDDEN",
      `${config.path}:${waiting.line} asks for ${waiting.key}, which the operator has not confirmed with "fmg trust".`,
    );
  }
  const all = { ...config.family("checks.*"), ...readRegistry(workspace).checks };
  return [...workspace.ownChecks ?? [], ...Object.entries(all).map(([name, check]) => ({ name, ...check }))];
}
