/** One name in a folder. `id` is its Git object id, so equal ids mean equal content in any tree. */
export interface TreeEntry {
  type: "file" | "folder" | "symlink" | "submodule";
  id: string;
}

/** A read-only version of the repository, loaded as it is asked for. Paths use "/" and the root is "". */
export interface SourceTree {
  /** What is at `path`, if anything. */
  entry(path: string): Promise<TreeEntry | undefined>;
  /** A folder's entries by name; empty if there is no such folder. */
  list(folder: string): Promise<ReadonlyMap<string, TreeEntry>>;
  /** The bytes of the file with that id, or null if it is too large to analyse or not in this clone. */
  read(id: string): Promise<Uint8Array | null>;
  /** The size of the file with that id, where that can be told without reading it. */
  size?(id: string): Promise<number | null>;
  /** Every file's path. It costs in proportion to the repository, so resolution uses it as a last resort. */
  paths(): Promise<string[]>;
  /** The files that hold `word` as a whole word. It reads the whole tree, so it is slow. */
  search(word: string): Promise<string[]>;
}

/** A file that differs between two trees, by blob id. A rename is one removal and one addition. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** One side of a merge, and how it differs from the base. */
export interface MergeSide {
  /** How findings refer to it: a branch, a worktree or an agent. */
  name: string;
  tree: SourceTree;
  changes: FileChange[];
  bystanders?: Bystanders;
}

/** A side's changed files that the other side has nothing to do with, by their paths and their words. */
export interface Bystanders {
  paths: ReadonlySet<string>;
  /** Whether that proves it, so that they need no parsing. Otherwise they are only the first to be given up. */
  isCertain: boolean;
}

/** Two sides that start from one base, and what Git makes of them together. */
export interface Merge {
  base: SourceTree;
  left: MergeSide;
  right: MergeSide;
  merged: SourceTree;
  /** Paths that Git could not merge. What `merged` holds there proves nothing. */
  conflicted: string[];
}
