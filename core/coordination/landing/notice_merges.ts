import { landingBranch } from "../../git/landing_branch.ts";
import { intents } from "../intents.ts";
import { transact, type Workspace } from "../workspace.ts";
import { readStep } from "./journal.ts";

/**
 * Closes the accepted work that has reached the landing branch without the queue, as by a pull request. A team that
 * never runs "fmg land" would otherwise find its merged work in the way of all that follows. It says if there was any.
 */
export async function noticeMerges(workspace: Workspace): Promise<boolean> {
  const { repository, config } = workspace;
  // A landing that is moving the branch records its own work.
  const isDue = repository &&
    transact(workspace, (tx) => intents.count(tx.db, "WHERE status = 'ACCEPTED'") > 0 && !readStep(tx));
  const target = isDue && await landingBranch(repository, config.get("landing.branch")).catch(() => null);
  if (!target) return false;
  const { closeMergedOutside } = await import("./recognise_landed.ts");
  return (await closeMergedOutside({ ...workspace }, repository, target, ["ACCEPTED"])).length > 0;
}
