/** The names in providers.ts, for the config. It cannot import that table, because providers read the config. */
export const PROVIDER_NAMES = [
  "anthropic",
  "openai",
  "azure",
  "github-models",
  "ollama",
  "llama.cpp",
  "claude",
  "codex",
  "stub",
];
