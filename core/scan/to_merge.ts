import { diffTrees, type EntryChange } from "../git/diff_trees.ts";
import { editTree, type TreeEdit } from "../git/edit_tree.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { foldersOf } from "../git/path_bytes.ts";
import { type GitEntry, sameEntry } from "../git/tree_format.ts";
import type { FileChange, Merge } from "../symbols/source_tree.ts";
import { type TreeMerge, unmergedPaths } from "./lineup.ts";

/** A merge as rules read it, and the changed symlinks and submodules, which they cannot. */
export interface ReadableMerge {
  merge: Merge;
  /** The base, left, right and merged trees. */
  treeIds: string[];
  links: { side: string; path: string; reason: "symlink" | "submodule" }[];
}

/** Turns tree ids into what the rules read. Null if a side has no work of its own, so that nothing can clash. */
export async function toMerge(
  store: ObjectStore,
  trees: TreeMerge,
  [leftName, rightName]: [string, string],
): Promise<ReadableMerge | null> {
  if (trees.base === trees.left || trees.base === trees.right) return null;
  const unmerged = [...unmergedPaths(trees.conflicts), ...trees.withheld.map(({ path }) => path)];
  const base = await withSharedChanges(store, trees);
  const [left, right] = await Promise.all([diffTrees(store, base, trees.left), diffTrees(store, base, trees.right)]);
  if (!trees.conflicts.length && (!left.length || !right.length)) return null;

  const links = [...changedLinks(leftName, left), ...changedLinks(rightName, right)];
  // Files that gave way to a link may well live on behind it.
  const linkPaths = new Set(links.map((link) => link.path));
  const behindLinks = linkPaths.size
    ? [...left, ...right].map(({ path }) => path).filter((path) =>
      [path, ...foldersOf(path)].some((at) => linkPaths.has(at))
    )
    : [];
  const merge = {
    base: store.tree(base),
    left: { name: leftName, tree: store.tree(trees.left), changes: fileChanges(left) },
    right: { name: rightName, tree: store.tree(trees.right), changes: fileChanges(right) },
    merged: store.tree(trees.tree),
    conflicted: [...new Set([...unmerged, ...behindLinks])],
  };
  return { merge, treeIds: [base, trees.left, trees.right, trees.tree], links };
}

/** The changes to regular files' contents. */
export function fileChanges(changes: readonly EntryChange[]): FileChange[] {
  const blob = (entry: GitEntry | undefined) => entry?.type === "file" ? entry.id : null;
  return changes.map(({ path, before, after }) => ({ path, before: blob(before), after: blob(after) }))
    .filter(({ before, after }) => before !== after);
}

/** The base, plus each change to a file that the other side has made too: that is neither side's own work. */
export async function withSharedChanges(store: ObjectStore, trees: TreeMerge): Promise<string> {
  const [left, right] = await Promise.all([trees.left, trees.right].map((tree) => diffTrees(store, trees.base, tree)));
  const leftVersions = new Map(left!.map(({ path, after }) => [path, after]));
  const unmerged = new Set(unmergedPaths(trees.conflicts));
  const shared: TreeEdit[] = [];
  for (const { path, after: ofRight } of right!) {
    if (!leftVersions.has(path) || unmerged.has(path)) continue;
    const ofLeft = leftVersions.get(path);
    const merged = await store.tree(trees.tree).entry(path);
    if (sameEntry(ofLeft, ofRight) || (ofLeft && ofRight && sameEntry(merged, ofRight))) {
      shared.push({ path, after: ofLeft });
    } else if (ofLeft && ofRight && sameEntry(merged, ofLeft)) shared.push({ path, after: ofRight });
  }
  return await editTree(store, trees.base, shared);
}

function changedLinks(side: string, changes: readonly EntryChange[]): ReadableMerge["links"] {
  return changes.flatMap(({ path, after }) =>
    after?.type === "symlink" || after?.type === "submodule" ? [{ side, path, reason: after.type }] : []
  );
}
