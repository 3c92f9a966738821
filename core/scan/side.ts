import { basename, join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { findDefaultBranch } from "../git/default_branch.ts";
import type { Worktree } from "../git/list_worktrees.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { resolveCommits } from "../git/resolve_commits.ts";
import { snapshotWorktree } from "../git/snapshot_worktree.ts";
import { fs } from "../platform/fs.ts";
import { statusOf } from "./remembered_status.ts";

/** Work to compare: a ref or commit, or a worktree with all that is uncommitted in it. Findings call it `name`. */
export type Work = { name: string } & ({ ref: string } | { worktree: string });

/** One line of work, fixed at one moment. */
export interface Side {
  name: string;
  commit: string;
  /** The commit's tree, with a worktree's uncommitted and untracked work added. */
  tree: string;
  worktree: string | null;
  /** The other clone whose pushed branch it is. */
  origin?: { id: string; name: string };
  /** What was left out of `tree`, and why. */
  omitted: { path: string | null; reason: string }[];
}

/** Fixes a piece of work as it is now. */
export async function readSide(store: ObjectStore, work: Work): Promise<Side> {
  if ("worktree" in work) return await worktreeSide(store, work.name, work.worktree);
  return { ...(await refSides(store, [work.ref]))[0]!, name: work.name };
}

/** The side that `ref` names, else the default branch, else null. */
export async function readTarget(store: ObjectStore, ref: string | undefined): Promise<Side | null> {
  if (ref !== undefined) return await readSide(store, { name: ref, ref });
  const branch = await findDefaultBranch(store.repository);
  return branch && await commitSide(store, branch.name, branch.commit);
}

/** Like {@link readTarget}, for a comparison that needs one. */
export async function requireTarget(store: ObjectStore, ref: string | undefined): Promise<Side> {
  const target = await readTarget(store, ref);
  if (target) return target;
  throw new FmgError("NOT_FOUND", "Cannot scan: this repository has no default branch. Name one with --target.");
}

/** The side that is just a commit. */
export async function commitSide(store: ObjectStore, name: string, commit: string): Promise<Side> {
  return { name, commit, tree: await store.treeOf(commit), worktree: null, omitted: [] };
}

/** The sides that `refs` name. */
export async function refSides(store: ObjectStore, refs: readonly string[]): Promise<Side[]> {
  const commits = await resolveCommits(store.repository, refs, "scan");
  return await Promise.all(refs.map((ref, index) => commitSide(store, ref, commits[index]!)));
}

/** Snapshots the worktree whose top is `folder`. `knownHead` allows the use of its remembered status. */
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
export function nameWorktrees(worktrees: readonly Worktree[], target: string | undefined): string[] {
  const names = worktrees.map(({ branch, path }) => branch ?? basename(path));
  return names.map((name, index) => {
    if (names.indexOf(name) !== names.lastIndexOf(name)) return `${name} (${worktrees[index]!.path})`;
    return name === target ? `${name} (uncommitted)` : name;
  });
}

function openWorktree(repository: Repository, name: string, folder: string): Repository {
  const worktree = fs.existsSync(join(folder, ".git")) ? findRepository(folder) : null;
  if (worktree?.commonDir === repository.commonDir) return worktree;
  throw new FmgError(
    "NOT_FOUND",
    `Cannot scan "${name}": "${folder}" is no longer a worktree of this repository. ` +
      'If the repository was moved, run "fmg worktree repair"; if the folder was deleted, "git worktree prune".',
  );
}
