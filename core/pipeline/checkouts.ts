import { dirname, join } from "node:path";
import type { Workspace } from "../coordination/workspace.ts";
import { preparationOf, prepareWorktree } from "../coordination/worktrees/prepare_worktree.ts";
import { FmgError } from "../fmg_error.ts";
import { Committer } from "../git/combine_commits.ts";
import { findCommit } from "../git/commits.ts";
import { cacheFolder, despiteNewWorktrees } from "../git/list_worktrees.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { gitRecords, gitText, runGit } from "../git/run_git.ts";
import { makePrivateFolder } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import type { Feature } from "./features.ts";

/** The user's hooks and sparse checkout are for the user's own worktrees. */
const PLAIN = ["-c", "core.hooksPath=/dev/null", "-c", "core.sparseCheckout=false", "-c", "maintenance.auto=false"];

/** What running a project leaves behind, and nobody means to commit. */
const BYPRODUCT =
  /(?:^|\/)(node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.venv|\.nyc_output|\.coverage|\.gradle)(?:\/|$)/;

/**
 * A worktree of the pipeline's own: a feature's, or one of its tasks'. Its HEAD is detached, so the feature's branch
 * is free for anyone to check out. Only the holder of the feature's lock may use it.
 */
export class Checkout {
  readonly path: string;

  constructor(readonly workspace: Workspace, feature: Feature, task?: string) {
    const folder = join(cacheFolder(workspace.repository!, "features"), feature.name);
    this.path = join(folder, task ? `${feature.name}-${task}` : feature.name);
  }

  /** The worktree, if it is there and whole. */
  get repository(): Repository | undefined {
    try {
      const found = fs.existsSync(join(this.path, ".git")) ? findRepository(this.path) : null;
      const isOwn = found?.commonDir === this.workspace.repository!.commonDir &&
        found.root === fs.realpathSync(this.path);
      // Its index is the last thing to be written when it is made.
      return isOwn && fs.existsSync(join(found.gitDir, "index")) ? found : undefined;
    } catch {
      return undefined;
    }
  }

  /** Clears the locks of a Git that was killed here, and says whether the worktree can be used. */
  recover(): boolean {
    const { repository } = this;
    if (!repository) return false;
    for (const lock of ["index", "HEAD", "ORIG_HEAD"]) {
      fs.rmSync(join(repository.gitDir, `${lock}.lock`), { force: true });
    }
    return true;
  }

  /** Makes it hold exactly `commit`, creating it if need be. Ignored files stay. */
  async reset(commit: string): Promise<void> {
    if (!this.recover()) {
      await this.remove();
      makePrivateFolder(dirname(this.path));
      const add = ["worktree", "add", "--quiet", "--force", "--force", "--no-checkout", "--detach", this.path, commit];
      await despiteNewWorktrees(() => runGit(this.workspace.repository!.root, [...PLAIN, ...add]));
    }
    await this.git("checkout", "--quiet", "--force", "--detach", "--ignore-skip-worktree-bits", commit);
    await this.git("clean", "-ffdq");
  }

  /** Copies and installs what the config says that a worktree needs in order to run. */
  async prepare(): Promise<void> {
    const preparation = preparationOf(this.workspace, this.workspace.repository!);
    const { setup } = await prepareWorktree(this.workspace, preparation, this.path);
    if (!setup) return;
    if (setup.exit_code !== 0) {
      const output = `${setup.stdout}${setup.stderr}`.trim().slice(-2000);
      throw new FmgError("CHECK_FAILED", `Cannot prepare "${this.path}": worktrees.setup failed. ${output}`);
    }
    // An installer may rewrite a lock file, which is no part of the work.
    await this.git("reset", "--quiet", "--hard");
  }

  async remove(): Promise<void> {
    const { repository } = this;
    if (repository) fs.rmSync(repository.gitDir, { recursive: true, force: true });
    await fs.promises.rm(this.path, { recursive: true, force: true, maxRetries: 3 });
    if (repository) return;
    // A half-made one may still be on Git's list.
    const remove = ["worktree", "remove", "--force", "--force", this.path];
    await runGit(this.workspace.repository!.root, remove, { allowExit: [128] });
  }

  git(...args: string[]): Promise<string> {
    return gitText(this.path, [...PLAIN, ...args]);
  }

  /** Commits everything, which also ends a merge. With nothing to commit it does nothing. */
  async commit(message: string): Promise<void> {
    await this.ignoreByproducts();
    await this.git("add", "--all");
    const { code } = await runGit(this.path, ["diff-index", "--cached", "--quiet", "HEAD"], { allowExit: [1] });
    if (code === 0 && !this.isMerging) return;
    const { identity } = await Committer.for(this.repository!);
    await runGit(this.path, [...PLAIN, "commit", "--quiet", "--file=-"], { env: identity, input: message });
  }

  get isMerging(): boolean {
    return fs.existsSync(join(this.repository!.gitDir, "MERGE_HEAD"));
  }

  /** Merges `commit` in, and gives the files that are left with conflicts. */
  async merge(commit: string): Promise<string[]> {
    const { identity } = await Committer.for(this.repository!);
    const merge = ["merge", "--quiet", "--ff", "--no-edit", "--allow-unrelated-histories", commit];
    await runGit(this.path, [...PLAIN, ...merge], { env: identity, allowExit: [1] });
    return await this.unmergedFiles();
  }

  unmergedFiles(): Promise<string[]> {
    return gitRecords(this.path, ["diff", "--name-only", "-z", "--diff-filter=U"]);
  }

  /** Has Git ignore the usual caches that have turned up, in this clone only. It says whether there were any. */
  async ignoreByproducts(): Promise<boolean> {
    const untracked = await gitRecords(this.path, ["ls-files", "-z", "--others", "--exclude-standard"]);
    const names = new Set(untracked.flatMap((path) => BYPRODUCT.exec(path)?.[1] ?? []));
    if (names.size === 0) return false;
    const file = join(this.workspace.repository!.commonDir, "info/exclude");
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.appendFileSync(file, `\n# Added by fmg\n${[...names].join("\n")}\n`);
    return true;
  }
}

/** Removes a feature's worktrees, except those of the tasks in `keep` and, unless that is left out, its own. */
export async function removeCheckouts(workspace: Workspace, feature: Feature, keep?: string[]): Promise<void> {
  const folder = dirname(new Checkout(workspace, feature).path);
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const task = name.slice(feature.name.length + 1);
    if (!keep || task && !keep.includes(task)) await new Checkout(workspace, feature, task).remove();
  }
  if (!keep) fs.rmSync(folder, { recursive: true, force: true });
}

/** The commit that a feature starts from: where its target is, or for a new repository {@link emptyRoot}. */
export async function startingPoint(repository: Repository, { target }: Feature): Promise<string> {
  return await findCommit(repository, `refs/heads/${target}`) ?? await emptyRoot(repository);
}

/** A first commit with no files. It is the same every time, so that all of a new repository's features share it. */
export async function emptyRoot({ root }: Repository): Promise<string> {
  const env = Object.fromEntries(["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "fmg"],
    [`GIT_${who}_EMAIL`, "fmg@localhost"],
    [`GIT_${who}_DATE`, "2000-01-01T00:00:00Z"],
  ]));
  const tree = await gitText(root, ["mktree"]);
  return await gitText(root, ["commit-tree", "--no-gpg-sign", tree, "-m", "Start the project"], { env });
}
