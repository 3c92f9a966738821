import type { SessionWorkspace } from "../../coordination/agents.ts";

interface Job {
  key: string;
  result: Promise<unknown>;
  stop: AbortController;
}

/** How long a result that nobody has asked for again is still the answer to that call. */
const FRESH_MS = 120_000;

/** What this server is still doing for callers that it told to ask again. */
const unattended = new Set<Job>();

/**
 * Runs `work` for an MCP call. Some clients give up on a call after a minute, and checks can take longer. So after
 * `pipeline.reply_seconds` it answers "busy" and lets the work go on, and the same call made again waits for that.
 */
export async function patiently<Result>(
  workspace: SessionWorkspace,
  call: { tool: string; input: object },
  work: (workspace: SessionWorkspace) => Promise<Result>,
): Promise<Result | { status: "busy"; next: string }> {
  const { signal, sessionAgent, config } = workspace;
  if (!signal) return await work(workspace);
  const key = JSON.stringify([sessionAgent, call]), stop = new AbortController();
  const job = [...unattended].find((job) => job.key === key) ??
    { key, stop, result: work({ ...workspace, signal: stop.signal }) };
  unattended.delete(job);
  const cancel = () => job.stop.abort(signal.reason), late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), config.get("pipeline.reply_seconds") * 1000);
  signal.addEventListener("abort", cancel);
  try {
    const result = await Promise.race([job.result as Promise<Result>, late.promise]);
    if (result !== undefined) return result;
    unattended.add(job);
    job.result.catch(() => {}).then(() => setTimeout(() => unattended.delete(job), FRESH_MS).unref());
    return {
      status: "busy",
      next: `fmg is still running the checks. Call ${call.tool} again now, with the same input.`,
    };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
  }
}
