import { join } from "node:path";
import type { Repository } from "../git/repository.ts";
import { readWorktreeStatus, type WorktreeStatus } from "../git/worktree_status.ts";
import { readCacheFile, writeCacheFile } from "../symbols/index/cache_file.ts";

/**
 * A worktree's status, which is also remembered: paths only, no contents. Given `knownHead`, a status that was
 * remembered at that commit is returned without asking Git.
 */
export async function statusOf(worktree: Repository, knownHead?: string | null): Promise<WorktreeStatus> {
  const file = join(
    worktree.commonDir,
    "fmg/cache/status",
    worktree.gitDir === worktree.commonDir ? "@" : worktree.gitDir.split("/").at(-1)!,
  );
  const remembered = readCacheFile<WorktreeStatus>(file);
  if (knownHead && remembered?.head === knownHead) return remembered;
  const status = await readWorktreeStatus(worktree.root);
  if (JSON.stringify(status) !== JSON.stringify(remembered)) writeCacheFile(file, status);
  return status;
}
