import { dirname, relative, resolve } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import type { Repository } from "../../git/repository.ts";
import { DISK } from "../../guard/disk.ts";
import type { WorktreeScan } from "./clashes.ts";
import { type Look, lookAt } from "./file_changes.ts";
import type { HookEvent } from "./hook_event.ts";

/** What a hook found in one worktree. */
export interface Observation extends Look {
  worktree: Repository;
  /** Absent if nothing has changed there. */
  scan?: WorktreeScan;
}

/** A file that a tool names, in one of the repository's worktrees. */
export interface WrittenFile {
  worktree: Repository;
  /** From the top of that worktree. */
  path: string;
  text?: string;
}

const MOST_FOLDERS = 16;

/** A word after `cd` or `-C`, or a path that may lead out of the working folder. */
const FOLDER_WORD =
  /(?<=\b(?:cd|pushd)\s|\s-C\s)\s*(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))|(?<=\s)(\.{0,2}[\w.-]*\/[^\s;&|)]*)/g;

/** The files that an edit names, leaving out those outside this repository. */
export function writtenFiles({ tool, cwd }: HookEvent, home: Repository): WrittenFile[] {
  return (tool?.call.kind === "write" ? tool.call.writes : []).flatMap(({ path, text }) => {
    const real = DISK.realPath(resolve(cwd, path)), worktree = worktreeHolding(dirname(real), home);
    return worktree ? { worktree, path: relative(worktree.root, real), text } : [];
  });
}

/**
 * Looks at the worktrees that the event may have changed, and scans those that did change. After a tool, the other
 * worktrees are taken as their own hooks last saw them. At the start and end of a turn they are all read afresh.
 */
export async function observe(event: HookEvent, home: Repository, { config }: Workspace): Promise<Observation[]> {
  const call = event.tool?.call, written = writtenFiles(event, home);
  const command = call?.kind === "shell" ? call.command : "";
  const touched = call?.kind === "write"
    ? written.map(({ worktree }) => worktree)
    : [home, ...foldersIn(command).flatMap((folder) => worktreeHolding(resolve(event.cwd, folder), home) ?? [])];
  const worktrees = new Map(touched.filter(({ root, gitDir }) => root !== gitDir).map((one) => [one.root, one]));

  return await Promise.all([...worktrees].map(async ([root, worktree]) => {
    const startedAt = new Date().toISOString();
    const paths = written.filter((file) => file.worktree.root === root).map(({ path }) => path);
    // The look stores this worktree's status before the scan reads the others', so of two edits at one moment, at
    // least one hook sees both.
    const look = await lookAt(worktree, paths, command);
    if (call && look.isUnchanged) return { ...look, worktree };
    const { scanWorktrees } = await import("../../scan/scan.ts");
    const severities = config.family("conflicts.severity.*");
    const report = await scanWorktrees(worktree, {
      only: root,
      recall: call !== undefined,
      recallOwn: true,
      severities,
    });
    return { ...look, worktree, scan: { worktree: root, startedAt, report } };
  }));
}

function foldersIn(command: string): string[] {
  const words = [...command.matchAll(FOLDER_WORD)].map((match) => match.slice(1).find(Boolean)!);
  return [...new Set(words)].slice(0, MOST_FOLDERS);
}

function worktreeHolding(path: string, home: Repository): Repository | undefined {
  const worktree = DISK.repositoryAt(path);
  return worktree?.commonDir === home.commonDir ? worktree : undefined;
}
