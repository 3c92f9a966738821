// A model that follows a script, in each provider's streaming format, and records what it is sent.
import http from "node:http";

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

/** Each turns a tool call, or null for a last word, into a stream's events. */
const WIRES = {
  anthropic: (call, id) => [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
    {
      type: "content_block_start",
      index: 0,
      content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
        : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ],
  responses: (call, id) => [
    {
      type: "response.output_item.done",
      item: !call
        ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] }
        : typeof call.input === "string"
        ? { type: "custom_tool_call", call_id: id, ...call }
        : {
          type: "function_call",
          call_id: id,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        },
    },
    { type: "response.completed", response: { id, usage } },
  ],
  gemini: (call) => [{
    candidates: [{
      content: {
        role: "model",
        parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." }],
      },
      finishReason: "STOP",
    }],
  }],
  chat: (call, id) => [
    {
      choices: [{
        index: 0,
        delta: call
          ? {
            tool_calls: [{
              index: 0,
              id,
              type: "function",
              function: { name: call.name, arguments: JSON.stringify(call.input) },
            }],
          }
          : { content: "Done." },
      }],
    },
    { choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
    "[DONE]",
  ],
};

/**
 * Serves one client. Each step of `script` is a tool call, null for a last word, or a function of the request that may
 * wait. `requests[n]` is the body that step n answered, so it shows what came of step n - 1.
 */
export async function mockModel(wire, script) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request)).toString();
    if (request.method !== "POST" || /count_?tokens/i.test(request.url)) return response.end("{}");
    // Clients also ask for titles and summaries, and offer no tools then.
    const tools = JSON.parse(body).tools ?? [], isTurn = tools.length > 0 && JSON.stringify(tools).length > 100;
    const step = isTurn ? script[requests.push(body) - 1] : null;
    const call = typeof step === "function" ? await step(body) : step;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of WIRES[wire](call, `call_${crypto.randomUUID().slice(0, 8)}`)) {
      const data = typeof event === "string" ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
    }
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => (server.closeAllConnections(), server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
