import { basename, dirname, join } from "node:path";
import type { Repository } from "../git/repository.ts";

/** The config file, from the top of a checkout. */
export const CONFIG_FILE = ".sdd/sdd.config.yaml";

/** The folder of everything that is not committed: shared by all worktrees, or `.fmg` outside Git. */
export function stateFolder(repository: Repository | null, cwd: string = ""): string {
  return repository ? join(repository.commonDir, "fmg") : join(cwd, ".fmg");
}

/**
 * The main checkout's config file. All worktrees share it, so an agent's edit to its own copy changes no rule until it
 * has landed. A repository with no main checkout uses each worktree's own.
 */
export function configPath(repository: Repository | null, cwd: string): string {
  return join(repository ? mainCheckout(repository) : cwd, CONFIG_FILE);
}

/** The checkout that holds the repository's own Git folder; if none does, this worktree. */
export function mainCheckout(repository: Repository): string {
  return basename(repository.commonDir) === ".git" ? dirname(repository.commonDir) : repository.root;
}
