import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Connection } from "../provider.ts";
import { chatCompletions } from "./chat_completions.ts";
import { fetchOnce } from "./fetch_once.ts";

/** A model at OpenAI, whose reasoning models take tools only through Responses, or at a compatible service. */
export function languageModel({ workspace, url, key }: Connection, model: string): LanguageModelV4 {
  const api = workspace.config.get("llm.api") ?? (new URL(url!).hostname === "api.openai.com" ? "responses" : "chat");
  if (api === "chat") return chatCompletions(model, { name: "chat", baseURL: url!, apiKey: key });
  return createOpenAI({ baseURL: url, apiKey: key ?? "", fetch: fetchOnce }).responses(model);
}

/** Asks OpenAI not to keep the conversation. It caches prompts unasked. */
export function prepare(call: LanguageModelV4CallOptions): LanguageModelV4CallOptions {
  return { ...call, providerOptions: { openai: { store: false } } };
}
