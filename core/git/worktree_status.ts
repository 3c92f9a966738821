import { decodeRecords } from "./path_bytes.ts";
import { runGit } from "./run_git.ts";
import { OFFLINE } from "./scratch_repository.ts";

/** A path that differs from HEAD. */
export interface DirtyPath {
  path: string;
  /** Its mode on disk: "000000" if it is deleted, and absent if it is untracked. */
  mode?: string;
  /** The staged object, where that is all there is to read: a submodule, or a file that is unchanged since. */
  staged?: string;
}

/** How a worktree differs from its HEAD, without the contents. */
export interface WorktreeStatus {
  head: string | null;
  dirty: DirtyPath[];
  /** Some paths have conflicts that nobody has resolved yet. */
  hasUnmerged: boolean;
}

// Every setting that could change the answer is spelled out. A file monitor would start a program of the user's.
const STATUS = [
  ...["-c", "core.fsmonitor=false", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=all", "--ignore-submodules=dirty", "--ignored=no", "--no-show-stash"],
];

// Writing an index would otherwise run a hook, and could leave a shared part in the user's repository.
const QUIET_REFRESH = ["-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false"];

/**
 * Asks Git what is uncommitted or untracked in the worktree at `root`, or only at `path` in it. Its index is never
 * written; a copy given as `index` is refreshed.
 */
export async function readWorktreeStatus(
  root: string,
  { index, path }: { index?: string; path?: string } = {},
): Promise<WorktreeStatus> {
  const command = path ? [...STATUS, "--", path] : STATUS;
  const status: WorktreeStatus = { head: null, dirty: [], hasUnmerged: false };
  const { stdout } = index
    ? await runGit(root, [...QUIET_REFRESH, ...command], {
      env: { ...OFFLINE, GIT_INDEX_FILE: index, GIT_OPTIONAL_LOCKS: "1" },
    })
    : await runGit(root, command, { env: OFFLINE });
  for (const record of decodeRecords(stdout)) {
    const [kind, ...fields] = record.split(" ");
    if (kind === "#" && fields[0] === "branch.oid" && fields[1] !== "(initial)") status.head = fields[1]!;
    // An untracked folder is listed whole only if it is a repository or worktree of its own.
    else if (kind === "?" && !record.endsWith("/")) status.dirty.push({ path: record.slice(2) });
    else if (kind === "u") {
      status.hasUnmerged = true;
      status.dirty.push({ path: fields.slice(9).join(" "), mode: fields[5] });
    } else if (kind === "1") {
      const [states, , , stagedMode, mode, , staged, ...words] = fields, path = words.join(" ");
      const isStaged = stagedMode !== "000000" && (states!.endsWith(".") || (mode === "160000" && stagedMode === mode));
      status.dirty.push(isStaged ? { path, mode: stagedMode, staged } : { path, mode });
    }
  }
  return status;
}
