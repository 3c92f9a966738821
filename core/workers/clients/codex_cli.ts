import { join } from "node:path";
import type { Fields } from "../../clients/client.ts";
import { optionalText } from "../../clients/dialect.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../clients/entries.ts";
import { fs } from "../../platform/fs.ts";
import { childEnvironment, spawn } from "../../platform/spawn.ts";
import { VERSION } from "../../version.ts";
import { safeLine } from "../hide_keys.ts";
import { countOf, fieldsAt, jsonLines } from "../loose_json.ts";
import type { Tokens } from "../prices.ts";
import type { Connection } from "../provider.ts";
import { type Job, ProviderFailed, type Worker, WORKER_VARIABLE } from "../worker.ts";
import { clientWorker, requireProgram } from "./client_worker.ts";
import { type Launch, RELAY, RELAY_SECONDS, type RunState } from "./headless_client.ts";
import { workerHookCommand } from "./worker_hook.ts";

/** Azure's is sent only if the user's own config.toml names it. */
const KEYS = ["OPENAI_API_KEY", "CODEX_API_KEY", "AZURE_OPENAI_API_KEY"];

/** JSON's strings are TOML's too. */
const quote = (text: string) => JSON.stringify(text.toWellFormed().replaceAll("\x7f", ""));

const settings = (...pairs: string[]) => pairs.flatMap((pair) => ["-c", pair]);

/** The user's Codex, with their sign-in, their settings and, unless the config names one, their model. */
export async function worker(connection: Connection): Promise<Worker> {
  const { workspace } = connection, program = requireProgram(connection, "codex");
  const command = workerHookCommand(workspace);
  const hook = settings(
    "features.hooks=true",
    `hooks.PreToolUse=[{hooks=[{type="command",command=${quote(command)},timeout=${HOOK_TIMEOUT_SECONDS}}]}]`,
  );
  // Codex skips a hook that is not trusted. Trusting this one by its hash leaves all others as the user has them.
  const { key, currentHash } = await findHook(program, hook, workspace.cwd, command);
  const trust = `hooks.state={${quote(String(key))}={trusted_hash=${quote(String(currentHash))}}}`;

  function launch({ role, model, withheld, relay }: Launch) {
    const writes = role.tools.includes("edit") || role.tools.includes("shell");
    const overrides = settings(
      ...[trust, `developer_instructions=${quote(role.prompt)}`, 'approval_policy="never"', 'web_search="disabled"'],
      // Without this, a test cannot listen even on loopback. A subagent's tokens would go uncounted.
      ...["sandbox_workspace_write.network_access=true", "features.multi_agent=false"],
      ...withheld.map((name) => `shell_environment_policy.set.${name}=""`),
      `shell_environment_policy.set.${WORKER_VARIABLE}="1"`,
      ...relay ? [`mcp_servers.${RELAY}=${serverEntry(relay)}`] : [],
    );
    const sandbox = `--sandbox=${writes ? "workspace-write" : "read-only"}`;
    const modelFlag = model === "default" ? [] : [`--model=${model}`];
    return { args: ["exec", "--json", ...hook, ...overrides, sandbox, ...modelFlag, "-"] };
  }
  return clientWorker(connection, { program, keyVariables: KEYS, unretried: [429], launch, reader });
}

function serverEntry([command, ...args]: string[]): string {
  return `{command=${quote(command!)},args=[${args.map(quote)}],required=true,default_tools_approval_mode="approve",` +
    `tool_timeout_sec=${RELAY_SECONDS}}`;
}

