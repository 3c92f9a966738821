import type { LanguageModelV4 } from "@ai-sdk/provider";
import type { Connection } from "../provider.ts";
import { chatCompletions } from "./chat_completions.ts";

/** A deployment at an Azure OpenAI resource: through the v1 API, or the dated one if `llm.api_version` is set. */
export function languageModel({ workspace, url, key }: Connection, deployment: string): LanguageModelV4 {
  const resource = url!.replace(/\/openai(\/.*)?$/, ""), version = workspace.config.get("llm.api_version");
  return chatCompletions(deployment, {
    name: "azure",
    baseURL: `${resource}/openai/${version ? `deployments/${encodeURIComponent(deployment)}` : "v1"}`,
    headers: { "api-key": key! },
    queryParams: version ? { "api-version": version } : undefined,
  });
}
