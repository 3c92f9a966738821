// An agent client that works for fmg is never given a server's address or secrets. It starts "fmg worker relay" as its
// one MCP server, which leads back to the runner. So its calls are chosen, logged and cleaned like a model's.
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { selfCommand } from "../../platform/self_command.ts";
import { makeTemporaryFolder } from "../../platform/temporary_folder.ts";
import { VERSION } from "../../version.ts";
import { shorten } from "../tools/toolbox.ts";
import type { ServerTool } from "./connect_server.ts";

const LONGEST_OUTPUT = 40_000;

/** Serves `tools` for as long as `work` lasts, to the command that it is given. */
export async function withRelay<Result>(
  tools: ServerTool[],
  work: (command: string[]) => Promise<Result>,
): Promise<Result> {
  // Only its owner can enter the folder.
  const folder = makeTemporaryFolder("mcp"), path = join(folder.path, "relay"), sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    serveStdio(() => serverOf(tools), { transport: new StdioServerTransport(socket, socket) });
  });
  try {
    await new Promise<void>((resolve, reject) => listener.on("error", reject).listen(path, resolve));
    return await work([...selfCommand(), "worker", "relay", path]);
  } finally {
    for (const socket of sockets) socket.destroy();
    listener.close();
    folder.remove();
  }
}

function serverOf(tools: ServerTool[]): Server {
  const server = new Server({ name: "fmg", version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(({ call: _, ...tool }) => tool) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = tools.find(({ name }) => name === params.name);
    const { output, failed } = await tool?.call(params.arguments ?? {}) ??
      { output: "There is no such tool.", failed: true };
    return { content: [{ type: "text", text: shorten(output, LONGEST_OUTPUT) }], isError: failed };
  });
  return server;
}
