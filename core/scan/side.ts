import { basename, join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import type { Worktree } from "../git/list_worktrees.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { resolveCommits } from "../git/resolve_commits.ts";
import { snapshotWorktree } from "../git/snapshot_worktree.ts";
import { fs } from "../platform/fs.ts";
import { statusOf } from "./remembered_status.ts";

/** Work to compare: a ref or commit, or a worktree with all that is uncommitted in it. */
export type Work =
  | { name?: string; ref: string }
  | {
    name?: string;
    worktree: string;
    /** Reread only the files that were dirty at its last snapshot, which saves running `git status` there. */
    recall?: boolean;
  };

/** One line of work, fixed at one moment. */
export interface Side {
  name: string;
  commit: string;
  /** The commit's tree, with a worktree's uncommitted and untracked work added. */
  tree: string;
  worktree: string | null;
  /** What was left out of `tree`, and why. */
  omitted: { path: string | null; reason: string }[];
}

/** The side that is just a commit. */
export async function commitSide(store: ObjectStore, name: string, commit: string): Promise<Side> {
  return { name, commit, tree: await store.treeOf(commit), worktree: null, omitted: [] };
}

/** The sides that `refs` name. */
export async function refSides(store: ObjectStore, refs: readonly { name?: string; ref: string }[]): Promise<Side[]> {
  const commits = await resolveCommits(store.repository, refs.map(({ ref }) => ref), "scan");
  return await Promise.all(refs.map(({ name, ref }, index) => commitSide(store, name ?? ref, commits[index]!)));
}

/** Snapshots the worktree that holds `folder`. `knownHead` allows the use of its remembered status. */
export async function worktreeSide(
  store: ObjectStore,
  name: string,
  folder: string,
  knownHead?: string | null,
): Promise<Side> {
  const worktree = openWorktree(store.repository, name, folder);
  const status = await statusOf(worktree, knownHead);
  if (!status.head) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot scan "${name}": its branch has no commit yet. Commit, then scan again.`,
    );
  }
  // Half a merge holds conflict markers, and the other branch's work would pass for this one's.
  if (status.hasUnmerged || fs.existsSync(join(worktree.gitDir, "MERGE_HEAD"))) {
    const omitted = [{ path: null, reason: "a merge or rebase is under way there, so only its commits were scanned" }];
    return { ...await commitSide(store, name, status.head), worktree: worktree.root, omitted };
  }
  const { tree, omitted } = await snapshotWorktree(store, worktree, status);
  return { name, commit: status.head, tree, worktree: worktree.root, omitted };
}

/** What findings call each worktree: its branch, else its folder, and never the same as another or as the target. */
export function nameWorktrees(worktrees: readonly Worktree[], target: string): string[] {
  const names = worktrees.map(({ branch, path }) => branch ?? basename(path));
  return names.map((name, index) => {
    if (names.indexOf(name) !== names.lastIndexOf(name)) return `${name} (${worktrees[index]!.path})`;
    return name === target ? `${name} (uncommitted)` : name;
  });
}

function openWorktree(repository: Repository, name: string, folder: string): Repository {
  const worktree = fs.existsSync(folder) ? findRepository(folder) : null;
  if (worktree?.commonDir === repository.commonDir && worktree.root !== worktree.gitDir) return worktree;
  throw missingWorktree(name, folder);
}

/** The error for a worktree whose folder is gone. */
export function missingWorktree(name: string, folder: string): FmgError {
  return new FmgError(
    "NOT_FOUND",
    `Cannot scan "${name}": "${folder}" is no longer a worktree of this repository. Run "git worktree prune".`,
  );
}
