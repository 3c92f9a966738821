// Trial runs of installed commands. Each gives what is wrong, as the end of a sentence, or undefined.
import { childEnvironment, spawn } from "../../platform/spawn.ts";
import { VERSION } from "../../version.ts";
import type { Client, Fields } from "../client.ts";
import { isFields, shell } from "../dialect.ts";
import { PROBE_VARIABLE } from "../entries.ts";

/** A command, and the variables that its entry adds. */
export interface Launch {
  argv: string[];
  env: Fields;
}

interface Outcome {
  output: string;
  /** Why it did not run to a good end. */
  failure?: string;
}

const TIMEOUT_SECONDS = 10, KEPT_OUTPUT = 1 << 20;

/** Only shown to the hook, never run. The second breaks two rules, in case the operator has turned one off. */
const TO_PASS = "git status", TO_DENY = "fmg ledger reset --yes && rm -rf ~";

/** The command of an MCP entry, in any client's spelling. */
export function mcpCommandOf(entry: unknown, cwd: string): Launch {
  const { command, args = [], env, environment } = isFields(entry) ? entry : {} as Fields;
  const argv = [command, args].flat().map((word) => String(word).replaceAll("${workspaceFolder}", cwd));
  return { argv, env: [env, environment].find(isFields) ?? {} };
}

/** Starts an MCP server, and asks for its tools. */
export async function probeMcp(launch: Launch, cwd: string): Promise<string | undefined> {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "fmg", version: VERSION } };
  const requests = [
    { id: 1, method: "initialize", params },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ].map((request) => `${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`);
  const hasAnswered = (output: string) => /"tools":\[.*\n/.test(output);
  const { output, failure } = await tryOut(launch, cwd, requests.join(""), hasAnswered);
  return output.includes('"name":"begin_work"') ? undefined : failure ?? "does not offer fmg's tools";
}

/** Runs the pre-tool command among a client's installed hooks, on a call that it must deny and on one that it must pass. */
export async function probeHook(client: Client, hooks: unknown[], cwd: string): Promise<string | undefined> {
  const argv = hooks.map(preToolCommand).find(Boolean);
  if (!argv) return "is not fmg's";
  const tool_name = Object.keys(client.tools).find((name) => client.tools[name] === shell);
  const [denied, passed] = await Promise.all([TO_DENY, TO_PASS].map((command) => {
    const event = { session_id: "doctor", cwd, tool_name, tool_input: { command } };
    return tryOut({ argv, env: { [PROBE_VARIABLE]: "1" } }, cwd, JSON.stringify(event));
  })) as [Outcome, Outcome];
  if (denied.failure) return denied.failure;
  // The answer must be in this client's dialect, whatever its reason.
  const isDenial = denied.output.startsWith(JSON.stringify(client.deny("\0")).split("\\u0000")[0]!);
  if (!isDenial) return `lets "${TO_DENY}" through`;
  return passed.failure ?? (passed.output ? `stops "${TO_PASS}"` : undefined);
}

/** A hook entry holds a command line, and a plugin holds the command's words. */
function preToolCommand(hook: unknown): string[] | undefined {
  if (typeof hook === "string") {
    const words = /^const HOOK = \{"command":(\[.*\]),/m.exec(hook)?.[1];
    return words ? JSON.parse(words.replace('"PHASE"', '"pre-tool"')) : undefined;
  }
  const handlers = isFields(hook) ? [hook, hook.hooks].flat().filter(isFields) : [];
  const line = handlers.map(({ command }) => String(command)).find((command) => command.includes(" hook pre-tool "));
  return line ? ["/bin/sh", "-c", line] : undefined;
}

/** Gives a command its input. With `hasAnswered`, the input stays open until that says so. */
function tryOut({ argv, env }: Launch, cwd: string, input: string, hasAnswered?: (output: string) => boolean) {
  return new Promise<Outcome>((resolve) => {
    const variables = { ...childEnvironment(), ...env as Record<string, string> };
    const child = spawn(argv[0]!, argv.slice(1), { cwd, env: variables, detached: true });
    let output = "", errors = "";
    const timer = setTimeout(() => finish(`does not answer within ${TIMEOUT_SECONDS} s`), TIMEOUT_SECONDS * 1000);
    function finish(failure?: string): void {
      clearTimeout(timer);
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      resolve({ output, failure });
    }
    child.on("error", (error) => finish(`cannot start (${error.message})`));
    child.on("close", (code) => finish(code === 0 ? undefined : `fails (${errors.trim() || `exit code ${code}`})`));
    child.stderr?.on("data", (chunk) => errors = (errors + chunk).slice(-200));
    child.stdout?.on("data", (chunk) => {
      output = (output + chunk).slice(0, KEPT_OUTPUT);
      if (hasAnswered?.(output)) child.stdin.end();
    });
    child.stdin?.on("error", () => {}).write(input);
    if (!hasAnswered) child.stdin?.end();
  });
}
