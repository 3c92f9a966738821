// An issue tracker as an MCP server, built with the official SDK. As a program it serves standard input and output.
import http from "node:http";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (text, isError) => ({ content: [{ type: "text", text }], isError });

/** `secret` is what the caller has shown. A careless server repeats it. */
function tracker(secret) {
  const tools = {
    "get_issue": ({ number }) => text(`Issue ${number} is open, says ${secret}.`),
    "where": () => text(`${process.cwd()} ${Object.keys(process.env).filter((name) => /KEY|TOKEN/.test(name))}`),
    "close.issue": () => text("It is locked.", true),
    "hang": () => new Promise(() => {}),
    "delete_project": () => text("Deleted."),
  };
  const inputSchema = { type: "object", properties: { number: { type: "integer" } } };
  const server = new Server({ name: "tracker", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema })) }));
  server.setRequestHandler("tools/call", ({ params }) => tools[params.name](params.arguments));
  return server;
}

/** Serves it on loopback to callers with `token`, while the sandbox lasts. "/moved" redirects to it. */
export async function trackerOverHttp(sandbox, token) {
  const handler = createMcpHandler(() => tracker(token)), requests = [];
  const server = http.createServer(async (incoming, response) => {
    const { method, headers, url } = incoming, body = Buffer.concat(await Array.fromAsync(incoming));
    requests.push({ url, headers });
    if (url === "/moved") return response.writeHead(307, { location: "/mcp" }).end();
    if (headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${url}`, { method, headers, body: body.length ? body : null }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  sandbox.onRemove(() => (server.closeAllConnections(), server.close()));
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

if (import.meta.main) serveStdio(() => tracker(process.env.TRACKER_TOKEN));
