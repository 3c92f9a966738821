import { memo } from "../symbols/memo.ts";
import type { SourceTree } from "../symbols/source_tree.ts";
import { childPath, decodeRecords } from "./path_bytes.ts";
import { type Folder, FOLDER_MODE, type GitEntry, gitEntry } from "./tree_format.ts";

/** What a tree needs from the store that holds it. */
export interface TreeSource {
  folder(id: string): Promise<Folder>;
  blob(id: string): Promise<Buffer | null>;
  size(id: string): Promise<number | null>;
  git(args: string[], needed: string[], options: { allowExit: number[] }): Promise<{ stdout: Buffer }>;
}

const NOTHING: Folder = new Map();

/** A Git tree as a {@link SourceTree}. Only the folders and files that are asked for are read. */
export class GitTree implements SourceTree {
  readonly #store: TreeSource;
  readonly #listings = new Map<string, Promise<Folder>>();
  readonly #searches = new Map<string, Promise<string[]>>();
  #files: Promise<Map<string, string>> | undefined;

  constructor(store: TreeSource, readonly id: string) {
    this.#store = store;
  }

  async entry(path: string): Promise<GitEntry | undefined> {
    if (!path) return gitEntry(FOLDER_MODE, this.id);
    const slash = path.lastIndexOf("/");
    return (await this.list(path.slice(0, Math.max(slash, 0)))).get(path.slice(slash + 1));
  }

  list(folder: string): Promise<Folder> {
    return memo(this.#listings, folder, async () => {
      const entry = await this.entry(folder);
      return entry?.type === "folder" ? await this.#store.folder(entry.id) : NOTHING;
    });
  }

  read(id: string): Promise<Buffer | null> {
    return this.#store.blob(id);
  }

  size(id: string): Promise<number | null> {
    return this.#store.size(id);
  }

  async paths(): Promise<string[]> {
    return [...(await this.files()).keys()];
  }

  /** Every regular file's blob id, in path order. */
  files(): Promise<ReadonlyMap<string, string>> {
    return this.#files ??= this.#listFiles();
  }

  search(word: string): Promise<string[]> {
    return memo(this.#searches, word, async () => {
      const args = ["grep", "-l", "-z", "-I", "-w", "-F", "-e", word, this.id, "--"];
      const { stdout } = await this.#store.git(args, [this.id], { allowExit: [1] });
      return decodeRecords(stdout).map((record) => record.slice(this.id.length + 1));
    });
  }

  async #listFiles(): Promise<Map<string, string>> {
    const files: [string, string][] = [];
    const walk = async (folder: string, id: string) => {
      const subfolders = [];
      for (const [name, entry] of await this.#store.folder(id)) {
        if (entry.type === "folder") subfolders.push(walk(childPath(folder, name), entry.id));
        else if (entry.type === "file") files.push([childPath(folder, name), entry.id]);
      }
      await Promise.all(subfolders);
    };
    await walk("", this.id);
    return new Map(files.sort(([a], [b]) => a < b ? -1 : 1));
  }
}
