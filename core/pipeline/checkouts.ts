import { basename, dirname, join } from "node:path";
import { mainCheckout } from "../config/locations.ts";
import { agents, type Placement, placementOf } from "../coordination/agents.ts";
import { record, transact, type Workspace } from "../coordination/workspace.ts";
import { preparationOf, prepareWorktree } from "../coordination/worktrees/prepare_worktree.ts";
import { requireNotStranded } from "../coordination/worktrees/relocation.ts";
import { FmgError } from "../fmg_error.ts";
import { checkOutSubmodules } from "../git/check_out_submodules.ts";
import { Committer } from "../git/combine_commits.ts";
import { findCommit } from "../git/commits.ts";
import { cacheFolder, despiteNewWorktrees, landingWorktreePath } from "../git/list_worktrees.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { gitRecords, gitText, runGit } from "../git/run_git.ts";
import { DRAFT, makePrivateFolder, refuseSymlink, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { memo } from "../symbols/memo.ts";
import { changeFeature, type Feature, reread } from "./features.ts";

/** The user's hooks and ways of checking out are for the user's own worktrees. */
const PLAIN = [
  "core.hooksPath=/dev/null",
  "core.sparseCheckout=false",
  "submodule.recurse=false",
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);

/** What running a project leaves behind, and nobody means to commit. */
const BYPRODUCT =
  /(?:^|\/)(node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.venv|\.nyc_output|\.coverage|\.gradle)(?:\/|$)/;

/** Git is asked who commits once in a run, and not for each task. */
const committers = new WeakMap<Repository, Promise<Committer>>();

/** Where a client's worktrees are, from the folder that it works in. */
export const CLIENT_WORKTREES = ".fmg/worktrees";

/** The client's folder, for a path in one of its worktrees. Any other path stays as it is. */
export function clientFolderOf(path: string): string {
  return path.split(`/${CLIENT_WORKTREES}/`)[0]!;
}

/**
 * A worktree of the pipeline's own: a feature's, or one of its tasks'. Its HEAD is detached, so the feature's branch
 * is free for anyone to check out. Only whoever has the feature or the task may use it.
 */
export class Checkout {
  readonly path: string;

  /** Whether it is in a client's folder. */
  readonly isPlaced: boolean;

  constructor(readonly workspace: Workspace, readonly feature: Feature, readonly task?: string) {
    const folder = join(cacheFolder(workspace.repository!, "features"), feature.name);
    const placed = task && reread(workspace, feature).worktrees?.[task];
    this.path = placed || join(folder, task ? `${feature.name}-${task}` : feature.name);
    this.isPlaced = !!placed;
  }

  /** A task's worktree in a client's `folder`. If it exists already, its files move there as they are. */
  async moveTo(folder: string): Promise<Checkout> {
    const { workspace, feature, task } = this, path = join(folder, basename(this.path));
    if (path === this.path) return this;
    [dirname(folder), folder].forEach(refuseSymlink);
    const exists = this.recover();
    await fs.promises.rm(path, { recursive: true, force: true });
    if (exists) {
      makeClientFolder(folder);
      // "git worktree move" cannot cross file systems.
      fs.cpSync(this.path, path, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
      await runGit(workspace.repository!.root, ["worktree", "repair", path]);
    } else await this.remove();
    changeFeature(workspace, feature, ({ worktrees }) => ({ worktrees: { ...worktrees, [task!]: path } }));
    this.#moveAgents({ worktree: path });
    await this.#removeFiles();
    return new Checkout(workspace, feature, task);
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
    if (!repository) {
      requireNotStranded(this.workspace, this.path);
      return false;
    }
    for (const lock of ["index", "HEAD", "ORIG_HEAD"]) {
      fs.rmSync(join(repository.gitDir, `${lock}.lock`), { force: true });
    }
    return true;
  }

  /** Makes it hold exactly `commit`, creating it if need be. Ignored files stay. */
  async reset(commit: string): Promise<void> {
    const existed = this.recover();
    await this.switchTo(commit);
    if (existed) await this.git("clean", "-ffdq");
  }

  /** Like {@link reset}, but untracked files stay too. */
  async switchTo(commit: string): Promise<void> {
    if (!this.recover()) {
      await this.#removeFiles();
      (this.isPlaced ? makeClientFolder : makePrivateFolder)(dirname(this.path));
      // Forced twice, it takes the place of a half-made one that is still on Git's list.
      const add = ["worktree", "add", "--quiet", "--force", "--force", "--no-checkout", "--detach", this.path, commit];
      await despiteNewWorktrees(() => runGit(this.workspace.repository!.root, [...PLAIN, ...add]));
    }
    await this.git("checkout", "--quiet", "--force", "--detach", "--ignore-skip-worktree-bits", commit);
    await this.#fillSubmodules();
  }

  /** It follows every change of commit, since a submodule that was left behind would be committed as an edit. */
  #fillSubmodules(): Promise<void> {
    const repository = this.workspace.repository!;
    return checkOutSubmodules(this.path, [mainCheckout(repository), landingWorktreePath(repository)]);
  }

  /** Copies and installs what the config says that a worktree needs in order to run. */
  async prepare(): Promise<void> {
    const { workspace, path } = this, repository = workspace.repository!;
    const preparation = await preparationOf(workspace, repository, await this.git("rev-parse", "HEAD"));
    const setup = await prepareWorktree(workspace, preparation, path);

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
    else requireNotStranded(this.workspace, this.path);
    await this.#removeFiles();
    if (repository) return;
    // A half-made one may still be on Git's list.
    const remove = ["worktree", "remove", "--force", "--force", this.path];
    await runGit(this.workspace.repository!.root, remove, { allowExit: [128] });
  }

  /** Removes it for good, and forgets where it was. */
  async discard(): Promise<void> {
    await this.remove();
    if (!this.isPlaced) return;
    // A session that has edited here would otherwise declare its next work in a folder that is gone.
    const home = clientFolderOf(this.path), folder = fs.existsSync(home) ? home : undefined;
    this.#moveAgents(await placementOf(this.workspace, folder), "AND id IN (SELECT agent_id FROM sessions)");
    changeFeature(this.workspace, this.feature, ({ worktrees = {} }) => (
      { worktrees: Object.fromEntries(Object.entries(worktrees).filter(([task]) => task !== this.task)) }
    ));
  }

  #moveAgents(placement: Partial<Placement>, condition = ""): void {
    transact(this.workspace, (tx) => {
      for (const agent of agents.select(tx.db, `WHERE body ->> 'worktree' = ? ${condition}`, this.path)) {
        record(tx, "agent.moved", agent.id, agent.id, agents.update(tx.db, { ...agent, ...placement }));
      }
    });
  }

  #removeFiles(): Promise<void> {
    return fs.promises.rm(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  git(...args: string[]): Promise<string> {
    return gitText(this.path, [...PLAIN, ...args]);
  }

  /** Commits everything, which also ends a merge. With nothing to commit it does nothing, unless it may be `empty`. */
  async commit(message: string, { empty = false } = {}): Promise<void> {
    const untracked = await this.#untrackedFiles();
    // A worker that was killed while it wrote a file has left its draft.
    for (const path of untracked) if (DRAFT.test(path)) fs.rmSync(join(this.path, path), { force: true });
    this.#ignoreByproductsAmong(untracked);
    await this.git("add", "--all");
    const { code } = await runGit(this.path, ["diff-index", "--cached", "--quiet", "HEAD"], { allowExit: [1] });
    if (code === 0 && !this.isMerging && !empty) return;
    const commit = ["commit", "--quiet", "--allow-empty", "--file=-"];
    await runGit(this.path, [...PLAIN, ...commit], { env: await this.#identity(), input: message });
  }

  async #identity(): Promise<Record<string, string>> {
    const repository = this.workspace.repository!;
    return (await memo(committers, repository, () => Committer.for(repository))).identity;
  }

  get isMerging(): boolean {
    return fs.existsSync(join(this.repository!.gitDir, "MERGE_HEAD"));
  }

  /** Merges `commit` in, and gives the files that are left with conflicts. */
  async merge(commit: string): Promise<string[]> {
    const merge = ["merge", "--quiet", "--ff", "--no-edit", "--allow-unrelated-histories", commit];
    await runGit(this.path, [...PLAIN, ...merge], { env: await this.#identity(), allowExit: [1] });
    await this.#fillSubmodules();
    return await this.unmergedFiles();
  }

  unmergedFiles(): Promise<string[]> {
    return gitRecords(this.path, ["diff", "--name-only", "-z", "--diff-filter=U"]);
  }

  /** Has Git ignore the usual caches that have turned up, in this clone only. It says whether there were any. */
  async ignoreByproducts(): Promise<boolean> {
    return this.#ignoreByproductsAmong(await this.#untrackedFiles());
  }

  #untrackedFiles(): Promise<string[]> {
    return gitRecords(this.path, ["ls-files", "-z", "--others", "--exclude-standard"]);
  }

  #ignoreByproductsAmong(untracked: string[]): boolean {
    const names = new Set(untracked.flatMap((path) => BYPRODUCT.exec(path)?.[1] ?? []));
    if (names.size === 0) return false;
    const file = join(this.workspace.repository!.commonDir, "info/exclude");
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.appendFileSync(file, `\n# Added by fmg\n${[...names].join("\n")}\n`);
    return true;
  }
}

/** The folder hides itself from Git, so the project's own ignore rules need no change. */
function makeClientFolder(folder: string): void {
  makePrivateFolder(folder);
  if (!fs.existsSync(join(folder, ".gitignore"))) replaceFile(join(folder, ".gitignore"), "*\n");
}

/** Removes a feature's worktrees, except those of the tasks in `keep` and, unless that is left out, its own. */
export async function removeCheckouts(workspace: Workspace, feature: Feature, keep?: string[]): Promise<void> {
  const folder = dirname(new Checkout(workspace, feature).path);
  const cached = (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((name) =>
    name.slice(feature.name.length + 1)
  );
  for (const task of new Set([...cached, ...Object.keys(reread(workspace, feature).worktrees ?? {})])) {
    if (!keep || task && !keep.includes(task)) await new Checkout(workspace, feature, task).discard();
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
