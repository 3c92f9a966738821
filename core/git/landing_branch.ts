import { FmgError } from "../fmg_error.ts";
import { findCommit } from "./commits.ts";
import { findDefaultBranch, type NamedCommit } from "./default_branch.ts";
import type { Repository } from "./repository.ts";

/** The local branch that work lands on: the one named, else the default branch. */
export async function landingBranch(repository: Repository, named: string | undefined): Promise<NamedCommit> {
  const name = named?.replace(/^refs\/heads\//, "") ??
    (await findDefaultBranch(repository))?.name.replace(/^origin\//, "");
  if (!name) {
    throw new FmgError("NOT_FOUND", "There is no default branch with a commit. Commit first, or set landing.branch.");
  }
  // Anything that Git would read as "relative to a branch" is no branch.
  const commit = /[~^:]|@\{/.test(name) ? null : await findCommit(repository, `refs/heads/${name}`);
  if (commit) return { name, commit };
  throw new FmgError("NOT_FOUND", `There is no local branch "${name}" to land on. Create it, or name another.`);
}
