import { FmgError } from "../fmg_error.ts";
import type { Repository } from "./repository.ts";
import { gitText } from "./run_git.ts";
import { OFFLINE } from "./scratch_repository.ts";

/** The commit that each ref names, or null. The refs go to Git as input, so none can be taken for an option. */
export async function findCommits(repository: Repository, refs: readonly string[]): Promise<(string | null)[]> {
  if (!refs.length) return [];
  const input = refs.map((ref) => /[\0\r\n]/.test(ref) ? "\n" : `${ref}^{commit}\n`).join("");
  const output = await gitText(repository.root, ["cat-file", "--batch-check=%(objectname)"], { input, env: OFFLINE });
  return output.split("\n").map((line) => /^[0-9a-f]{40,64}$/.test(line) ? line : null);
}

/** Like {@link findCommits}, for an `action` that needs each of them. */
export async function resolveCommits(
  repository: Repository,
  refs: readonly string[],
  action: string,
): Promise<string[]> {
  return (await findCommits(repository, refs)).map((commit, index) => {
    if (commit) return commit;
    throw new FmgError(
      "NOT_FOUND",
      `Cannot ${action}: ${JSON.stringify(refs[index])} is not a branch, tag or commit in this clone. ` +
        'List the branches with "git branch --all".',
    );
  });
}
