import type { Workspace } from "../coordination/workspace.ts";
import { connect } from "./connect.ts";
import { withheldVariables } from "./secret_variables.ts";
import { configuredServers } from "./servers/configured_servers.ts";
import { budgetOf } from "./spend.ts";
import type { Worker } from "./worker.ts";

/**
 * The worker that `requested` names, or else FORGE_LLM_PROVIDER, the config, or the keys that are set. It fails at
 * once, with the options, if there is none or it could not work.
 */
export async function chooseWorker(workspace: Workspace, requested?: string): Promise<Worker> {
  const connection = connect(workspace, requested);
  budgetOf(workspace);
  if (connection.name !== "stub") {
    configuredServers(workspace.config);
    const withheld = withheldVariables(workspace.config).join(", ");
    if (withheld) workspace.progress?.(`Kept from workers' shells, unless named in workers.pass_env: ${withheld}`);
  }
  const module = await connection.provider.load();
  if ("worker" in module) return await module.worker(connection);
  const { runToolLoop } = await import("./loop/run_tool_loop.ts");
  return { name: connection.name, run: (job) => runToolLoop(connection, module, job) };
}
