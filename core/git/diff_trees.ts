import { memo } from "../symbols/memo.ts";
import type { ObjectStore } from "./object_store.ts";
import { childPath } from "./path_bytes.ts";
import { type Folder, type GitEntry, sameEntry } from "./tree_format.ts";

/** A file, symlink or submodule that differs between two trees. */
export interface EntryChange {
  path: string;
  before: GitEntry | undefined;
  after: GitEntry | undefined;
}

const NOTHING: Folder = new Map();
const knownDiffs = new WeakMap<ObjectStore, Map<string, Promise<EntryChange[]>>>();

/** What differs between two trees, in path order. Folders with equal ids are never opened. */
export function diffTrees(store: ObjectStore, before: string, after: string): Promise<readonly EntryChange[]> {
  return memo(memo(knownDiffs, store, () => new Map()), before + after, async () => {
    const changes: EntryChange[] = [];
    await diffFolders(store, "", before, after, changes);
    return changes.sort((a, b) => a.path < b.path ? -1 : 1);
  });
}

async function diffFolders(
  store: ObjectStore,
  folder: string,
  beforeId: string | undefined,
  afterId: string | undefined,
  changes: EntryChange[],
): Promise<void> {
  if (beforeId === afterId) return;
  const open = (id: string | undefined) => id ? store.folder(id) : NOTHING;
  const [old, current] = await Promise.all([open(beforeId), open(afterId)]);
  const subfolders: Promise<void>[] = [];
  const compare = (name: string, before: GitEntry | undefined, after: GitEntry | undefined) => {
    if (sameEntry(before, after)) return;
    const path = childPath(folder, name);
    subfolders.push(diffFolders(store, path, folderId(before), folderId(after), changes));
    if (leaf(before) || leaf(after)) changes.push({ path, before: leaf(before), after: leaf(after) });
  };
  for (const [name, entry] of old) compare(name, entry, current.get(name));
  for (const [name, entry] of current) if (!old.has(name)) compare(name, undefined, entry);
  await Promise.all(subfolders);
}

function folderId(entry: GitEntry | undefined): string | undefined {
  return entry?.type === "folder" ? entry.id : undefined;
}

function leaf(entry: GitEntry | undefined): GitEntry | undefined {
  return entry?.type === "folder" ? undefined : entry;
}
