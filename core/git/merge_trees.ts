import { diffTrees, type EntryChange } from "./diff_trees.ts";
import { editTree } from "./edit_tree.ts";
import type { GitTree } from "./git_tree.ts";
import { type MergedTree, mergeWithGit } from "./merge_with_git.ts";
import type { ObjectStore } from "./object_store.ts";
import { foldersOf } from "./path_bytes.ts";

/** The tree that `git merge` would make. Changes that cannot affect each other are combined without starting Git. */
export async function mergeTrees(store: ObjectStore, base: string, ours: string, theirs: string): Promise<MergedTree> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  const [ourChanges, theirChanges] = await Promise.all([diffTrees(store, base, ours), diffTrees(store, base, theirs)]);
  const needsGit = await affects(ourChanges, store.tree(ours), theirChanges) ||
    await affects(theirChanges, store.tree(theirs), ourChanges);
  if (needsGit) return await mergeWithGit(store, base, ours, theirs);
  const tree = ourChanges.length < theirChanges.length
    ? await editTree(store, theirs, ourChanges)
    : await editTree(store, ours, theirChanges);
  return { tree, conflicts: [] };
}

/** Whether `changes`, which led to `tree`, could alter where or how the `others` apply. */
async function affects(
  changes: readonly EntryChange[],
  tree: GitTree,
  others: readonly EntryChange[],
): Promise<boolean> {
  const changed = new Set(changes.map((change) => change.path));
  if (others.some(({ path }) => changed.has(path))) return true;
  const foldersAddedTo = new Set(others.filter((other) => !other.before).flatMap(({ path }) => foldersOf(path)));
  for (const { path, after } of changes) {
    if (foldersAddedTo.has(path)) return true;
    if (after) continue;
    // A folder that is gone may have been renamed, and Git then moves the other side's new files along with it.
    for (const folder of foldersOf(path)) {
      if (foldersAddedTo.has(folder) && (await tree.entry(folder))?.type !== "folder") return true;
    }
  }
  return false;
}
