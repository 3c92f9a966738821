import { dirname, join } from "node:path";
import { mainCheckout } from "../../config/locations.ts";
import { FmgError } from "../../fmg_error.ts";
import { checkOutSubmodules } from "../../git/check_out_submodules.ts";
import { changedPaths } from "../../git/commits.ts";
import { despiteNewWorktrees, landingWorktreePath } from "../../git/list_worktrees.ts";
import { namePaths } from "../../git/name_paths.ts";
import { findRepository, type Repository } from "../../git/repository.ts";
import { gitRecords, gitText, runGit } from "../../git/run_git.ts";
import { makePrivateFolder, readTextFile, replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { removeStaleOutput } from "../../stack/remove_stale_output.ts";
import type { ChangeSet, Return } from "../changesets.ts";
import type { Check } from "../check_registry.ts";
import { runCheck } from "../run_check.ts";
import type { Workspace } from "../workspace.ts";
import { keepPackages } from "../worktrees/installed_packages.ts";
import { preparationOf, prepareWorktree } from "../worktrees/prepare_worktree.ts";

/** One command's result on a merged tree. */
export type LandingRun = NonNullable<Return["check"]>;

/** The files that say what a project depends on. The worktree is prepared again when one of them changes. */
const MANIFEST =
  /(^|[/\t])([^/]*\.lockb?|[^/]*-lock\.(json|yaml)|package\.json|deno\.jsonc?|requirements[^/]*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|go\.(mod|sum)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|build\.gradle(\.kts)?|[^/]*\.csproj|\.gitmodules)$/;

const SUBMODULE_MODE = "160000";

/** The file, in the worktree's Git folder, that says what it was prepared for. */
const STAMP = "fmg-prepared";

/** The scratch worktree in which merged trees are checked. Its ignored files stay, which keeps build caches warm. */
export class ProvingGround {
  /** How many trees the checks have been run on. */
  runs = 0;
  readonly #results = new Map<string, LandingRun | null>();
  readonly #path: string;

  constructor(readonly workspace: Workspace, readonly repository: Repository, readonly checks: Check[]) {
    this.#path = landingWorktreePath(repository);
  }

  /** Runs every check on exactly the files of `commit`, which adds `work`, once per tree. It gives the first failure, or null. */
  async firstFailure(commit: string, work: ChangeSet[], announce: () => void): Promise<LandingRun | null> {
    if (this.checks.length === 0) return null;
    const tree = await gitText(this.repository.root, ["rev-parse", `${commit}^{tree}`]);
    if (!this.#results.has(tree)) {
      announce();
      this.runs++;
      const worktree = await this.#checkOut(commit);
      const failure = await this.#prepare(worktree, commit, work) ?? await this.#runChecks(commit, work);
      if (this.workspace.signal?.aborted) throw new FmgError("STATE_RACE", "The landing was cancelled.");
      this.#results.set(tree, failure);
    }
    return this.#results.get(tree)!;
  }

  async #runChecks(commit: string, work: ChangeSet[]): Promise<LandingRun | null> {
    await checkOutSubmodules(this.#path, [
      mainCheckout(this.repository),
      ...work.map(({ provenance }) => provenance.git.worktree),
    ]);
    for (const check of this.checks) {
      const result = await runCheck(this.workspace, check, this.#path, work);
      const run = { name: check.name!, command: check.command, passed: false, ...result };
      if (result.exit_code !== 0) return run;
      const changed = await gitRecords(this.#path, ["diff", "--name-only", "-z", "--no-ext-diff", commit, "--"]);
      if (changed.length > 0) {
        return {
          ...run,
          stderr: `fmg: it changed tracked files, so it did not pass on the merged tree: ${namePaths(changed)}`,
        };
      }
    }
    return null;
  }

  async #checkOut(commit: string): Promise<Repository> {
    try {
      const kept = fs.existsSync(join(this.#path, ".git")) ? findRepository(this.#path) : null;
      const isOurs = kept?.commonDir === this.repository.commonDir && kept.root === fs.realpathSync(this.#path);
      if (isOurs) return await this.#switch(kept, commit);
    } catch {
      // It was pruned, or left half made by a lander that was killed. It holds only caches, and is made again.
    }
    return await this.#switch(await this.#create(commit), commit);
  }

  async #switch(worktree: Repository, commit: string): Promise<Repository> {
    // Only a lander that was killed can have left these, since there is one at a time.
    for (const lock of ["index.lock", "HEAD.lock"]) fs.rmSync(join(worktree.gitDir, lock), { force: true });
    if (await removeStaleOutput(this.#path, commit)) fs.rmSync(join(worktree.gitDir, STAMP), { force: true });
    await this.#outwaitPythonsCache(commit);
    const settings = ["-c", "core.hooksPath=/dev/null", "-c", "core.sparseCheckout=false"];
    const flags = ["--quiet", "--force", "--detach", "--ignore-skip-worktree-bits", "--no-recurse-submodules"];
    await runGit(this.#path, [...settings, "checkout", ...flags, commit]);
    await runGit(this.#path, ["clean", "-ffdq"]);
    return worktree;
  }

  async #create(commit: string): Promise<Repository> {
    fs.rmSync(this.#path, { recursive: true, force: true });
    makePrivateFolder(dirname(this.#path));
    const flags = ["--quiet", "--force", "--force", "--no-checkout", "--detach"];
    await despiteNewWorktrees(() => runGit(this.repository.root, ["worktree", "add", ...flags, this.#path, commit]));
    return findRepository(this.#path)!;
  }

  /** Python trusts cached bytecode if its source has the same size and the same second, and would test the old code. */
  async #outwaitPythonsCache(commit: string): Promise<void> {
    const changing = await changedPaths(this.#path, "HEAD", commit);
    const newest = changing.filter((path) => path.endsWith(".py"))
      .reduce(
        (time, path) => Math.max(time, fs.statSync(join(this.#path, path), { throwIfNoEntry: false })?.mtimeMs ?? 0),
        0,
      );
    const wait = Math.min(1020, Math.floor(newest / 1000) * 1000 + 1020 - Date.now());
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
  }

  async #prepare(worktree: Repository, commit: string, work: ChangeSet[]): Promise<LandingRun | undefined> {
    const { workspace, repository } = this, stamp = join(worktree.gitDir, STAMP);
    if (!workspace.config.get("worktrees.setup")) await keepPackages(repository, commit, work);
    const preparation = await preparationOf(workspace, repository, commit), { copies } = preparation;
    if (copies.length === 0 && !preparation.setup) return undefined;
    const entries = await gitRecords(this.#path, ["ls-tree", "-r", "-z", commit]);
    const manifests = entries.filter((entry) => entry.startsWith(SUBMODULE_MODE) || MANIFEST.test(entry));
    const versions = copies.map(({ source, path }) => fs.lstatSync(join(source, path)).mtimeMs);
    const state = sha256(JSON.stringify([preparation, versions, manifests]));
    if (readTextFile(stamp) === state && copies.every(({ path }) => fs.existsSync(join(this.#path, path)))) return;

    fs.rmSync(stamp, { force: true });
    const setup = await prepareWorktree(workspace, preparation, this.#path);
    if (setup && setup.exit_code !== 0) {
      return { name: "worktrees.setup", command: preparation.setup!, passed: false, ...setup };
    }
    // An installer may rewrite a lock file, and the checks must see the committed one.
    await runGit(this.#path, ["reset", "--quiet", "--hard", "--no-recurse-submodules", commit]);
    replaceFile(stamp, state);
  }
}
