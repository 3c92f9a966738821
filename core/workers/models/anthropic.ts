import { createAnthropic } from "@ai-sdk/anthropic";
import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Connection } from "../provider.ts";
import { fetchOnce } from "./fetch_once.ts";

const CACHED = { anthropic: { cacheControl: { type: "ephemeral" } } };

/** A model behind Anthropic's Messages API. Its address may be given with or without "/v1". */
export function languageModel({ url, key }: Connection, model: string): LanguageModelV4 {
  return createAnthropic({ baseURL: url!.replace(/(\/v1)?$/, "/v1"), apiKey: key, fetch: fetchOnce })(model);
}

/** Caches the tools and the system prompt, which a role's jobs share, and the conversation so far. */
export function prepare(call: LanguageModelV4CallOptions): LanguageModelV4CallOptions {
  // The previous call ended two messages ago. Marking that place again finds its cache however long the step was.
  const marked = [0, call.prompt.length - 3, call.prompt.length - 1];
  const prompt = call.prompt.map((each, at) => marked.includes(at) ? { ...each, providerOptions: CACHED } : each);
  return { ...call, prompt };
}
