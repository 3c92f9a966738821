import type { Config } from "../../config/config.ts";
import { hideKeys, safeLine } from "../hide_keys.ts";
import type { JobGuard } from "../job_guard.ts";
import type { Job } from "../worker.ts";
import { configuredServers } from "./configured_servers.ts";
import type { ServerTool } from "./connect_server.ts";

/** Runs `work` with the tools of the servers that the job's role is given. Each call is logged, and none throws. */
export async function withServerTools<Result>(
  config: Config,
  job: Job,
  guard: JobGuard,
  work: (tools: ServerTool[]) => Promise<Result>,
): Promise<Result> {
  const isOffline = guard.assignment.provider === "stub";
  const servers = isOffline ? [] : configuredServers(config).filter(({ roles }) => roles.includes(job.role.name));
  if (servers.length === 0) return await work([]);
  const { connectServer } = await import("./connect_server.ts");
  const attempts = await Promise.allSettled(servers.map((server) => connectServer(config, server, job.signal)));
  const connections = attempts.flatMap((attempt) => attempt.status === "fulfilled" ? attempt.value : []);
  try {
    for (const attempt of attempts) if (attempt.status === "rejected") throw attempt.reason;
    return await work(connections.flatMap(({ tools }) => tools).map((tool) => audited(tool, job, guard)));
  } finally {
    await Promise.allSettled(connections.map((connection) => connection.close()));
  }
}

function audited(tool: ServerTool, job: Job, guard: JobGuard): ServerTool {
  async function call(input: Record<string, unknown>) {
    guard.record([{ kind: "call", tool: tool.name, subject: safeLine(JSON.stringify(input), 500), detail: "mcp" }]);
    const { output, failed } = await tool.call(input, job.signal).catch((error: Error) => (
      { output: `The call failed: ${error.message}`, failed: true }
    ));
    return { output: hideKeys(output), failed };
  }
  return { ...tool, call };
}
