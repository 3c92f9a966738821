import { diffTrees, type EntryChange } from "./diff_trees.ts";
import { mergeTrees } from "./merge_trees.ts";
import type { ObjectStore } from "./object_store.ts";
import type { UnmergedCommits } from "./unmerged_commits.ts";

/** A line of work that may hold copies of another's commits. */
export interface Destination {
  tree: string;
  /** Its commits that may be copies, newest first. It may leave out those that touch none of `paths`. */
  commits(paths: string[]): Promise<{ commit: string; parent: string }[]>;
}

type Changes = readonly EntryChange[];

/** A stack's parent is the oldest part of a branch and lands soon after the fork, so only the oldest are tried. */
const MAX_COMMITS = 250;

/**
 * The newest of `commits` (given newest first) whose work the destination holds under another id, because it was
 * squashed, rebased or cherry-picked. Git does not know that, and would count that work as new on both sides.
 */
export async function findLanded(
  store: ObjectStore,
  history: UnmergedCommits,
  commits: readonly string[],
  destination: Destination,
): Promise<string | undefined> {
  const described = await Promise.all(
    commits.slice(-MAX_COMMITS).map((commit) => describe(store, history, commit, destination)),
  );
  const suspects = described.filter((suspect) => suspect !== null);
  if (!suspects.length) return undefined;

  const probes = new Set(suspects.flatMap(({ whole, own }) => [whole[0]!.path, own[0]!.path]));
  const copies = await Promise.all(
    (await destination.commits([...probes])).slice(-MAX_COMMITS).map(async (copy) => {
      const [before, tree] = await Promise.all([store.treeOf(copy.parent), store.treeOf(copy.commit)]);
      return { tree, changes: new Map((await diffTrees(store, before, tree)).map((change) => [change.path, change])) };
    }),
  );

  for (const { commit, tree, fork, whole, own } of suspects) {
    const undone = whole.map(({ path, before, after }) => ({ path, before: after, after: before }));
    for (const copy of copies) {
      // Newest first, so a revert is met before the copy that it undoes.
      if (await resembles(store, undone, copy.changes) && await holds(store, tree, fork, copy.tree)) break;
      const isLikely = await resembles(store, whole, copy.changes) || await resembles(store, own, copy.changes);
      if (isLikely && await holds(store, fork, tree, copy.tree)) return commit;
    }
  }
  return undefined;
}

/** A commit's own changes and all its branch's up to it, or null if the destination plainly lacks them. */
async function describe(store: ObjectStore, history: UnmergedCommits, commit: string, destination: Destination) {
  const [parent, ...otherParents] = history.parentsOf(commit);
  const fork = parent && !otherParents.length ? await history.forkTree(commit) : null;
  if (!parent || !fork) return null;
  const [tree, parentTree] = await Promise.all([store.treeOf(commit), store.treeOf(parent)]);
  const [whole, own, theirs] = await Promise.all([
    diffTrees(store, fork, tree),
    diffTrees(store, parentTree, tree),
    diffTrees(store, fork, destination.tree),
  ]);
  const touched = new Set(theirs.map((change) => change.path));
  const mayHaveLanded = whole.length && own.length && whole.every((change) => touched.has(change.path));
  return mayHaveLanded ? { commit, tree, fork, whole, own } : null;
}

/** A cheap sign of the same patch: each file ends up the same, or grows by the same number of bytes. */
async function resembles(store: ObjectStore, changes: Changes, copy: Map<string, EntryChange>): Promise<boolean> {
  if (!changes.every((change) => copy.has(change.path))) return false;
  for (const change of changes) {
    const other = copy.get(change.path)!;
    if (change.after?.id !== other.after?.id && await growth(store, change) !== await growth(store, other)) {
      return false;
    }
  }
  return true;
}

async function growth(store: ObjectStore, { before, after }: EntryChange): Promise<number> {
  const [old, current] = await Promise.all([before && store.size(before.id), after && store.size(after.id)]);
  return (current ?? 0) - (old ?? 0);
}

/** The proof: making the change `from` → `to` in `tree` is clean and alters nothing. */
async function holds(store: ObjectStore, from: string, to: string, tree: string): Promise<boolean> {
  const merged = await mergeTrees(store, from, tree, to);
  return merged.tree === tree && !merged.conflicts.length;
}
