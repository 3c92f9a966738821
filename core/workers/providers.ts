import type { Provider } from "./provider.ts";

const openai = () => import("./models/openai.ts");

const GPT = { opus: "gpt-5.6-sol", sonnet: "gpt-5.6-terra", haiku: "gpt-5.6-luna" };

/** Every provider, by name. Where only the environment chooses, the first that it points to is used. */
export const PROVIDERS: Record<string, Provider> = {
  "anthropic": {
    usage: "set ANTHROPIC_API_KEY",
    keyVariables: ["ANTHROPIC_API_KEY", "CLAUDE_API_KEY"],
    detectedBy: ["ANTHROPIC_API_KEY", "CLAUDE_API_KEY"],
    urlVariable: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    models: { opus: "claude-opus-5-6", sonnet: "claude-sonnet-5-6", haiku: "claude-haiku-5-5" },
    load: () => import("./models/anthropic.ts"),
  },
  "openai": {
    usage: "set OPENAI_API_KEY, and OPENAI_BASE_URL for a compatible service",
    keyVariables: ["OPENAI_API_KEY"],
    detectedBy: ["OPENAI_API_KEY"],
    urlVariable: "OPENAI_BASE_URL",
    defaultUrl: "https://api.openai.com/v1",
    models: GPT,
    load: openai,
  },
  "azure": {
    usage: "set AZURE_OPENAI_API_KEY and AZURE_OPENAI_ENDPOINT",
    keyVariables: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    detectedBy: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    urlVariable: "AZURE_OPENAI_ENDPOINT",
    load: () => import("./models/azure.ts"),
  },
  "github-models": {
    usage: "set GITHUB_MODELS_TOKEN",
    keyVariables: ["GITHUB_MODELS_TOKEN"],
    detectedBy: ["GITHUB_MODELS_TOKEN"],
    urlVariable: "GITHUB_MODELS_BASE_URL",
    defaultUrl: "https://models.github.ai/inference",
    models: { opus: "openai/gpt-4.1", sonnet: "openai/gpt-4.1", haiku: "openai/gpt-4.1-mini" },
    load: openai,
  },
  "ollama": {
    usage: "a local server",
    keyVariables: ["OLLAMA_API_KEY"],
    keyIsOptional: true,
    detectedBy: ["OLLAMA_BASE_URL"],
    urlVariable: "OLLAMA_BASE_URL",
    defaultUrl: "http://localhost:11434",
    models: { opus: "qwen3:14b", sonnet: "qwen3:8b", haiku: "llama3.2:3b" },
    isLocal: (model, url) => !/[:-]cloud$/.test(model) && new URL(url!).hostname !== "ollama.com",
    load: () => import("./models/ollama.ts"),
  },
  "llama.cpp": {
    usage: "a local llama-server",
    keyVariables: ["LLAMA_API_KEY"],
    keyIsOptional: true,
    urlVariable: "LLAMA_BASE_URL",
    defaultUrl: "http://localhost:8080/v1",
    models: { opus: "default", sonnet: "default", haiku: "default" },
    isLocal: () => true,
    load: openai,
  },
  "claude": {
    usage: "your installed Claude Code",
    models: { opus: "opus", sonnet: "sonnet", haiku: "haiku" },
    load: () => import("./clients/claude_code.ts"),
  },
  "codex": {
    usage: "your installed Codex",
    models: { opus: "default", sonnet: "default", haiku: "default" },
    load: () => import("./clients/codex_cli.ts"),
  },
  "stub": {
    usage: "offline placeholders, to try the pipeline",
    models: { opus: "stub", sonnet: "stub", haiku: "stub" },
    isLocal: () => true,
    load: () => import("./stub/stub.ts"),
  },
};
