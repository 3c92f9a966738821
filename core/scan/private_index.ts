import { basename, dirname, join } from "node:path";
import type { Repository } from "../git/repository.ts";
import { readWorktreeStatus, type WorktreeStatus } from "../git/worktree_status.ts";
import { fs } from "../platform/fs.ts";
import { fileSha256 } from "../platform/sha256.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "../symbols/index/cache_file.ts";

const MAX_BYTES = 128 * 1024 * 1024;

/**
 * A worktree's status, by a copy of its index that Git may refresh. Until an index is refreshed, Git reads every file
 * that is as young as it, which in a new worktree is most of them; and the user's own is never written.
 */
export async function statusByPrivateIndex(worktree: Repository): Promise<WorktreeStatus> {
  try {
    const original = join(worktree.gitDir, "index"), owner = cacheNameOf(worktree);
    const { ino, size, mtimeNs, mtimeMs } = fs.statSync(original, { bigint: true });
    const copy = cachePath(worktree, `indexes/${owner}~${ino}-${size}-${mtimeNs}`);
    const known = readCacheFile(`${copy}.sum`);
    // Git does not notice most damage to an index, and would give a wrong status.
    if (!fs.existsSync(copy) || fileSha256(copy) !== known) copyIndex(original, new Date(Number(mtimeMs)), copy, owner);
    const status = await readWorktreeStatus(worktree.root, { index: copy });
    // This fails if another process has deleted the copy meanwhile, which Git would have taken for an empty index.
    const sum = fileSha256(copy);
    if (sum !== known) writeCacheFile(`${copy}.sum`, sum);
    return status;
  } catch {
    return await readWorktreeStatus(worktree.root);
  }
}

/** What a worktree's files in the cache are called. Git never starts a linked worktree's own name with a dot. */
export function cacheNameOf({ gitDir, commonDir }: Repository): string {
  return gitDir === commonDir ? ".main" : basename(gitDir);
}

function copyIndex(original: string, written: Date, copy: string, owner: string): void {
  const folder = dirname(copy), draft = `${copy}.${process.pid}.tmp`;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of fs.readdirSync(folder)) {
    if (name.startsWith(`${owner}~`) && !name.startsWith(basename(copy))) {
      fs.rmSync(join(folder, name), { force: true });
    }
  }
  pruneCacheFolder(folder, MAX_BYTES);
  try {
    fs.copyFileSync(original, draft);
    // Git tells from the index's own time which entries it cannot trust.
    fs.utimesSync(draft, new Date(), written);
    fs.renameSync(draft, copy);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
