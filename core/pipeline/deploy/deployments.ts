import { isTaken } from "../../coordination/take_turn.ts";
import { record, transact, type Workspace } from "../../coordination/workspace.ts";
import { Records } from "../../ledger/records.ts";
import type { Health } from "./health.ts";
import type { LastingRun } from "./run_lasting.ts";

/** The lock that is held from a deploy's checks to its last health check. */
export const DEPLOY_LOCK = "deploy";

/** A command, and the service's health after it. `health` is null if there is no URL, or it was not worth asking. */
export interface Attempt {
  run: LastingRun;
  health: Health | null;
}

/** One deploy, or one rollback that the operator asked for. */
export interface Deployment {
  id: string;
  /** "interrupted" is one that fmg did not live to see the end of. */
  status: "running" | "deployed" | "failed" | "rolled_back" | "rollback_failed" | "cancelled" | "interrupted";
  /** What was deployed. A rollback by itself has no commit and no checks. */
  commit: string | null;
  branch: string | null;
  checks: string[];
  /** The verified feature whose checks those were. */
  feature?: string;
  health_url: string | null;
  deploy: Attempt | null;
  rollback: Attempt | null;
  started_at: string;
  finished_at: string | null;
}

const deployments = new Records<Deployment>("deployments", "deployment", "dep");

/** Stores a deployment as it is now, and logs that. */
export function saveDeployment(workspace: Workspace, deployment: Deployment): Deployment {
  const { id, status, commit, deploy, rollback } = deployment, isNew = status === "running" && !deploy && !rollback;
  return transact(workspace, (tx) => {
    if (isNew) {
      // The lock is ours, so whoever began these has died.
      for (const dead of deployments.select(tx.db, "WHERE body ->> 'status' = 'running'")) {
        record(tx, "deploy.interrupted", dead.id, null, { commit: dead.commit });
        deployments.update(tx.db, { ...dead, status: "interrupted" });
      }
    }
    const happened = isNew ? "started" : status === "running" ? "rolling_back" : status;
    const { health = null } = rollback ?? deploy ?? {};
    record(tx, `deploy.${happened}`, id, null, { summary: commit?.slice(0, 12) ?? "rollback", commit, health });
    return isNew ? deployments.insert(tx.db, deployment) : deployments.update(tx.db, deployment);
  });
}

/** The newest deployments first. */
export function listDeployments(workspace: Workspace, limit: number): Deployment[] {
  const wasBusy = isTaken(workspace, DEPLOY_LOCK);
  const all = transact(workspace, ({ db }) => deployments.select(db, "ORDER BY seq DESC LIMIT ?", limit));
  const isIdle = !wasBusy && !isTaken(workspace, DEPLOY_LOCK);
  return all.map((one) => one.status === "running" && isIdle ? { ...one, status: "interrupted" } : one);
}

/** The good deployments that have not been undone, the one in service first. */
export function goodDeployments(workspace: Workspace): Deployment[] {
  const good: Deployment[] = [];
  let last: Deployment | undefined;
  for (const deployment of listDeployments(workspace, 200).reverse()) {
    if (deployment.status === "deployed") good.unshift(deployment);
    else if (deployment.status === "rolled_back" && !deployment.commit && (!last || last === good[0])) good.shift();
    // After a rollback that worked, the service is again what the newest good one made it.
    last = deployment.status === "rolled_back" ? undefined : deployment;
  }
  return good;
}
