import type { Workspace } from "../../coordination/workspace.ts";
import { toFmgError } from "../../fmg_error.ts";
import { configuredServers } from "./configured_servers.ts";
import { connectServer } from "./connect_server.ts";

/** Connects to each of the config's servers, and says which tools its roles would get. It calls none of them. */
export function examineServers({ config }: Workspace) {
  return Promise.all(
    configuredServers(config).map(async (server) => {
      const { name, roles } = server;
      try {
        const { tools, close } = await connectServer(config, server);
        await close();
        return { name, roles, tools: tools.map(({ name }) => name), problem: null };
      } catch (error) {
        return { name, roles, tools: [], problem: toFmgError(error).message };
      }
    }),
  );
}
