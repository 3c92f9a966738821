import { lookAt } from "../clients/hooks/file_changes.ts";
import { JobGuard } from "./job_guard.ts";
import type { Connection } from "./provider.ts";
import type { ServerTool } from "./servers/connect_server.ts";
import { withServerTools } from "./servers/job_servers.ts";
import type { Job } from "./worker.ts";

/** Runs `work` with the job's guard and its role's outside tools, and then logs each file that has changed, by whatever means. */
export async function underGuard<Result>(
  { workspace, name: provider }: Connection,
  job: Job,
  work: (guard: JobGuard, serverTools: ServerTool[]) => Promise<Result>,
): Promise<Result> {
  const { worktree, role, agentId, signal } = job;
  signal?.throwIfAborted();
  const guard = new JobGuard(workspace, { provider, worktree, role: role.name, tools: role.tools, agentId });
  const run = () => withServerTools(workspace.config, job, guard, (tools) => work(guard, tools));
  if (!role.tools.includes("edit")) return await run();
  (await lookAt(guard.repository, [], "")).keep();
  try {
    return await run();
  } finally {
    // A cancelled job's worktree may be gone already.
    const { changes = [] } = await lookAt(guard.repository, [], "git commit").catch(() => ({ changes: undefined }));
    guard.record(
      changes.map(({ path, operation }) => ({ kind: "change", tool: null, subject: path, detail: operation })),
    );
  }
}
