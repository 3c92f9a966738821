import { FmgError } from "../../fmg_error.ts";
import { listWorktrees } from "../../git/list_worktrees.ts";
import { requireRepository } from "../../git/repository.ts";
import { fs } from "../../platform/fs.ts";
import { type Agent, agents } from "../agents.ts";
import { record, transact, type Workspace } from "../workspace.ts";
import { requireNotStranded } from "./relocation.ts";

/** Where an agent works. If that folder has gone, the agent follows its branch to where that is checked out now. */
export async function ownWorktree(workspace: Workspace, { id, name, worktree, git_branch }: Agent): Promise<string> {
  if (!worktree || fs.existsSync(worktree)) return worktree ?? ".";
  const found = git_branch && (await listWorktrees(requireRepository(workspace.cwd, "find a worktree")))
    .find(({ branch, path }) => branch === git_branch && fs.existsSync(path));
  if (found) {
    transact(workspace, (tx) => {
      record(tx, "agent.moved", id, id, agents.update(tx.db, { ...agents.get(tx.db, id), worktree: found.path }));
    });
    return found.path;
  }
  requireNotStranded(workspace, worktree);
  const remedy = git_branch ? `Run "git worktree add -f FOLDER ${git_branch}"` : "Check its work out again";
  throw new FmgError(
    "INVALID_INPUT",
    `Cannot use ${name}'s worktree "${worktree}": there is no such folder. ${remedy}, or name another worktree.`,
  );
}
