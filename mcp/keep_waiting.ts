import type { ServerContext } from "@modelcontextprotocol/server";

const INTERVAL_MS = 5000;

/** Reports progress until `call` ends, if the client asked for that. Otherwise some give up on a check after a minute. */
export async function keepWaiting<Result>({ mcpReq }: ServerContext, call: Promise<Result>): Promise<Result> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return await call;
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: progress += INTERVAL_MS / 1000, message: "Still running" };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }, INTERVAL_MS);
  try {
    return await call;
  } finally {
    clearInterval(timer);
  }
}
