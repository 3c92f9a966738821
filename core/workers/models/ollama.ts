import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { createOllama } from "ollama-ai-provider-v2";
import type { Connection } from "../provider.ts";
import { fetchOnce } from "./fetch_once.ts";

/** A model behind Ollama's own API. Its address may be given with "/api" or "/v1", or with neither. */
export function languageModel({ url, key }: Connection, model: string): LanguageModelV4 {
  const headers = key ? { authorization: `Bearer ${key}` } : undefined;
  return createOllama({ baseURL: url!.replace(/(\/api|\/v1)?$/, "/api"), headers, fetch: fetchOnce })(model);
}

/** Ollama's context may be as small as 4096 tokens unless it is asked for more, and it cuts long prompts silently. */
export function prepare(call: LanguageModelV4CallOptions, contextTokens: number): LanguageModelV4CallOptions {
  const options = { num_ctx: contextTokens, num_predict: call.maxOutputTokens };
  return { ...call, providerOptions: { ollama: { options } } };
}
