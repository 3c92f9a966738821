import { findCommit } from "../../git/commits.ts";
import { proveIntegration } from "../../git/integration.ts";
import { shortId } from "../../ledger/ids.ts";
import { mapLimited } from "../../platform/map_limited.ts";
import { changesets } from "../changesets.ts";
import { intents, isLive } from "../intents.ts";
import { transact, type Workspace } from "../workspace.ts";

/**
 * What lands is the commit that was accepted. This warns of each branch that has been amended or added to since, unless
 * other work has been declared in its worktree.
 */
export async function leftBehind(workspace: Workspace, landed: string[], target: string): Promise<string[]> {
  const repository = workspace.repository!;
  const finished = transact(workspace, ({ db }) => {
    const declaredIn = "WHERE agent_id IN (SELECT id FROM agents WHERE body ->> 'worktree' = ?)";
    return landed.map((id) => changesets.get(db, id))
      .filter(({ provenance: { git } }) => git.branch && !intents.select(db, declaredIn, git.worktree).some(isLive));
  });
  const warnings = await mapLimited(finished, 8, async ({ id, accepted_commit, provenance: { git: { branch } } }) => {
    const tip = await findCommit(repository, `refs/heads/${branch}`);
    if (!tip || tip === accepted_commit || await proveIntegration(repository, tip, target)) return [];
    return `The branch ${branch} was changed after ${shortId(id)} was accepted, and those changes have not landed. ` +
      'To land them too, run "fmg work begin" and "fmg work finish" in its worktree.';
  });
  return warnings.flat();
}
