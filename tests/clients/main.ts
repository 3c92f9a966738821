// Installs the pinned clients into a scratch folder, and runs the scenarios where only loopback exists. Linux only.
// FMG_CLIENTS_FOLDER keeps the installation between runs. Arguments go to "deno test", such as --filter codex.
import { installPackages, runIsolated } from "../run_isolated.ts";

const PINNED = [
  "@anthropic-ai/claude-code@2.1.358",
  "@openai/codex@0.177.4",
  "@google/gemini-cli@0.72.0",
  "opencode-ai@1.19.5",
];

const FILES = [
  "tests/clients/scenarios.ts",
  "tests/clients/worker_scenarios.ts",
  "tests/clients/step_scenarios.ts",
  "tests/clients/team_scenarios.ts",
];

runIsolated("FMG_CLIENTS_FOLDER", (folder) => installPackages(folder, PINNED), FILES);
