import { join } from "node:path";
import type { Fields } from "../../clients/client.ts";
import { optionalText } from "../../clients/dialect.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../clients/entries.ts";
import { makePrivateFolder, replaceFile } from "../../platform/files.ts";
import { safeLine } from "../hide_keys.ts";
import { countOf, fieldsAt } from "../loose_json.ts";
import { addTo, type Tokens } from "../prices.ts";
import type { Connection } from "../provider.ts";
import type { Job, Tool, Worker } from "../worker.ts";
import { clientWorker, requireProgram } from "./client_worker.ts";
import { type Launch, RELAY, RELAY_SECONDS, type RunState } from "./headless_client.ts";
import { workerHookCommand } from "./worker_hook.ts";

const ITS_TOOLS: Record<Tool, string[]> = {
  read: ["Read", "Glob"],
  search: ["Grep"],
  symbols: [],
  edit: ["Write", "Edit"],
  shell: ["Bash"],
};

/** The user's Claude Code, with their sign-in and their own settings, but with none of the repository's. */
export function worker(connection: Connection): Promise<Worker> {
  const { workspace } = connection, { config, stateFolder } = workspace;
  const hook = { type: "command", command: workerHookCommand(workspace), timeout: HOOK_TIMEOUT_SECONDS };
  const settings = { disableAllHooks: false, hooks: { PreToolUse: [{ hooks: [{ ...hook, onFailure: "block" }] }] } };

  function launch({ role, model, budget, withheld, relay }: Launch) {
    const tools = role.tools.flatMap((tool) => ITS_TOOLS[tool]).join(","),
      envFile = join(stateFolder, "withhold_secrets.sh");
    // Claude Code runs this file before each shell command. Runs with different environments share it.
    makePrivateFolder(stateFolder);
    replaceFile(envFile, 'eval "unset $FMG_WITHHELD"\n');
    const args = [
      ...["-p", "--output-format=stream-json", "--verbose", "--include-partial-messages", "--no-session-persistence"],
      ...["--setting-sources=user", "--strict-mcp-config", "--disable-slash-commands"],
      ...[`--settings=${JSON.stringify(settings)}`, `--append-system-prompt=${role.prompt}`, `--model=${model}`],
      ...["--permission-mode=dontAsk", `--tools=${tools}`, `--allowedTools=${tools}${relay ? `,mcp__${RELAY}` : ""}`],
      ...relay ? [`--mcp-config=${JSON.stringify({ mcpServers: { [RELAY]: serverEntry(relay) } })}`] : [],
      ...[`--max-turns=${config.get("llm.max_steps")}`, ...budget < Infinity ? [`--max-budget-usd=${budget}`] : []],
    ];
    const retries = String(config.get("llm.retries"));
    const env = { CLAUDE_ENV_FILE: envFile, FMG_WITHHELD: withheld.join(" "), CLAUDE_CODE_MAX_RETRIES: retries };
    // Inherited from a session that started fmg, the first two would switch hooks off, and the last marks nesting.
    return { args, env: { ...env, CLAUDE_CODE_SIMPLE: "", CLAUDE_CODE_SAFE_MODE: "", CLAUDECODE: "" } };
  }

  return Promise.resolve(clientWorker(connection, {
    program: requireProgram(connection, "claude"),
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    unretried: [],
    launch,
    reader: (state, job) => (event) => readEvent(event, state, job),
  }));
}

function serverEntry([command, ...args]: string[]) {
  return { type: "stdio", command, args, alwaysLoad: true, timeout: RELAY_SECONDS * 1000 };
}

function readEvent(event: Fields, state: RunState, { progress }: Job): void {
  const streamed = fieldsAt(event, "event");
  if (event.type === "system" && event.subtype === "init") state.model = optionalText(event, "model") ?? state.model;
  if (event.subtype === "api_retry") progress?.(safeLine(`${event.error}; trying again`, 160));
  if (streamed.type === "message_start") {
    addTo(state.tokens, { ...tokensOf(fieldsAt(streamed, "message", "usage")), output_tokens: 0 });
  }
  if (streamed.type === "message_delta") {
    state.tokens.output_tokens += countOf(fieldsAt(streamed, "usage").output_tokens);
  }
  if (event.type === "assistant") {
    for (const block of [fieldsAt(event, "message").content].flat().map((block) => fieldsAt(block))) {
      const subject = optionalText(fieldsAt(block, "input"), "command", "file_path", "pattern") ?? "";
      if (block.type === "tool_use") progress?.(safeLine(`${block.name} ${subject}`, 160));
    }
  }
  if (event.type !== "result") return;

  const total = tokensOf(fieldsAt(event, "usage"));
  state.tokens = total.input_tokens > 0 ? total : state.tokens;
  state.cost = countOf(event.total_cost_usd);
  state.text = optionalText(event, "result") ?? "";
  // A refused request still has the subtype "success".
  if (event.subtype === "error_max_budget_usd") state.ending = "over-budget";
  else if (event.subtype === "error_max_turns") state.ending = "out-of-steps";
  else if (!event.is_error) state.ending = "done";
  else state.ending = { statusCode: countOf(event.api_error_status), message: state.text || String(event.errors) };
}

function tokensOf(usage: Fields): Tokens {
  const read = countOf(usage.cache_read_input_tokens), written = countOf(usage.cache_creation_input_tokens);
  return {
    input_tokens: countOf(usage.input_tokens) + read + written,
    cache_read_tokens: read,
    cache_write_tokens: written,
    output_tokens: countOf(usage.output_tokens),
  };
}
