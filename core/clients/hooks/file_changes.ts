import { join } from "node:path";
import { encodePath } from "../../git/path_bytes.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { statusOf } from "../../scan/remembered_status.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "../../symbols/index/cache_file.ts";
import { statusAfterEdit } from "./status_after_edit.ts";

/** A file that differs from when a hook last looked. */
export interface FileChange {
  path: string;
  operation: "add" | "modify" | "remove";
}

/** What has happened in a worktree since a hook last looked. */
export interface Look {
  changes: FileChange[];
  /** Neither a file nor the commit has changed, so a scan would find nothing new. */
  isUnchanged: boolean;
  /** Makes this the last look. Until then, the next hook finds the same changes. */
  keep(): void;
}

/** A worktree's commit, and each of its dirty files' size and times. */
interface Marks {
  head: string | null;
  files: [path: string, mark: string][];
}

const GONE = "gone", MOST_FILES = 10_000, MOST_BYTES = 16 << 20;

/** At a first look there is nothing to compare with, and only a file this fresh is put down to a command. */
const FRESH_MS = 60_000;

/** Looks at a worktree after an edit of the `written` paths, or after a shell `command`. */
export async function lookAt(worktree: Repository, written: string[], command: string): Promise<Look> {
  const folder = cachePath(worktree, "marks"), file = join(folder, sha256(worktree.root));
  const stored = readCacheFile(file), last: Marks | undefined = stored && JSON.parse(stored);
  const status = await (written.length > 0 ? statusAfterEdit(worktree, written) : statusOf(worktree));
  const dirty = status.dirty.slice(0, MOST_FILES);
  const now: Marks = { head: status.head, files: dirty.map(({ path }) => [path, markOf(worktree, path)]) };
  const [before, after] = [new Map(last?.files), new Map(now.files)];

  // A file can be written and committed by one command. What a rebase or a pull brings in is not the agent's change.
  const committed = /\bcommit\b/.test(command) && last?.head && now.head && last.head !== now.head
    ? await committedFiles(worktree, last.head, now.head)
    : new Map<string, boolean>();
  const untracked = new Set(dirty.filter(({ mode }) => !mode).map(({ path }) => path));
  const candidates = last
    ? [...before.keys(), ...after.keys(), ...committed.keys()]
    : now.files.filter(([path, mark]) => command ? isFresh(mark) : written.includes(path)).map(([path]) => path);
  const changes = [...new Set(candidates)].flatMap((path): FileChange[] => {
    const mark = after.get(path) ?? markOf(worktree, path), earlier = before.get(path);
    if (mark === earlier) return [];
    const isNew = earlier === GONE || !earlier && (untracked.has(path) || committed.get(path));
    return [{ path, operation: mark === GONE ? "remove" : isNew ? "add" : "modify" }];
  });

  const text = JSON.stringify(now);
  function keep(): void {
    if (!stored) pruneCacheFolder(folder, MOST_BYTES);
    if (text !== stored) writeCacheFile(file, text);
  }
  return { changes, isUnchanged: text === stored, keep };
}

function markOf({ root }: Repository, path: string): string {
  try {
    const { size, mtimeMs, ctimeMs } = fs.lstatSync(encodePath(join(root, path)));
    return `${ctimeMs} ${mtimeMs} ${size}`;
  } catch {
    return GONE;
  }
}

function isFresh(mark: string): boolean {
  return Date.now() - parseFloat(mark) < FRESH_MS;
}

/** Each path that differs between two commits, and whether it was added. */
async function committedFiles({ root }: Repository, from: string, to: string): Promise<Map<string, boolean>> {
  const args = ["diff-tree", "-r", "-z", "--name-status", "--no-renames", from, to];
  // The earlier commit may have been amended and pruned since.
  const fields = await gitRecords(root, args, { allowExit: [128] });
  return new Map(fields.flatMap((path, index) => index % 2 ? [[path, fields[index - 1] === "A"]] : []));
}
