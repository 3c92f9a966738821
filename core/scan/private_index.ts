import { basename, dirname, join } from "node:path";
import type { Repository } from "../git/repository.ts";
import { fs } from "../platform/fs.ts";
import { cachePath, pruneCacheFolder } from "../symbols/index/cache_file.ts";

const MAX_BYTES = 128 * 1024 * 1024;

/**
 * A copy of a worktree's index that Git may refresh, or nothing if none can be kept. Until an index is refreshed, Git
 * reads every file that is as young as it, which in a new worktree is most of them; and the user's own is never written.
 */
export function privateIndex(worktree: Repository): string | undefined {
  try {
    const original = join(worktree.gitDir, "index"),
      { ino, size, mtimeNs, mtimeMs } = fs.statSync(original, { bigint: true });
    const owner = worktree.gitDir === worktree.commonDir ? ".main" : basename(worktree.gitDir);
    const copy = cachePath(worktree, `indexes/${owner}~${ino}-${size}-${mtimeNs}`), folder = dirname(copy);
    if (fs.existsSync(copy)) return copy;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of fs.readdirSync(folder)) {
      if (name.startsWith(`${owner}~`) && !name.startsWith(basename(copy))) {
        fs.rmSync(join(folder, name), { force: true });
      }
    }
    pruneCacheFolder(folder, MAX_BYTES);
    const draft = `${copy}.${process.pid}.tmp`;
    fs.copyFileSync(original, draft);
    // Git tells from the index's own time which entries it cannot trust.
    fs.utimesSync(draft, new Date(), new Date(Number(mtimeMs)));
    fs.renameSync(draft, copy);
    return copy;
  } catch {
    return undefined;
  }
}
