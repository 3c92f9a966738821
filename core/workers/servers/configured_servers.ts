import type { Config } from "../../config/config.ts";
import { FmgError } from "../../fmg_error.ts";
import { teamOf } from "../../pipeline/team.ts";
import { serverSecrets } from "../../platform/spawn.ts";
import type { ServerDefinition } from "./server_setting.ts";

/** An outside MCP server that is ready to be connected to. */
export interface OutsideServer extends ServerDefinition {
  name: string;
  /** By variable. */
  secrets: Record<string, string>;
}

/**
 * The config's servers. It fails if one could not work, before any money is spent. From here on their secrets are out
 * of the environment, so no worker, check or other server inherits them.
 */
export function configuredServers(config: Config): OutsideServer[] {
  const waiting = config.untrusted.find(({ key }) => key.startsWith("mcp_servers."));
  if (waiting) {
    throw new FmgError(
      "FORBIDDEN",
      `Cannot use ${waiting.key} at ${config.path}:${waiting.line}: it waits for "fmg trust".`,
    );
  }
  return Object.entries(config.family("mcp_servers.*")).map(([name, server]) => {
    const refusal = (why: string) => new FmgError("INVALID_INPUT", `Cannot use the MCP server "${name}": ${why}.`);
    const team = teamOf(config), unknown = server.roles.find((role) => !team.some(({ name }) => name === role));
    if (unknown) throw refusal(`there is no role "${unknown}". "fmg team list" shows them`);
    const variables = [server.env ?? [], server.token_env ?? [], Object.values(server.headers_env ?? {})].flat();
    const all = serverSecrets(variables), missing = variables.find((variable) => !all[variable]);
    if (missing) throw refusal(`the environment variable ${missing} is not set`);
    return { ...server, name, secrets: Object.fromEntries(variables.map((variable) => [variable, all[variable]!])) };
  });
}
