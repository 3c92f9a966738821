import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { connect, namedProvider } from "./connect.ts";
import { classify, giveUp } from "./fault.ts";
import type { Connection, ModelModule } from "./provider.ts";
import type { Job } from "./worker.ts";

/** What trying a provider showed. */
export interface ProviderReport {
  provider: string | null;
  model: string | null;
  ready: boolean;
  /** The time to the end of the reply; null if no model was called. */
  latency_ms: number | null;
  /** Whether the model called the tool that it was asked to. */
  calls_tools: boolean | null;
  warning: string | null;
  next_step: string | null;
}

const PROMPT = 'Call the tool "ready" now.', SILENCE_SECONDS = 60;

const TRIAL: LanguageModelV4CallOptions = {
  prompt: [
    { role: "system", content: "You are being checked for a working connection." },
    { role: "user", content: [{ type: "text", text: PROMPT }] },
  ],
  tools: [{ type: "function", name: "ready", description: "Say so.", inputSchema: { type: "object", properties: {} } }],
  maxOutputTokens: 256,
};

/**
 * Tries the provider with one short call and no retry, and writes nothing. A key that merely lies in the environment
 * is not spent unless `evenUnnamed` asks for it.
 */
export async function examineProvider(workspace: Workspace, evenUnnamed: boolean): Promise<ProviderReport | undefined> {
  const named = namedProvider(workspace);
  if (!named && !evenUnnamed) return undefined;
  const report: ProviderReport = {
    provider: named ?? null,
    model: null,
    ready: false,
    latency_ms: null,
    calls_tools: null,
    warning: null,
    next_step: null,
  };
  try {
    const connection = connect(workspace), module = await connection.provider.load();
    const model = report.model = connection.modelFor("sonnet");
    report.provider = connection.name;
    if ("worker" in module) await module.worker(connection);
    else if (connection.url) Object.assign(report, await tryModel(connection, module, model));
    return { ...report, ready: true };
  } catch (error) {
    return { ...report, next_step: error instanceof FmgError ? error.message : classify(error).message };
  }
}

async function tryModel(connection: Connection, module: ModelModule, model: string): Promise<Partial<ProviderReport>> {
  const role = { name: "doctor", prompt: "", model, tools: [] };
  const job: Job = { role, prompt: PROMPT, worktree: connection.workspace.cwd, feature: "" };
  const { readReply } = await import("./loop/read_reply.ts"), started = performance.now();
  const call = module.prepare?.(TRIAL) ?? TRIAL;
  // A local model may have to be loaded first.
  const longest = connection.provider.isLocal?.(model, connection.url) ? Infinity : SILENCE_SECONDS;
  const silence = Math.min(longest, connection.workspace.config.get("llm.timeout_seconds"));
  const { parts } = await readReply(module.languageModel(connection, model, job), call, silence, () => {})
    .catch((error) => Promise.reject(giveUp(connection, model, classify(error), 1)));
  const calls_tools = parts.some((part) => part.type === "tool-call");
  const warning = `"${model}" did not call a tool when asked to, so it may be unable to change files. Try another.`;
  return { latency_ms: Math.round(performance.now() - started), calls_tools, warning: calls_tools ? null : warning };
}
