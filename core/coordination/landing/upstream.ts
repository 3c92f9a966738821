import { FmgError } from "../../fmg_error.ts";
import { advanceBranch } from "../../git/advance_branch.ts";
import { findCommit, isAncestor } from "../../git/commits.ts";
import { landingBranch } from "../../git/landing_branch.ts";
import { Remote } from "../../git/remote.ts";
import { requireRepository } from "../../git/repository.ts";
import { gitText } from "../../git/run_git.ts";
import type { Workspace } from "../workspace.ts";

/** The remote's copy of the landing branch. The remote is the arbiter: it takes a push only on top of what it has. */
export class Upstream {
  /** Where the remote's branch was at the last look; undefined if it has none. */
  tip: string | undefined;
  readonly #ref: string;

  private constructor(readonly remote: Remote, readonly branch: string) {
    this.#ref = `refs/heads/${branch}`;
  }

  /** The branch of the same name on the remote that is `named`, else on the one that it tracks, else on origin. */
  static async of(workspace: Workspace, branch: string, named: string | undefined): Promise<Upstream> {
    const repository = requireRepository(workspace.cwd, "land");
    const tracked = await gitText(repository.root, ["config", `branch.${branch}.remote`], { allowExit: [1] });
    const address = named ?? (tracked && tracked !== "." ? tracked : "origin");
    return new Upstream(
      new Remote(repository, address, workspace.config.get("sync.timeout_seconds"), workspace.cwd),
      branch,
    );
  }

  /** Brings the local branch up to the remote's, by fast-forward. It may stay ahead, but not aside. */
  async catchUp(): Promise<void> {
    const { remote, branch } = this, { repository } = remote, tip = this.tip = await this.#look();
    if (!tip) return;
    const { commit } = await landingBranch(repository, branch);
    if (commit === tip) return;
    const tracking = remote.isNamed ? `:refs/remotes/${remote.address}/${branch}` : "";
    const failure = await remote.fetch([`+${this.#ref}${tracking}`], { isCode: true });
    if (failure || !await findCommit(repository, tip)) {
      const why = failure ?? "it was rewritten meanwhile";
      throw new FmgError("REMOTE_UNAVAILABLE", `Cannot fetch ${branch} from "${remote.name}": ${why}. Try again.`);
    }
    if (await isAncestor(repository, tip, commit)) return;
    if (!await isAncestor(repository, commit, tip)) {
      throw new FmgError(
        "TARGET_DIVERGED",
        `Cannot land: ${branch} here and on "${remote.name}" each have commits that the other lacks. ` +
          `Run "git pull --no-rebase ${remote.name} ${branch}" on ${branch}, then land again.`,
      );
    }
    if (!await advanceBranch(repository, { branch, from: commit, to: tip })) await this.catchUp();
  }

  /** Pushes a verified commit, never by force. It gives false if another machine got there first. */
  async push(commit: string): Promise<boolean> {
    const { remote, branch } = this, refusal = await remote.push(`${commit}:${this.#ref}`, [], { isCode: true });
    // A push can arrive and still be reported as failed, and hosts word a lost race in many ways. The branch tells.
    const tip = !refusal ? commit : await this.#look().catch(() => {
      throw new FmgError(
        "REMOTE_UNAVAILABLE",
        `Cannot push ${branch} to "${remote.name}": ${refusal}. The work stays accepted. ` +
          'Run "fmg land --push" again, which also notices if the push did arrive.',
      );
    });
    if (tip === commit) return (this.tip = tip, true);
    if (tip !== this.tip) return false;
    throw new FmgError(
      "PUSH_REJECTED",
      `Cannot push ${branch} to "${remote.name}": ${refusal}. The work stays accepted, and ${branch} has not moved. ` +
        'If the branch is protected, land on another with "--into BRANCH" and open a pull request.',
    );
  }

  async #look(): Promise<string | undefined> {
    return (await this.remote.list([this.#ref], `land on ${this.branch}`)).refs.get(this.#ref);
  }
}
