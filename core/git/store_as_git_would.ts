import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import { memo } from "../symbols/memo.ts";
import type { TreeEdit } from "./edit_tree.ts";
import type { ObjectStore } from "./object_store.ts";
import { encodePath, foldersOf } from "./path_bytes.ts";
import type { Repository } from "./repository.ts";
import { gitText } from "./run_git.ts";
import { OFFLINE, quoteForGit } from "./scratch_repository.ts";
import { gitEntry } from "./tree_format.ts";

/** A regular file as it is on disk. */
export interface WorkingFile {
  path: string;
  mode: string;
  bytes: Buffer;
}

const CONVERTING_ATTRIBUTE = /\s(filter=|ident\b|working-tree-encoding=)/;

/**
 * Stores working files as the blobs that `git add` would make of them. Git is started only for those that it might
 * convert: files with CRLF line endings, and files that a filter, `ident` or encoding attribute could cover.
 */
export async function storeAsGitWould(
  store: ObjectStore,
  worktree: Repository,
  headTree: string | undefined,
  files: WorkingFile[],
): Promise<TreeEdit[]> {
  const head = headTree ? store.tree(headTree) : undefined;
  const converts = new Map<string, boolean>();
  const hasConversions = (file: string) =>
    memo(converts, file, () => {
      const isFile = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
      return isFile && CONVERTING_ATTRIBUTE.test(fs.readFileSync(file, "latin1"));
    });
  const mightConvert = async ({ path, bytes }: WorkingFile) => {
    const hasCrlf = bytes.includes("\r\n");
    // Git leaves the line endings of a file that was committed with CRLF, but `hash-object` cannot know of that.
    const committed = hasCrlf ? await head?.entry(path) : undefined;
    if (committed?.type === "file" && (await store.blob(committed.id))?.includes("\r\n")) return false;
    const attributeFiles = ["", ...foldersOf(path)].map((folder) => join(worktree.root, folder, ".gitattributes"));
    return hasCrlf || [join(worktree.commonDir, "info/attributes"), ...attributeFiles].some(hasConversions);
  };

  const forGit = await Promise.all(files.map(mightConvert));
  const converted = await convert(store, worktree, files.filter((_, index) => forGit[index]));
  return await Promise.all(files.map(async ({ path, mode, bytes }) => {
    return { path, after: gitEntry(mode, converted.get(path) ?? await store.addBlob(bytes)) };
  }));
}

async function convert(store: ObjectStore, worktree: Repository, files: WorkingFile[]): Promise<Map<string, string>> {
  if (!files.length) return new Map();
  const settings = ["-c", "core.safecrlf=false", "-c", `lfs.storage=${join(store.scratch.path, "lfs")}`];
  const ids = await gitText(worktree.root, [...settings, "hash-object", "-w", "--stdin-paths"], {
    input: files.map(({ path }) => quoteForGit(encodePath(path))).join(""),
    env: { ...OFFLINE, GIT_OBJECT_DIRECTORY: join(store.scratch.path, "objects") },
    // Git stops at a file that has just vanished or that its filter rejects. The rest are then stored as they were read.
    allowExit: [128],
  });
  return new Map(ids.split("\n").filter(Boolean).map((id, index) => [files[index]!.path, id]));
}
