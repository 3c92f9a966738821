import { lookAt } from "../clients/hooks/file_changes.ts";
import { JobGuard } from "./job_guard.ts";
import type { Connection } from "./provider.ts";
import type { Job } from "./worker.ts";

/** Runs `work` with the job's guard, and then logs each file that has changed, by whatever means. */
export async function underGuard<Result>(
  { workspace, name: provider }: Connection,
  { worktree, role, agentId, signal }: Job,
  work: (guard: JobGuard) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const guard = new JobGuard(workspace, { provider, worktree, role: role.name, tools: role.tools, agentId });
  if (!role.tools.includes("edit")) return await work(guard);
  (await lookAt(guard.repository, [], "")).keep();
  try {
    return await work(guard);
  } finally {
    // A cancelled job's worktree may be gone already.
    const { changes = [] } = await lookAt(guard.repository, [], "git commit").catch(() => ({ changes: undefined }));
    guard.record(
      changes.map(({ path, operation }) => ({ kind: "change", tool: null, subject: path, detail: operation })),
    );
  }
}
