// A loopback server that answers in each provider's real format from a script, and records what it is sent.
import http from "node:http";
import { WIRES } from "./wires.ts";

/**
 * Starts a server that lasts as long as the sandbox. `script` is a list of steps, or a function from a request to its
 * step. A step is a last word, a function that gives a step and may wait first, or:
 * - `{text, calls: [{name, input or raw}], reasoning, stop: "length" | "refused", usage: {input, cached, output}}`;
 * - the same with `cut`: "reset" drops the connection before the reply's end, "end" closes it cleanly there, "error"
 *   sends an error event there, "garbage" sends a broken one, and "stall" falls silent;
 * - `{status, code, message, headers}` for an error, or `{status, body}` for any other response.
 * A request is `{wire, url, headers, body, text, tools, results}`, where `results` are the tools' outputs so far.
 */
export async function scriptedServer(sandbox, script) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const { url, headers } = incoming, text = Buffer.concat(await Array.fromAsync(incoming).catch(() => [])).toString();
    const name = Object.keys(WIRES).find((name) => WIRES[name].path.test(url.split("?")[0])), wire = WIRES[name];
    if (!wire || !text) return response.writeHead(404).end("{}");
    const body = JSON.parse(text), tools = (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name);
    const request = { wire: name, url, headers, body, text, tools, results: wire.results(body), at: Date.now() };
    let step = Array.isArray(script) ? script[requests.length] : script;
    requests.push(request);
    if (typeof step === "function") step = await step(request);
    step = typeof step === "string" ? { text: step } : step ?? { status: 400, message: "the script has ended" };

    if (step.status) {
      const error = step.body ?? JSON.stringify(wire.error(step.code ?? "api_error", step.message ?? "It failed."));
      return response.writeHead(step.status, { "content-type": "application/json", ...step.headers }).end(error);
    }
    const calls = (step.calls ?? []).map((call) => ({ id: `call_${crypto.randomUUID().slice(0, 8)}`, ...call }));
    const events = wire.events({ usage: { input: 1000, output: 100 }, ...step, calls }, body.model);
    const frames = events.map((event) => [event].flat().map(wire.frame).join("")), ending = frames.pop();
    response.writeHead(200, { "content-type": wire.contentType ?? "text/event-stream" });
    await new Promise((resolve) => response.write(frames.join("") || "\n", resolve));
    if (step.cut === "reset") incoming.socket.destroy();
    else if (step.cut === "end") response.end();
    else if (step.cut === "garbage") response.end(wire.frame({ broken: true }).replace("}", "") + ending);
    else if (step.cut === "error") {
      response.end(wire.frame((wire.streamError ?? wire.error)(step.code ?? "overloaded_error", "Overloaded")));
    } else if (step.cut !== "stall") response.end(ending);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => (server.closeAllConnections(), server.close());
  sandbox.onRemove(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** A step that calls one tool. */
export function call(name, input) {
  return { calls: [{ name, input }] };
}
