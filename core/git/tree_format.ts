import type { TreeEntry } from "../symbols/source_tree.ts";
import { decodePath, encodePath } from "./path_bytes.ts";

/** A tree entry with the mode that Git stores for it. */
export interface GitEntry extends TreeEntry {
  mode: string;
}

/** A folder's entries by name. */
export type Folder = ReadonlyMap<string, GitEntry>;

/** The mode of a folder. */
export const FOLDER_MODE = "40000";

const TYPES: Record<string, TreeEntry["type"]> = {
  "40000": "folder",
  "040000": "folder",
  "120000": "symlink",
  "160000": "submodule",
};

/** The entry for an object of that mode. */
export function gitEntry(mode: string, id: string): GitEntry {
  return { type: TYPES[mode] ?? "file", mode, id };
}

/** Whether two entries, either of which may be absent, hold the same thing. */
export function sameEntry(a: GitEntry | undefined, b: GitEntry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Reads a tree object whose ids are `idBytes` long. */
export function parseTree(bytes: Buffer, idBytes: number): Folder {
  const entries = new Map<string, GitEntry>();
  for (let at = 0; at < bytes.length;) {
    const space = bytes.indexOf(0x20, at);
    const nameEnd = bytes.indexOf(0, space);
    const end = nameEnd + 1 + idBytes;
    if (space < 0 || nameEnd < 0) break;
    const entry = gitEntry(bytes.toString("latin1", at, space), bytes.toString("hex", nameEnd + 1, end));
    entries.set(decodePath(bytes, space + 1, nameEnd), entry);
    at = end;
  }
  return entries;
}

/** Writes a tree object as Git would: in byte order, with each folder's name sorted as if it ended in "/". */
export function formatTree(folder: Folder): Buffer {
  const records = Array.from(folder, ([name, entry]) => {
    const bytes = /^[ -~]*$/.test(name) ? name : encodePath(name).toString("latin1");
    return { head: `${entry.mode} ${bytes}\0`, id: entry.id, key: entry.type === "folder" ? `${bytes}/` : bytes };
  }).sort((a, b) => a.key < b.key ? -1 : 1);
  const tree = Buffer.allocUnsafe(records.reduce((size, { head, id }) => size + head.length + id.length / 2, 0));
  let at = 0;
  for (const { head, id } of records) {
    at += tree.write(head, at, "latin1");
    at += tree.write(id, at, "hex");
  }
  return tree;
}
