import { resolve } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { addWorktree } from "../../git/add_worktree.ts";
import { findCommit } from "../../git/commits.ts";
import { requireRepository } from "../../git/repository.ts";
import { runGit } from "../../git/run_git.ts";
import { interruptible } from "../../platform/interruptible.ts";
import type { Workspace } from "../workspace.ts";
import { type Preparation, preparationOf, prepareWorktree } from "./prepare_worktree.ts";

const NOTHING: Preparation = { copies: [], skipped: [], setup: undefined };

/** Checks out a new branch in a new folder, ready to run. If any step fails, neither is left. */
export async function createWorktree(
  workspace: Workspace,
  input: { branch: string; path: string; base: string; copy?: string[]; setup?: string[]; bare?: boolean },
) {
  const repository = requireRepository(workspace.cwd, "create a worktree"), { branch, base } = input;
  const path = resolve(workspace.cwd, input.path), commit = await findCommit(repository, base);
  if (!commit) {
    const why = base === "HEAD" ? "there is no commit yet" : `"${base}" is not a commit, branch or tag`;
    throw new FmgError("INVALID_INPUT", `Cannot create the worktree "${path}": ${why}.`);
  }
  const preparation = input.bare ? NOTHING : await preparationOf(workspace, repository, commit, input);
  await addWorktree(repository, { branch, path, commit });
  try {
    const setup = await interruptible((stop) =>
      prepareWorktree(
        { ...workspace, signal: AbortSignal.any([stop, workspace.signal ?? []].flat()) },
        preparation,
        path,
      )
    );
    if (setup && setup.exit_code !== 0) {
      const output = `${setup.stdout}${setup.stderr}`.trim().slice(-2000);
      throw new FmgError("CHECK_FAILED", `Cannot create the worktree "${path}": its set-up command failed. ${output}`);
    }
    const warnings = preparation.skipped.map((name) => `${name} was not copied, because Git does not ignore it.`);
    return {
      branch,
      path,
      base,
      created: true,
      copied: preparation.copies.map((copy) => copy.path),
      setup: preparation.setup ?? null,
      ...warnings.length > 0 && { warnings },
    };
  } catch (error) {
    await runGit(repository.root, ["worktree", "remove", "--force", "--", path]);
    await runGit(repository.root, ["branch", "--delete", "--force", "--", branch]);
    throw error;
  }
}
