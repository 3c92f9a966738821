// Ollama's own API, spoken here because the SDK has no provider for it, and the community's skips lines that it cannot
// read, errors included. Its OpenAI-style API would do, but cannot set the context's size.
import type { LanguageModelV4CallOptions, LanguageModelV4Message, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { optionalText } from "../../clients/dialect.ts";
import { countOf, fieldsAt, LineSplitter, parseJson } from "../loose_json.ts";
import { type Connection, contextTokensOf, type StreamingModel } from "../provider.ts";
import { fetchOnce } from "./fetch_once.ts";

/** A model at an Ollama server, whose address may be given with "/api" or "/v1", or with neither. */
export function languageModel(connection: Connection, model: string): StreamingModel {
  const { url, key } = connection, num_ctx = contextTokensOf(connection, model);
  async function doStream({ prompt, tools, maxOutputTokens, abortSignal }: LanguageModelV4CallOptions) {
    const body = {
      model,
      messages: prompt.flatMap(messagesOf),
      tools: tools?.filter((tool) => tool.type === "function").map(({ name, description, inputSchema }) => (
        { type: "function", function: { name, description, parameters: inputSchema } }
      )),
      // Unless it is asked for more, the context may be as small as 4096 tokens, and long prompts are cut silently.
      options: { num_ctx, num_predict: maxOutputTokens },
      stream: true,
    };
    const response = await fetchOnce(url!.replace(/(\/api|\/v1)?$/, "/api/chat"), {
      method: "POST",
      headers: { "content-type": "application/json", ...key && { authorization: `Bearer ${key}` } },
      body: JSON.stringify(body),
      signal: abortSignal,
    });
    if (response.ok) return { stream: response.body!.pipeThrough(replyStream(num_ctx)) };
    throw Object.assign(new Error(response.statusText), {
      statusCode: response.status,
      responseBody: await response.text(),
      responseHeaders: Object.fromEntries(response.headers),
    });
  }
  return { doStream };
}

function messagesOf(message: LanguageModelV4Message): object[] {
  const { role } = message;
  if (message.role === "system") return [{ role, content: message.content }];
  if (message.role === "tool") {
    return message.content.filter((part) => part.type === "tool-result").map(({ toolName, output }) => (
      { role, tool_name: toolName, content: "value" in output ? output.value : "" }
    ));
  }
  const parts = [...message.content];
  const joined = (type: string) => parts.map((part) => part.type === type && "text" in part ? part.text : "").join("");
  const calls = parts.filter((part) => part.type === "tool-call")
    .map(({ toolName, input }) => ({ function: { name: toolName, arguments: input } }));
  const thinking = joined("reasoning") || undefined;
  return [{ role, content: joined("text"), thinking, tool_calls: calls.length > 0 ? calls : undefined }];
}

function replyStream(contextTokens: number): TransformStream<Uint8Array, LanguageModelV4StreamPart> {
  const splitter = new LineSplitter();
  const partsIn = (lines: string[]) => lines.flatMap((line) => partsOf(line, contextTokens));
  return new TransformStream({
    transform: (chunk, out) => partsIn(splitter.take(chunk)).forEach((part) => out.enqueue(part)),
    flush: (out) => partsIn(splitter.take(Buffer.from("\n"))).forEach((part) => out.enqueue(part)),
  });
}

function partsOf(line: string, contextTokens: number): LanguageModelV4StreamPart[] {
  const event = fieldsAt(parseJson(line)), message = fieldsAt(event, "message");
  const failure = (message: string): LanguageModelV4StreamPart[] => [{ type: "error", error: new Error(message) }];
  if (event.error) return failure(String(event.error));
  if (!event.message && !event.done) return failure("the reply is not in Ollama's format");
  const input = countOf(event.prompt_eval_count), raw = optionalText(event, "done_reason") ?? "stop";
  if (input >= contextTokens) return failure("the prompt exceeded the context, and was cut");

  const parts: LanguageModelV4StreamPart[] = [];
  const thinking = optionalText(message, "thinking"), text = optionalText(message, "content");
  if (thinking) parts.push({ type: "reasoning-delta", id: "0", delta: thinking });
  if (text) parts.push({ type: "text-delta", id: "0", delta: text });
  for (const call of [message.tool_calls ?? []].flat().map((call) => fieldsAt(call, "function"))) {
    const input = JSON.stringify(call.arguments ?? {});
    parts.push({ type: "tool-call", toolCallId: crypto.randomUUID(), toolName: String(call.name), input });
  }
  if (!event.done) return parts;
  const usage = {
    inputTokens: { total: input, noCache: input, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: countOf(event.eval_count), text: undefined, reasoning: undefined },
  };
  return [...parts, { type: "finish", finishReason: { unified: raw === "length" ? raw : "stop", raw }, usage }];
}