/** Asks Codex how it lists a hook. */
function findHook(program: string, flags: string[], cwd: string, command: string): Promise<Fields> {
  const child = spawn(program, [...flags, "app-server"], { cwd, env: childEnvironment(), timeout: 30_000 });
  const ask = (id: number, method: string, params: object) =>
    child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  let found: Fields | undefined, stderr = "";
  child.stdin.on("error", () => {});
  child.stderr.on("data", (chunk) => stderr = (stderr + chunk).slice(-250));
  return new Promise((resolve, reject) => {
    function finish(): void {
      child.stdin.end();
      if (found) return resolve(found);
      const why = `it does not list fmg's guard among its hooks (${safeLine(stderr, 250) || "it gave no reason"})`;
      reject(new ProviderFailed(`Cannot use Codex: ${why}. Update it, and check its config.toml.`));
    }
    const onReply = jsonLines((reply) => {
      if (reply.id === 1) ask(2, "hooks/list", { cwds: [cwd] });
      if (reply.id !== 2) return;
      const hooks = [fieldsAt(reply, "result").data].flat().flatMap((folder) => fieldsAt(folder).hooks);
      found = hooks.map((hook) => fieldsAt(hook)).find((hook) => hook.command === command && hook.enabled);
      finish();
    });
    child.stdout.on("data", onReply);
    child.on("error", finish).on("close", finish);
    ask(1, "initialize", { clientInfo: { name: "fmg", version: VERSION } });
  });
}

function reader(state: RunState, { progress }: Job): (event: Fields) => void {
  let readSession = () => {};
  return (event) => {
    const item = fieldsAt(event, "item");
    if (event.type === "thread.started") readSession = sessionReader(String(event.thread_id), state);
    readSession();
    if (event.type === "error") progress?.(safeLine(String(event.message), 160));
    if (event.type === "item.started") {
      const paths = [item.changes].flat().flatMap((change) => optionalText(fieldsAt(change), "path") ?? []);
      progress?.(safeLine(`${item.type} ${optionalText(item, "command") ?? paths.join(", ")}`, 160));
    }
    if (item.type === "agent_message") state.text = optionalText(item, "text") ?? "";
    if (event.type === "turn.completed") [state.ending, state.tokens] = ["done", tokensOf(fieldsAt(event, "usage"))];
    if (event.type === "turn.failed") {
      const message = optionalText(fieldsAt(event, "error"), "message") ?? "the turn failed";
      state.ending = { message, statusCode: Number(/\bstatus:? (\d{3})\b/.exec(message)?.[1]) };
    }
  };
}

/** Codex's events give tokens only at the very end, and never the model. Its session file has both after each call. */
function sessionReader(threadId: string, state: RunState): () => void {
  const sessions = join(process.env.CODEX_HOME || join(process.env.HOME ?? "", ".codex"), "sessions");
  const started = new Date();
  const onChunk = jsonLines(({ type, payload }) => {
    const counts = type === "token_usage_record" ? ["thread_token_usage"] : ["info", "total_token_usage"];
    const tokens = tokensOf(fieldsAt(payload, ...counts));
    if (tokens.input_tokens > state.tokens.input_tokens) state.tokens = tokens;
    if (type === "turn_context") state.model = optionalText(fieldsAt(payload), "model") ?? state.model;
  });
  let path: string | undefined, position = 0;
  return () => {
    // The folder is named for the local day on which the session began, which may have ended a moment ago.
    path ??= [started, new Date(+started - 60_000)].flatMap((day) => {
      const parts = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => `${part}`.padStart(2, "0"));
      const folder = join(sessions, ...parts);
      return fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => join(folder, name)) : [];
    }).find((file) => file.endsWith(`${threadId}.jsonl`));
    if (!path) return;
    const fd = fs.openSync(path, "r"), chunk = Buffer.alloc(Math.max(0, fs.fstatSync(fd).size - position));
    const length = fs.readSync(fd, chunk, 0, chunk.length, position);
    fs.closeSync(fd);
    position += length;
    onChunk(chunk.subarray(0, length));
  };
}

function tokensOf(usage: Fields): Tokens {
  return {
    input_tokens: countOf(usage.input_tokens),
    cache_read_tokens: countOf(usage.cached_input_tokens),
    cache_write_tokens: countOf(usage.cache_write_input_tokens),
    output_tokens: countOf(usage.output_tokens),
  };
}
