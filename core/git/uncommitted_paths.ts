import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import { makeTemporaryFolder } from "../platform/temporary_folder.ts";
import { decodeRecords, encodePath } from "./path_bytes.ts";
import { runGit } from "./run_git.ts";

// Every setting that could hide a change is spelled out.
const STATUS = [
  ...["-c", "core.fsmonitor=false", "status", "--porcelain=v1", "-z", "--no-branch", "--no-renames"],
  ...["--untracked-files=all", "--ignore-submodules=none", "--ignored=no"],
];

/** Every path that differs from HEAD, including those that the index tells `git status` not to look at. */
export async function uncommittedPaths(root: string): Promise<{ tracked: string[]; untracked: string[] }> {
  const [records, hidden] = await Promise.all([listed(root, STATUS), hiddenChanges(root)]);
  const pathsWhere = (untracked: boolean) =>
    records.filter((record) => record.startsWith("??") === untracked).map((record) => record.slice(3));
  return {
    tracked: [...pathsWhere(false), ...hidden],
    untracked: pathsWhere(true).filter((path) => !isLinkedWorktree(join(root, path))),
  };
}

async function listed(root: string, args: string[], options?: Parameters<typeof runGit>[2]): Promise<string[]> {
  return decodeRecords((await runGit(root, args, options)).stdout);
}

/** Agent clients keep their worktrees inside the main checkout. Those are other agents' work, not this checkout's. */
function isLinkedWorktree(path: string): boolean {
  if (!path.endsWith("/") || !fs.statSync(`${path}.git`, { throwIfNoEntry: false })?.isFile()) return false;
  return /\/worktrees\/[^/]+$/.test(fs.readFileSync(`${path}.git`, "utf8"));
}

/** Edits to files marked assume-unchanged or skip-worktree: checks would run on them, but no commit holds them. */
async function hiddenChanges(root: string): Promise<string[]> {
  const { stdout } = await runGit(root, ["ls-files", "-z", "-v", "--stage"]);
  if (!/(^|\0)[a-zS] /.test(stdout.toString("latin1"))) return [];
  const marked = decodeRecords(stdout).filter((record) => {
    // A sparse checkout marks the files that it leaves out.
    const isPresent = () => fs.existsSync(encodePath(join(root, record.slice(record.indexOf("\t") + 1))));
    return /^[sS]/.test(record) ? isPresent() : /^[a-z]/.test(record);
  });
  const folder = makeTemporaryFolder("index");
  try {
    const env = { GIT_INDEX_FILE: join(folder.path, "index") };
    const input = encodePath(marked.map((record) => `${record.slice(2)}\0`).join(""));
    await runGit(root, ["-c", "core.splitIndex=false", "update-index", "-z", "--index-info"], { env, input });
    return await listed(root, ["ls-files", "-z", "--modified"], { env });
  } finally {
    folder.remove();
  }
}
