import { memo } from "../symbols/memo.ts";
import type { ObjectStore } from "./object_store.ts";
import { FOLDER_MODE, type GitEntry, gitEntry } from "./tree_format.ts";

/** Sets the file, symlink or submodule at `path`, or removes it if `after` is undefined. */
export interface TreeEdit {
  path: string;
  after: GitEntry | undefined;
}

/** The id of `tree` with the edits made, built in memory. With no `tree`, it starts from an empty one. */
export async function editTree(
  store: ObjectStore,
  tree: string | undefined,
  edits: readonly TreeEdit[],
): Promise<string> {
  if (tree && !edits.length) return tree;
  return await editFolder(store, tree, edits) ?? await store.addFolder(new Map());
}

async function editFolder(
  store: ObjectStore,
  id: string | undefined,
  edits: readonly TreeEdit[],
): Promise<string | null> {
  const entries = new Map(id ? await store.folder(id) : []);
  const bySubfolder = new Map<string, TreeEdit[]>();
  for (const { path, after } of edits) {
    const slash = path.indexOf("/");
    if (slash >= 0) memo(bySubfolder, path.slice(0, slash), () => []).push({ path: path.slice(slash + 1), after });
    else if (after) entries.set(path, after);
    else if (entries.get(path)?.type !== "folder") entries.delete(path);
  }
  await Promise.all(Array.from(bySubfolder, async ([name, inside]) => {
    const entry = entries.get(name);
    const isFolder = entry?.type === "folder";
    const edited = await editFolder(store, isFolder ? entry.id : undefined, inside);
    if (edited) entries.set(name, gitEntry(FOLDER_MODE, edited));
    else if (isFolder) entries.delete(name);
  }));
  return entries.size ? await store.addFolder(entries) : null;
}
