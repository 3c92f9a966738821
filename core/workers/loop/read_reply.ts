import type {
  LanguageModelV4CallOptions,
  LanguageModelV4ReasoningPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4Usage,
} from "@ai-sdk/provider";
import { parseJson } from "../loose_json.ts";
import type { Tokens } from "../prices.ts";
import type { StreamingModel } from "../provider.ts";

type Prose = LanguageModelV4TextPart | LanguageModelV4ReasoningPart;

/** A model's whole reply. */
export interface Reply {
  parts: (Prose | LanguageModelV4ToolCallPart)[];
  ending: "complete" | "length" | "refused";
  /** Absent if the server counted nothing. */
  tokens?: Tokens;
}

/** Far more than any model writes in one reply. */
const MOST_CHARACTERS = 4 << 20;

/**
 * Makes one call, and gathers its stream. It throws unless the provider itself ended the reply, so that half of one is
 * never acted on. `onStream` is told how many characters have come, first when the server accepts the call.
 */
export async function readReply(
  model: StreamingModel,
  call: LanguageModelV4CallOptions,
  silenceSeconds: number,
  onStream: (characters: number) => void,
): Promise<Reply> {
  const stop = new AbortController(), abortSignal = AbortSignal.any([stop.signal, call.abortSignal ?? []].flat());
  const timer = setTimeout(() => stop.abort(new Error(`no answer for ${silenceSeconds} s`)), silenceSeconds * 1000);
  const parts: Reply["parts"] = [], open = new Map<string, Prose>();
  let characters = 0;
  try {
    const { stream } = await model.doStream({ ...call, abortSignal });
    onStream(0);
    for await (const event of stream) {
      abortSignal.throwIfAborted();
      timer.refresh();
      if ("delta" in event) onStream(characters += event.delta.length);
      if (characters > MOST_CHARACTERS) throw new Error("the reply does not end");
      if (event.type === "error") throw event.error;
      if (event.type === "tool-call") {
        const { toolCallId, toolName, providerMetadata: providerOptions } = event;
        parts.push({
          type: "tool-call",
          toolCallId,
          toolName,
          input: parseJson(event.input.trim() || "{}"),
          providerOptions,
        });
      } else if (event.type === "finish") {
        const { unified, raw } = event.finishReason;
        if (unified === "error" || unified === "interrupted" || unified === "other" && !raw) break;
        const ending = unified === "length" ? "length" : unified === "content-filter" ? "refused" : "complete";
        return { parts: parts.filter(isWorthKeeping), ending, tokens: tokensOf(event.usage) };
      } else if ("id" in event && /^(text|reasoning)-/.test(event.type)) {
        const type = event.type.startsWith("text") ? "text" : "reasoning", key = `${type} ${event.id}`;
        if (event.type.endsWith("-start") || !open.has(key)) parts.push(open.set(key, { type, text: "" }).get(key)!);
        const part = open.get(key)!;
        if ("delta" in event) part.text += event.delta;
        // Reasoning must go back with the signature that it came with.
        if ("providerMetadata" in event && event.providerMetadata) part.providerOptions = event.providerMetadata;
      }
    }
    throw new Error("the reply was cut off");
  } catch (error) {
    throw abortSignal.aborted ? abortSignal.reason : error;
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

/** Providers refuse a blank text block when it is sent back. */
function isWorthKeeping(part: Reply["parts"][number]): boolean {
  return part.type !== "text" || part.text.trim() !== "";
}

function tokensOf({ inputTokens, outputTokens }: LanguageModelV4Usage): Tokens | undefined {
  const count = (tokens: number | undefined) => Math.max(0, tokens || 0);
  if (!count(inputTokens.total) && !count(outputTokens.total)) return undefined;
  return {
    input_tokens: count(inputTokens.total),
    cache_read_tokens: count(inputTokens.cacheRead),
    cache_write_tokens: count(inputTokens.cacheWrite),
    output_tokens: count(outputTokens.total),
  };
}
