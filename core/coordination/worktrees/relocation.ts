import { join, relative, resolve } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { cacheFolder } from "../../git/list_worktrees.ts";
import type { Repository } from "../../git/repository.ts";
import { repositoryOf } from "../../ledger/ledger.ts";
import { fs } from "../../platform/fs.ts";
import { transact, type Workspace } from "../workspace.ts";

/** How a repository came to be somewhere else than its ledger last knew. */
export class Relocation {
  /** The original is still there, and its worktrees are not this repository's to touch. */
  readonly isCopy: boolean;
  /** Where fmg's own worktrees of each kind were, and where they belong now. */
  readonly caches: [before: string, now: string][];

  /** `from` is where the common Git folder was. */
  constructor(readonly repository: Repository, readonly from: string) {
    this.isCopy = fs.existsSync(join(from, "HEAD"));
    this.caches = ["features", "landing"].map((
      kind,
    ) => [cacheFolder({ ...repository, commonDir: from }, kind), cacheFolder(repository, kind)]);
  }

  /** Undefined if the repository is where it was. */
  static of(workspace: Workspace): Relocation | undefined {
    const { repository } = workspace, from = transact(workspace, ({ db }) => repositoryOf(db));
    return repository && from && from !== repository.commonDir ? new Relocation(repository, from) : undefined;
  }

  /** Where a folder is if it came along. */
  follow(path: string): string {
    const [before, now] = this.caches.find(([before]) => path.startsWith(`${before}/`)) ??
      [this.from, this.repository.commonDir];
    return resolve(now, relative(before, path));
  }
}

/**
 * Refuses to treat the worktree at `path` as lost if the repository's move may be all that is wrong with it. Nothing is
 * mended unasked, since a container and its host can see one repository under two paths.
 */
export function requireNotStranded(workspace: Workspace, path: string): void {
  const relocation = Relocation.of(workspace);
  if (!relocation) return;
  const inOldCache = relocation.caches.map(([before, now]) => path.replace(now, () => before));
  const stranded = [path, relocation.follow(path), ...inOldCache].find((place) => fs.existsSync(join(place, ".git")));
  if (!stranded) return;
  throw new FmgError(
    "REPOSITORY_UNREADABLE",
    `Cannot use the worktree "${stranded}": the repository was ${relocation.isCopy ? "copied" : "moved"} from ` +
      `"${relocation.from}". Run "fmg worktree repair".`,
  );
}
