import { dirname, resolve } from "node:path";
import type { Repository } from "../../git/repository.ts";
import { DISK } from "../../guard/disk.ts";
import { isWithin } from "../../guard/paths.ts";

/**
 * The first repository that `isServed` and holds one of the folders. A submodule counts as part of the repository around
 * it, so that an agent keeps its guard when it steps into one.
 */
export function servedRepository(
  folders: (string | undefined)[],
  isServed: (repository: Repository) => boolean,
): Repository | undefined {
  for (const folder of new Set(folders.flatMap((folder) => folder ? resolve(folder) : []))) {
    for (let repository = DISK.repositoryAt(folder); repository; repository = superprojectOf(repository)) {
      if (isServed(repository)) return repository;
    }
  }
}

/** Whether a folder was deleted along with every sign of its repository, as a removed worktree is. */
export function isLost(folder: string): boolean {
  return !DISK.kind(folder) && !DISK.repositoryAt(folder);
}

function superprojectOf({ root, gitDir }: Repository): Repository | undefined {
  const outer = gitDir.includes("/modules/") ? DISK.repositoryAt(dirname(root)) : undefined;
  return outer && isWithin(gitDir, outer.commonDir) ? outer : undefined;
}
