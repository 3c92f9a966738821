import { fs } from "../platform/fs.ts";
import type { Repository } from "./repository.ts";
import { gitText } from "./run_git.ts";

/** One checkout of the repository. */
export interface Worktree {
  path: string;
  /** Null on a branch that has no commit yet. */
  head: string | null;
  /** The short branch name, or null when HEAD is detached. */
  branch: string | null;
}

/** The repository's worktrees, the main one first. A bare repository is not among them; deleted ones may be. */
export async function listWorktrees(repository: Repository): Promise<Worktree[]> {
  const listing = await gitText(repository.root, ["worktree", "list", "--porcelain", "-z"]);
  return listing.split("\0\0").slice(0, -1).flatMap((block) => {
    const fields = block.split("\0");
    if (fields.includes("bare")) return [];
    const field = (name: string) => fields.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1);
    const listed = field("worktree")!;
    // For a submodule, or a Git folder kept elsewhere, Git lists that folder instead of the checkout.
    const path = listed === repository.gitDir
      ? repository.root
      : fs.existsSync(listed)
      ? fs.realpathSync(listed)
      : listed;
    const head = field("HEAD") ?? "0";
    return [{
      path,
      head: /^0+$/.test(head) ? null : head,
      branch: field("branch")?.replace(/^refs\/heads\//, "") ?? null,
    }];
  });
}
