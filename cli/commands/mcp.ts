import { Session } from "../../core/operations/session.ts";
import { command } from "../command.ts";

/** `fmg mcp`. */
export const commands = [
  command({
    name: "mcp",
    summary: "Serve the agents' tools over MCP, on standard input and output",
    examples: ["claude mcp add fmg -- fmg mcp"],
    async run(_typed, { session }) {
      const { serveMcp } = await import("../../mcp/server.ts");
      serveMcp(new Session({ ...session.options, caller: "agent" }));
      return null;
    },
  }),
];
