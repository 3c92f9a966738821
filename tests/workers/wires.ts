// Each provider's streaming format: how a request is read, and how a reply or an error is written.

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const argumentsOf = (call) => call.raw ?? JSON.stringify(call.input);
const textOf = (content) => typeof content === "string" ? content : (content ?? []).map((part) => part.text).join("");
const sse = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
const openAiError = (code, message) => ({ error: { message, type: code, param: null, code } });

/** `results` are the tools' outputs in a request, oldest first. The last of `events` is the one that ends the reply. */
export const WIRES = {
  anthropic: {
    path: /\/v1\/messages$/,
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
    error: (type, message) => ({ type: "error", error: { type, message } }),
    frame: sse,
    events({ text, calls, reasoning, stop, usage }, model) {
      const { input, cached = 0, output } = usage;
      const counts = { input_tokens: input - cached, cache_read_input_tokens: cached, cache_creation_input_tokens: 0 };
      const blocks = [
        reasoning && [
          { type: "thinking", thinking: "" },
          [{ type: "thinking_delta", thinking: reasoning }, { type: "signature_delta", signature: "signed" }],
        ],
        text && [{ type: "text", text: "" }, halves(text).map((text) => ({ type: "text_delta", text }))],
        ...calls.map((call) => [
          { type: "tool_use", id: call.id, name: call.name, input: {} },
          halves(argumentsOf(call)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
        ]),
      ].filter(Boolean);
      const stop_reason = { length: "max_tokens", refused: "refusal" }[stop] ?? (calls[0] ? "tool_use" : "end_turn");
      const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [] };
      return [
        { type: "message_start", message: { ...message, usage: { ...counts, output_tokens: 1 } } },
        { type: "ping" },
        ...blocks.flatMap(([content_block, deltas], index) => [
          { type: "content_block_start", index, content_block },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
        [
          { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: output } },
          { type: "message_stop" },
        ],
      ];
    },
  },

  chat: {
    path: /\/chat\/completions$/,
    results: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
    error: openAiError,
    frame: (event) => event === "[DONE]" ? "data: [DONE]\n\n" : sse(event),
    events({ text, calls, stop, usage }, model) {
      const head = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model };
      const chunk = (delta, finish_reason = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason }] });
      const reason = { length: "length", refused: "content_filter" }[stop] ?? (calls[0] ? "tool_calls" : "stop");
      const counts = {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        prompt_tokens_details: { cached_tokens: usage.cached ?? 0 },
      };
      return [
        chunk({ role: "assistant", content: "" }),
        ...text ? halves(text).map((content) => chunk({ content })) : [],
        ...calls.flatMap((call, index) => [
          chunk({
            tool_calls: [{ index, id: call.id, type: "function", function: { name: call.name, arguments: "" } }],
          }),
          ...halves(argumentsOf(call)).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
        ]),
        [chunk({}, reason), { ...head, choices: [], usage: counts }, "[DONE]"],
      ];
    },
  },

  responses: {
    path: /\/responses$/,
    results: ({ input }) => input.filter(({ type }) => /_call_output$/.test(type)).map(({ output }) => textOf(output)),
    error: openAiError,
    streamError: (code, message) => ({ type: "error", sequence_number: 9, ...openAiError(code, message) }),
    frame: sse,
    events({ text, calls, stop, usage }, model) {
      const message = { type: "message", id: `msg_${crypto.randomUUID()}`, role: "assistant" };
      const items = [
        text && [
          { ...message, content: [] },
          halves(text).map((delta) => ({ type: "response.output_text.delta", content_index: 0, delta })),
          { content: [{ type: "output_text", text, annotations: [] }] },
        ],
        ...calls.map((call) => {
          const item = { id: `fc_${call.id}`, call_id: call.id, name: call.name, namespace: call.namespace };
          if (typeof call.input === "string") return [{ ...item, type: "custom_tool_call", input: "" }, [], call];
          return [
            { ...item, type: "function_call", arguments: "" },
            halves(argumentsOf(call)).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
            { arguments: argumentsOf(call) },
          ];
        }),
      ].filter(Boolean);
      const reason = { length: "max_output_tokens", refused: "content_filter" }[stop];
      const counts = {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: usage.cached ?? 0 },
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
      };
      const response = { id: "resp_1", object: "response", created_at: 1, model };
      return [
        { type: "response.created", response },
        ...items.flatMap(([item, deltas, whole], output_index) => [
          { type: "response.output_item.added", output_index, item },
          ...deltas.map((delta) => ({ ...delta, item_id: item.id, output_index })),
          { type: "response.output_item.done", output_index, item: { ...item, ...whole, status: "completed" } },
        ]),
        {
          type: reason ? "response.incomplete" : "response.completed",
          response: { ...response, incomplete_details: reason && { reason }, usage: counts },
        },
      ];
    },
  },

  ollama: {
    path: /\/api\/chat$/,
    contentType: "application/x-ndjson",
    results: (body) => WIRES.chat.results(body),
    error: (_code, error) => ({ error }),
    frame: (event) => `${JSON.stringify(event)}\n`,
    events({ text, calls, stop, usage }, model) {
      const line = (message) => (
        {
          model,
          created_at: "2026-01-01T00:00:00Z",
          message: { role: "assistant", content: "", ...message },
          done: false,
        }
      );
      // Ollama parses a call's arguments itself, so it never sends any that are not an object.
      const tool_calls = calls.map(({ name, input }) => ({ function: { name, arguments: input ?? {} } }));
      return [
        ...text ? halves(text).map((content) => line({ content })) : [],
        ...calls[0] ? [line({ tool_calls })] : [],
        {
          ...line(),
          done: true,
          done_reason: stop ?? "stop",
          prompt_eval_count: usage.input,
          eval_count: usage.output,
        },
      ];
    },
  },
};
