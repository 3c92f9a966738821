import { createOpenAICompatible, type OpenAICompatibleProviderSettings } from "@ai-sdk/openai-compatible";
import type { LanguageModelV4 } from "@ai-sdk/provider";
import { fetchOnce } from "./fetch_once.ts";

/** A model behind any server that speaks OpenAI's Chat Completions. */
export function chatCompletions(model: string, server: OpenAICompatibleProviderSettings): LanguageModelV4 {
  return createOpenAICompatible({
    ...server,
    includeUsage: true,
    fetch: fetchOnce,
    // Reasoning models refuse the older name.
    transformRequestBody: ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens }),
  })(model);
}
