import { resolve } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { addWorktree } from "../../git/add_worktree.ts";
import { requireRepository } from "../../git/repository.ts";
import { runGit } from "../../git/run_git.ts";
import type { Workspace } from "../workspace.ts";
import { preparationOf, prepareWorktree } from "./prepare_worktree.ts";

/** Checks out a new branch in a new folder, ready to run. If any step fails, neither is left. */
export async function createWorktree(
  workspace: Workspace,
  input: { branch: string; path: string; base: string; copy?: string[]; setup?: string[]; bare?: boolean },
) {
  const repository = requireRepository(workspace.cwd, "create a worktree"), { branch, base } = input;
  const path = resolve(workspace.cwd, input.path),
    preparation = input.bare ? undefined : await preparationOf(workspace, repository, input);
  await addWorktree(repository, { branch, path, base });
  try {
    const { copied, setup } = preparation
      ? await prepareWorktree(workspace, preparation, path)
      : { copied: [], setup: undefined };
    if (setup && setup.exit_code !== 0) {
      const output = `${setup.stdout}${setup.stderr}`.trim().slice(-2000);
      throw new FmgError("CHECK_FAILED", `Cannot create the worktree "${path}": its set-up command failed. ${output}`);
    }
    const skipped = preparation?.copy.filter((name) => !copied.includes(name)) ?? [];
    const warnings = skipped.map((name) => `${name} was not copied, because Git does not ignore it.`);
    return {
      branch,
      path,
      base,
      created: true,
      copied,
      setup: preparation?.setup ?? null,
      ...skipped.length > 0 && { warnings },
    };
  } catch (error) {
    await runGit(repository.root, ["worktree", "remove", "--force", "--", path]);
    await runGit(repository.root, ["branch", "--delete", "--force", "--", branch]);
    throw error;
  }
}
