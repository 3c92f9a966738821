import { basename, join } from "node:path";
import { isDependencyFolder } from "../config/dependency_folders.ts";
import { gitRecords } from "../git/run_git.ts";
import { fs } from "../platform/fs.ts";

/** What marks a Python environment, and the cache of a tool such as Cargo that never uses output without its source. */
const SAFE_MARKS = ["pyvenv.cfg", "CACHEDIR.TAG"];

/**
 * Readies the worktree at `root` to be switched to `commit`. Maven, tsc and others keep what they made from a file that
 * has since been deleted, and tests would go on finding it. So if any ignored file is named like one that is to go, all
 * build output is removed, since a tool may trust its notes on the rest. It says whether it removed anything.
 */
export async function removeStaleOutput(root: string, commit: string): Promise<boolean> {
  const diff = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=D", "HEAD", commit];
  const deleted = new Set((await gitRecords(root, diff)).map(stemOf));
  if (deleted.size === 0) return false;
  const ignored = await gitRecords(root, [
    "status",
    "--porcelain",
    "-z",
    "--ignored=matching",
    "--untracked-files=normal",
  ]);
  const output = ignored.filter((entry) => entry.startsWith("!! ")).map((entry) => entry.slice(3)).filter((path) =>
    !isDependencyFolder(path) && basename(path) !== "__pycache__" &&
    !SAFE_MARKS.some((mark) => fs.existsSync(join(root, path, mark)))
  );
  const isStale = (path: string): boolean =>
    path.endsWith("/")
      ? fs.readdirSync(join(root, path), { withFileTypes: true })
        .some((entry) => isStale(`${path}${entry.name}${entry.isDirectory() ? "/" : ""}`))
      : deleted.has(stemOf(path));
  if (!output.some(isStale)) return false;
  for (const path of output) fs.rmSync(join(root, path), { recursive: true, force: true });
  return true;
}

/** What `Cart.java`, `Cart$1.class`, `CartKt.class` and `Cart.d.ts` have in common. */
function stemOf(path: string): string {
  return basename(path).replace(/(?<=.)(Kt)?[.$].*/s, "");
}
