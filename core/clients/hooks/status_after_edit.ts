import { readHead } from "../../git/commits.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import type { DirtyPath, WorktreeStatus } from "../../git/worktree_status.ts";
import { rememberStatus, statusOf } from "../../scan/remembered_status.ts";

/** Beyond this, asking Git about everything is as quick. */
const MOST_PATHS = 100;

/**
 * A worktree's status after an edit of just these paths, worked out from the last one. Git would look at every file,
 * and in a new worktree, whose files are as young as its index, it would read them all.
 */
export async function statusAfterEdit(worktree: Repository, paths: string[]): Promise<WorktreeStatus> {
  if (paths.length > MOST_PATHS) return await statusOf(worktree);
  const { commit } = await readHead(worktree), last = await statusOf(worktree, commit);
  const isReadFromDisk = (entry: DirtyPath) => !entry.staged && entry.mode !== "000000";
  const known = new Set(last.dirty.filter(isReadFromDisk).map(({ path }) => path));
  const news = paths.filter((path) => !known.has(path));
  if (news.length === 0) return last;

  // Ignored files are not listed. A tracked one is "H MODE ID STAGE\tPATH", and an untracked one "? PATH".
  const listing = ["-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"];
  const edited = (await gitRecords(worktree.root, [...listing, "--", ...news])).map((record): DirtyPath =>
    record.startsWith("?")
      ? { path: record.slice(2) }
      : { path: record.slice(record.indexOf("\t") + 1), mode: record.split(" ")[1] }
  );
  // Another tool's hook may have added its own file while Git ran.
  const latest = await statusOf(worktree, commit);
  const status = {
    ...latest,
    dirty: [...latest.dirty.filter(({ path }) => !edited.some((e) => e.path === path)), ...edited],
  };
  rememberStatus(worktree, status);
  return status;
}
