import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";
import { findCommit } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { runGit } from "./run_git.ts";

/** Checks out a new branch in a new folder. Git would leave the branch behind if the folder were taken, so that comes first. */
export async function addWorktree(
  repository: Repository,
  { branch, path, commit }: { branch: string; path: string; commit: string },
): Promise<void> {
  const refusal = (code: "ALREADY_EXISTS" | "INVALID_INPUT", why: string) =>
    new FmgError(code, `Cannot create the worktree "${path}": ${why}.`);
  const stat = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stat && (!stat.isDirectory() || fs.readdirSync(path).length > 0)) {
    throw refusal("ALREADY_EXISTS", "that path is taken");
  }
  const { code } = await runGit(repository.root, ["check-ref-format", `refs/heads/${branch}`], { allowExit: [1] });
  if (code !== 0 || branch.startsWith("-")) throw refusal("INVALID_INPUT", `"${branch}" is not a valid branch name`);
  if (await findCommit(repository, `refs/heads/${branch}`)) {
    throw refusal("ALREADY_EXISTS", `the branch "${branch}" exists`);
  }
  await runGit(repository.root, ["worktree", "add", "--quiet", "-b", branch, "--", path, commit]);
}
