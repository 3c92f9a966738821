import type { LanguageModelV4, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import type { Connection } from "../provider.ts";
import type { Job } from "../worker.ts";
import { scriptFor } from "./script.ts";

const NO_USAGE = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/** A stand-in for a model. It makes its script's tool calls, one in each reply, and then says its last word. */
export function languageModel(_connection: Connection, modelId: string, job: Job): LanguageModelV4 {
  const { calls, reply } = scriptFor(job);
  return {
    specificationVersion: "v4",
    provider: "stub",
    modelId,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error("the stub only streams")),
    doStream() {
      const call = calls.shift();
      const content: LanguageModelV4StreamPart = call
        ? {
          type: "tool-call",
          toolCallId: `stub_${calls.length}`,
          toolName: call.tool,
          input: JSON.stringify(call.input),
        }
        : { type: "text-delta", id: "reply", delta: reply };
      const stream = new ReadableStream<LanguageModelV4StreamPart>({
        start(controller) {
          controller.enqueue(content);
          const finishReason = { unified: call ? "tool-calls" as const : "stop" as const, raw: undefined };
          controller.enqueue({ type: "finish", finishReason, usage: NO_USAGE });
          controller.close();
        },
      });
      return Promise.resolve({ stream });
    },
  };
}
