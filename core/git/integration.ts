import { changedPaths, isAncestor } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { gitText, runGit } from "./run_git.ts";

/** The proof that one commit holds another's change. */
export type Integration =
  | { method: "ancestor" }
  /** An earlier commit of the branch held it, although later ones changed the same lines. */
  | { method: "history" }
  /** The queue made the commit; the checks passed on `verified_commit`, the end of its batch. */
  | { method: "queue"; strategy: string; verified_commit: string }
  | { method: "content"; merge_bases: string[]; paths_checked: number; paths_with_other_changes: string[] };

/**
 * Proves that `target` holds the work of `commit`: by history, or, after a squash or rebase, because merging the
 * commit into it once more would be clean and change nothing.
 */
export async function proveIntegration(
  repository: Repository,
  commit: string,
  target: string,
): Promise<Integration | null> {
  if (await isAncestor(repository, commit, target)) return { method: "ancestor" };
  const { root } = repository;
  const bases = await gitText(root, ["merge-base", "--all", commit, target], { allowExit: [1] });
  if (!bases) return null;
  const merge_bases = bases.split("\n");
  const [merge, targetTree, paths, differing] = await Promise.all([
    runGit(root, ["merge-tree", "--write-tree", "--no-messages", target, commit], { allowExit: [1] }),
    gitText(root, ["rev-parse", `${target}^{tree}`]),
    changedPaths(root, merge_bases[0]!, commit),
    changedPaths(root, commit, target).then((paths) => new Set(paths)),
  ]);
  if (merge.code !== 0 || merge.stdout.toString().trim() !== targetTree) return null;
  const paths_with_other_changes = paths.filter((path) => differing.has(path));
  return { method: "content", merge_bases, paths_checked: paths.length, paths_with_other_changes };
}
