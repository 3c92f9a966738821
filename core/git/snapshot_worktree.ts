import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import { memo } from "../symbols/memo.ts";
import { storeAsGitWould, type WorkingFile } from "./store_as_git_would.ts";
import { editTree, type TreeEdit } from "./edit_tree.ts";
import type { ObjectStore } from "./object_store.ts";
import { encodePath } from "./path_bytes.ts";
import type { Repository } from "./repository.ts";
import { gitEntry } from "./tree_format.ts";
import type { DirtyPath, WorktreeStatus } from "./worktree_status.ts";

/** A worktree as `git add --all && git write-tree` would record it. */
export interface Snapshot {
  head: string | null;
  tree: string;
  /** What the tree leaves out, and why. */
  omitted: { path: string; reason: string }[];
}

const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_DIRTY_BYTES = 64 * 1024 * 1024;
const MAX_UNTRACKED_FILES = 10_000;

/** Builds a tree from a worktree's status and files, in memory. Nothing is written to the repository. */
export async function snapshotWorktree(
  store: ObjectStore,
  worktree: Repository,
  status: WorktreeStatus,
): Promise<Snapshot> {
  const headTree = status.head ? await store.treeOf(status.head) : undefined;
  const omitted: Snapshot["omitted"] = [];
  // A path that is both deleted from the index and untracked is listed twice, and the later record is the true one.
  const dirty = withoutBulk([...new Map(status.dirty.map((entry) => [entry.path, entry])).values()], omitted);
  const edits: TreeEdit[] = [];
  const files: WorkingFile[] = [];
  let bytesLeft = MAX_DIRTY_BYTES;
  for (const { path, mode, staged } of dirty) {
    const location = encodePath(join(worktree.root, path));
    try {
      const stats = staged || mode === "000000" ? undefined : fs.lstatSync(location, { throwIfNoEntry: false });
      const fileMode = mode ?? (stats && stats.mode & 0o100 ? "100755" : "100644");
      if (staged) edits.push({ path, after: gitEntry(fileMode, staged) });
      else if (stats?.isSymbolicLink()) {
        edits.push({
          path,
          after: gitEntry("120000", await store.addBlob(fs.readlinkSync(location, { encoding: "buffer" }))),
        });
      } else if (!stats?.isFile()) edits.push({ path, after: undefined });
      else if (stats.size > Math.min(MAX_FILE_BYTES, bytesLeft)) {
        const id = await store.addStandIn(`${worktree.root} ${path} ${stats.size} ${stats.mtimeMs}`);
        edits.push({ path, after: gitEntry(fileMode, id) });
      } else {
        bytesLeft -= stats.size;
        files.push({ path, mode: fileMode, bytes: fs.readFileSync(location) });
      }
    } catch (error) {
      omitted.push({ path, reason: `it cannot be read (${(error as NodeJS.ErrnoException).code})` });
    }
  }
  edits.push(...await storeAsGitWould(store, worktree, headTree, files));
  return { head: status.head, tree: await editTree(store, headTree, edits), omitted };
}

/** Drops the fullest untracked folders, such as dependencies that nobody ignored, until the rest fits the limit. */
function withoutBulk(dirty: DirtyPath[], omitted: Snapshot["omitted"]): DirtyPath[] {
  if (dirty.length <= MAX_UNTRACKED_FILES) return dirty;
  const byFolder = new Map<string, DirtyPath[]>();
  for (const entry of dirty) {
    if (!entry.mode) memo(byFolder, entry.path.slice(0, entry.path.indexOf("/") + 1), () => []).push(entry);
  }
  let room = MAX_UNTRACKED_FILES;
  const kept = [...byFolder].sort(([, a], [, b]) => a.length - b.length).flatMap(([folder, entries]) => {
    if ((room -= entries.length) >= 0) return entries;
    omitted.push({ path: folder || ".", reason: `it holds ${entries.length} untracked files; add them to .gitignore` });
    return [];
  });
  return [...dirty.filter((entry) => entry.mode), ...kept];
}
