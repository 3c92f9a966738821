import { dirname } from "node:path";
import type { Repository } from "../git/repository.ts";
import type { WorktreeStatus } from "../git/worktree_status.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "../symbols/index/cache_file.ts";
import { cacheNameOf, statusByPrivateIndex } from "./private_index.ts";

const MAX_BYTES = 4 * 1024 * 1024;

/**
 * A worktree's status, which is also remembered: paths only, no contents. Given `knownHead`, a status that was
 * remembered at that commit is returned without asking Git.
 */
export async function statusOf(worktree: Repository, knownHead?: string | null): Promise<WorktreeStatus> {
  const json = readCacheFile(statusFile(worktree));
  const remembered: WorktreeStatus | undefined = json && JSON.parse(json);
  if (knownHead && remembered?.head === knownHead) return remembered;
  const status = await statusByPrivateIndex(worktree);
  if (!json) pruneCacheFolder(dirname(statusFile(worktree)), MAX_BYTES);
  if (JSON.stringify(status) !== json) rememberStatus(worktree, status);
  return status;
}

/** Stores a status, for a caller that knows what has changed since the last one. */
export function rememberStatus(worktree: Repository, status: WorktreeStatus): void {
  writeCacheFile(statusFile(worktree), JSON.stringify(status));
}

function statusFile(worktree: Repository): string {
  return cachePath(worktree, `status/${cacheNameOf(worktree)}`);
}
