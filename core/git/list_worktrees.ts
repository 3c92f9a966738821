import { basename, join, resolve } from "node:path";
import { fs } from "../platform/fs.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Repository } from "./repository.ts";
import { gitText } from "./run_git.ts";

/** One checkout of the repository. */
export interface Worktree {
  path: string;
  /** Null on a branch that has no commit yet. */
  head: string | null;
  /** The short branch name, or null when HEAD is detached. */
  branch: string | null;
}

const LANDING_WORKTREE = /\/fmg\/landing\/[0-9a-f]{16}\/[^/]+$/;

/**
 * Where fmg keeps one kind of its own worktrees for a repository. It is outside the checkout, because test runners skip
 * what lies under `.git`, and Node and Cargo would find the checkout's own files above it.
 */
export function cacheFolder({ commonDir }: Repository, kind: string): string {
  const { XDG_CACHE_HOME, HOME } = process.env;
  const cache = XDG_CACHE_HOME || join(HOME || process.getBuiltinModule("node:os").homedir(), ".cache");
  return resolve(cache, "fmg", kind, sha256(commonDir).slice(0, 16));
}

/** Where the queue checks merged trees. */
export function landingWorktreePath(repository: Repository): string {
  const name = basename(repository.commonDir.replace(/\/?\.git$/, "")) || "repository";
  return join(cacheFolder(repository, "landing"), name);
}

/** Repeats a Git command that failed because it read another worktree in the moment of its being added or removed. */
export async function despiteNewWorktrees<Result>(command: () => Promise<Result>): Promise<Result> {
  for (let tries = 1;; tries++) {
    try {
      return await command();
    } catch (error) {
      if (tries === 5 || !/failed to read .*commondir|Invalid path '.*worktrees/.test((error as Error).message)) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, 20 * tries));
    }
  }
}

/** The worktrees that people and agents use, the main one first. A bare repository is not one; a deleted one may be. */
export async function listWorktrees(repository: Repository): Promise<Worktree[]> {
  const listing = await despiteNewWorktrees(() => gitText(repository.root, ["worktree", "list", "--porcelain", "-z"]));
  return listing.split("\0\0").slice(0, -1).flatMap((block) => {
    const fields = block.split("\0");
    if (fields.includes("bare") || LANDING_WORKTREE.test(fields[0]!)) return [];
    const field = (name: string) => fields.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1);
    const listed = field("worktree")!;
    // For a submodule, or a Git folder kept elsewhere, Git lists that folder instead of the checkout.
    const path = listed === repository.gitDir
      ? repository.root
      : fs.existsSync(listed)
      ? fs.realpathSync(listed)
      : listed;
    const head = field("HEAD") ?? "0";
    return [{
      path,
      head: /^0+$/.test(head) ? null : head,
      branch: field("branch")?.replace(/^refs\/heads\//, "") ?? null,
    }];
  });
}
