import { FmgError } from "../fmg_error.ts";
import { memo } from "../symbols/memo.ts";
import { GitTree } from "./git_tree.ts";
import { ObjectReader } from "./object_reader.ts";
import type { Repository } from "./repository.ts";
import { type GitOptions, runGit } from "./run_git.ts";
import { objectFormatOf, OFFLINE, ScratchRepository } from "./scratch_repository.ts";
import { type Folder, formatTree, parseTree } from "./tree_format.ts";

/** No caller reads a larger file as source, so it is not fetched. */
const MAX_BLOB_BYTES = 2 * 1024 * 1024;

const MAX_CACHED_BLOB_BYTES = 32 * 1024 * 1024;

/**
 * The repository's objects, plus new ones that are never written to it. New objects stay in memory until a Git command
 * needs them, and then go to a scratch repository that {@link close} removes.
 */
export class ObjectStore {
  /** Whether a blob that was asked for is not in this clone. */
  lacksBlobs = false;
  readonly #scratch: ScratchRepository | undefined;
  readonly #whyNoScratch: unknown;
  readonly #hash: string;
  readonly #reader: ObjectReader;
  readonly #folders = new Map<string, Promise<Folder>>();
  readonly #trees = new Map<string, GitTree>();
  readonly #commitTrees = new Map<string, Promise<string>>();
  readonly #sizes = new Map<string, Promise<number | null>>();
  readonly #blobs = new Map<string, Promise<Buffer | null>>();
  #cachedBlobBytes = 0;
  readonly #newBlobs = new Map<string, Buffer>();
  readonly #standIns = new Set<string>();
  /** New objects that Git cannot see yet, each with the objects that it refers to. */
  readonly #unwritten = new Map<string, { object: Buffer; refersTo(): string[] }>();

  constructor(readonly repository: Repository) {
    this.#hash = objectFormatOf(repository) === "sha1" ? "SHA-1" : "SHA-256";
    try {
      this.#scratch = new ScratchRepository(repository);
    } catch (error) {
      this.#whyNoScratch = error;
    }
    this.#reader = new ObjectReader(repository.root, this.#scratch?.env ?? OFFLINE);
  }

  /** Where Git may write. In a sandbox that allows no writing at all, only the work that needs this fails. */
  get scratch(): ScratchRepository {
    if (!this.#scratch) throw this.#whyNoScratch;
    return this.#scratch;
  }

  /** A root tree, to be read by path. */
  tree(id: string): GitTree {
    return memo(this.#trees, id, () => new GitTree(this, id));
  }

  /** Lets go of the trees given out so far, and so of whatever their users keep by them. */
  forgetTrees(): void {
    this.#trees.clear();
  }

  /** A tree's entries. */
  folder(id: string): Promise<Folder> {
    return memo(this.#folders, id, async () => parseTree(await this.contents(id), id.length / 2));
  }

  /** The id of a commit's tree. */
  treeOf(commit: string): Promise<string> {
    const start = "tree ".length;
    const read = async () => (await this.contents(commit)).toString("latin1", start, start + commit.length);
    return memo(this.#commitTrees, commit, read);
  }

  /** A blob's size, or null if this clone lacks it. */
  async size(id: string): Promise<number | null> {
    return this.#newBlobs.get(id)?.length ?? await memo(this.#sizes, id, () => this.#reader.size(id));
  }

  /** A blob's bytes, or null if it is larger than {@link MAX_BLOB_BYTES} or this clone lacks it. */
  blob(id: string): Promise<Buffer | null> {
    return memo(this.#blobs, id, async () => {
      const size = await this.size(id);
      if (size === null) this.lacksBlobs = true;
      if (size === null || size > MAX_BLOB_BYTES || this.#standIns.has(id)) return null;
      if ((this.#cachedBlobBytes += size) > MAX_CACHED_BLOB_BYTES) {
        this.#blobs.clear();
        this.#cachedBlobBytes = 0;
      }
      return this.#newBlobs.get(id) ?? await this.#reader.contents(id);
    });
  }

  async addBlob(bytes: Buffer): Promise<string> {
    const { id, body } = await this.#add("blob", bytes, () => []);
    this.#newBlobs.set(id, body);
    return id;
  }

  /** A blob that stands for a file which was not read. Git sees a binary file, and {@link blob} gives null. */
  async addStandIn(description: string): Promise<string> {
    const id = await this.addBlob(Buffer.from(`\0${description}`));
    this.#standIns.add(id);
    return id;
  }

  async addFolder(folder: Folder): Promise<string> {
    const { id } = await this.#add("tree", formatTree(folder), () => Array.from(folder.values(), (entry) => entry.id));
    this.#folders.set(id, Promise.resolve(folder));
    return id;
  }

  /** A commit with no author or date, for Git commands that take no bare trees. */
  async addCommit(tree: string, parent?: string): Promise<string> {
    const nobody = "fmg <> 0 +0000";
    const text = `tree ${tree}\n${parent ? `parent ${parent}\n` : ""}author ${nobody}\ncommitter ${nobody}\n\n`;
    return (await this.#add("commit", Buffer.from(text), () => parent ? [tree, parent] : [tree])).id;
  }

  /** Runs Git in the scratch repository, where it can see the objects `needed` and all that they refer to. */
  git(args: string[], needed: string[], options?: Omit<GitOptions, "env">): ReturnType<typeof runGit> {
    for (const id of needed) this.showToGit(id);
    return runGit(this.repository.root, args, { ...options, env: this.scratch.env });
  }

  async close(): Promise<void> {
    const exited = this.#reader.close();
    this.#scratch?.remove();
    await exited;
  }

  async #add(type: string, body: Buffer, refersTo: () => string[]): Promise<{ id: string; body: Buffer }> {
    const header = Buffer.from(`${type} ${body.length}\0`);
    const object = Buffer.concat([header, body]);
    const digest = await crypto.subtle.digest(this.#hash, object);
    const id = Buffer.from(digest).toString("hex");
    this.#unwritten.set(id, { object, refersTo });
    return { id, body: object.subarray(header.length) };
  }

  /** Puts a new object, and all that it refers to, in the scratch repository. */
  showToGit(id: string): void {
    const unwritten = this.#unwritten.get(id);
    if (!unwritten) return;
    this.#unwritten.delete(id);
    this.scratch.writeObject(id, unwritten.object);
    for (const other of unwritten.refersTo()) this.showToGit(other);
  }

  /** The bytes of an object that must exist, however large. */
  async contents(id: string): Promise<Buffer> {
    const bytes = await this.#reader.contents(id);
    if (bytes) return bytes;
    throw new FmgError(
      "GIT_ERROR",
      `Cannot read object "${id}": this clone lacks it. In a partial clone, check the commit out once to fetch it.`,
    );
  }
}

/** Opens a store for the length of `work`. */
export async function withObjectStore<T>(repository: Repository, work: (store: ObjectStore) => Promise<T>): Promise<T> {
  const store = new ObjectStore(repository);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
