import { join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";
import { createSha256 } from "../platform/sha256.ts";
import type { Repository } from "./repository.ts";
import { gitExit, gitRecords, gitText, runGit, startGit } from "./run_git.ts";

/** The commit that `ref` names, or null. */
export async function findCommit({ root }: Repository, ref: string): Promise<string | null> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  const commit = await gitText(root, args, { allowExit: [1] });
  return /^[0-9a-f]+$/.test(commit) ? commit : null;
}

/** The commit that a caller's `ref` names. */
export async function requireCommit(repository: Repository, ref: string): Promise<string> {
  const commit = await findCommit(repository, ref);
  if (commit) return commit;
  throw new FmgError("INVALID_INPUT", `"${ref}" is not a commit, branch or tag in "${repository.root}".`);
}

/** Whether `descendant`'s history includes `ancestor`. */
export async function isAncestor({ root }: Repository, ancestor: string, descendant: string): Promise<boolean> {
  return (await runGit(root, ["merge-base", "--is-ancestor", ancestor, descendant], { allowExit: [1] })).code === 0;
}

/** Whether two commits have an ancestor in common. In a shallow clone it may have been cut off. */
export async function shareHistory({ root }: Repository, one: string, other: string): Promise<boolean> {
  return (await runGit(root, ["merge-base", one, other], { allowExit: [1] })).code === 0;
}

/** The paths that differ between two commits. */
export function changedPaths(root: string, from: string, to: string): Promise<string[]> {
  return gitRecords(root, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to]);
}

/** A checkout's branch and commit. */
export interface Head {
  branch: string | null;
  commit: string | null;
}

/** A worktree's HEAD. Git is started only if that cannot be read from a loose ref. */
export async function readHead(repository: Repository): Promise<Head> {
  const read = (path: string) => fs.existsSync(path) ? fs.readFileSync(path, "utf8").trim() : "";
  const head = read(join(repository.gitDir, "HEAD"));
  if (/^[0-9a-f]{40,}$/.test(head)) return { branch: null, commit: head };
  // Where refs are kept in a reftable, this file only names ".invalid".
  const branch = /^ref: refs\/heads\/(?!\.invalid$)(.+)$/.exec(head)?.[1];
  const loose = branch ? read(join(repository.commonDir, "refs/heads", branch)) : "";
  if (branch && /^[0-9a-f]+$/.test(loose)) return { branch, commit: loose };
  const ask = (...args: string[]) =>
    gitText(repository.root, args, { env: { GIT_DIR: repository.gitDir }, allowExit: [1] });
  const [current, commit] = await Promise.all([
    branch ?? ask("branch", "--show-current"),
    ask("rev-parse", "--verify", "--quiet", "HEAD"),
  ]);
  return { branch: current || null, commit: commit || null };
}

/** The main checkout's HEAD, from any of the repository's worktrees. */
export function readMainHead(repository: Repository): Promise<Head> {
  return readHead({ ...repository, gitDir: repository.commonDir });
}

/** What a commit is measured against when no base is given. A shallow clone may lack the parent that it names. */
export async function firstParent(
  repository: Repository,
  commit: string,
): Promise<{ base: string | null; resolution: "first_parent" | "root_commit" | "shallow_boundary" }> {
  const base = await findCommit(repository, `${commit}^`);
  if (base) return { base, resolution: "first_parent" };
  const header = (await gitText(repository.root, ["cat-file", "commit", commit])).split("\n\n")[0]!;
  return { base, resolution: /^parent /m.test(header) ? "shallow_boundary" : "root_commit" };
}

/** The SHA-256 of the patch from `base` to `commit`; with no base, of the patch that creates a root commit. */
export async function patchHash({ root }: Repository, base: string | null, commit: string): Promise<string> {
  const format = ["-p", "--binary", "--no-commit-id", "--no-renames", "--no-ext-diff", "--no-textconv"];
  const git = startGit(root, ["-c", "core.quotePath=true", "diff-tree", ...format, base ?? "--root", commit]);
  const hash = createSha256();
  git.stdout.on("data", (chunk) => hash.update(chunk));
  git.stdin.end();
  await gitExit(git);
  return hash.digest("hex");
}
