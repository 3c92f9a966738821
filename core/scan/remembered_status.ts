import { basename, join } from "node:path";
import type { Repository } from "../git/repository.ts";
import { readWorktreeStatus, type WorktreeStatus } from "../git/worktree_status.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "../symbols/index/cache_file.ts";

const MAX_BYTES = 4 * 1024 * 1024;

/**
 * A worktree's status, which is also remembered: paths only, no contents. Given `knownHead`, a status that was
 * remembered at that commit is returned without asking Git.
 */
export async function statusOf(worktree: Repository, knownHead?: string | null): Promise<WorktreeStatus> {
  const folder = cachePath(worktree, "status");
  // Git never starts a linked worktree's own name with a dot.
  const file = join(folder, worktree.gitDir === worktree.commonDir ? ".main" : basename(worktree.gitDir));
  const json = readCacheFile(file);
  const remembered: WorktreeStatus | undefined = json && JSON.parse(json);
  if (knownHead && remembered?.head === knownHead) return remembered;
  const status = await readWorktreeStatus(worktree.root);
  if (!json) pruneCacheFolder(folder, MAX_BYTES);
  if (JSON.stringify(status) !== json) writeCacheFile(file, JSON.stringify(status));
  return status;
}
