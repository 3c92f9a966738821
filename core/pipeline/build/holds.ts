import { agents } from "../../coordination/agents.ts";
import { isTaken } from "../../coordination/take_turn.ts";
import { secondsFromNow, transact, type Transaction, type Workspace } from "../../coordination/workspace.ts";
import { ledgerUsers } from "../../ledger/users.ts";
import { changeFeature, type Feature, features, type Hold, updateFeature } from "../features.ts";
import type { TaskRecord } from "./task_records.ts";

/** The name of the lock that is held while a client's task is being opened or gated. */
export function taskLock({ id }: Feature, task: string): string {
  return `${id}-${task}`;
}

/** The holds whose agents may still be at work, by task. */
export function liveHolds(workspace: Workspace, feature: Feature): Record<string, Hold> {
  const holds = Object.entries(feature.holds ?? {});
  if (holds.length === 0) return {};
  return transact(workspace, (tx) => Object.fromEntries(holds.filter(([id, hold]) => isLive(tx, feature, id, hold))));
}

/** Ends the holds that were abandoned, or whose task is no longer among `tasks`, and gives the others. */
export function reviewHolds(workspace: Workspace, { id }: Feature, tasks: TaskRecord[]): Record<string, Hold> {
  return transact(workspace, (tx) => {
    let feature = features.get(tx.db, id);
    for (const [task, hold] of Object.entries(feature.holds ?? {})) {
      const isCurrent = tasks.some(({ id, digest }) => id === task && digest === hold.digest);
      if (isCurrent ? isLive(tx, feature, task, hold) : isTaken(workspace, taskLock(feature, task))) continue;
      const why = isCurrent ? "its agent is gone" : "the task has changed";
      feature = updateFeature(tx, feature, withoutHold(feature, task), { type: "task.released", task, why });
    }
    return feature.holds ?? {};
  });
}

/** Ends the hold on a task, and logs why. */
export function endHold(
  workspace: Workspace,
  feature: Feature,
  event: { type: string; task: string } & Record<string, unknown>,
): Feature {
  return changeFeature(workspace, feature, (now) => withoutHold(now, event.task), event);
}

/** The change to a feature that ends the hold on a task. */
export function withoutHold({ holds }: Feature, task: string): Partial<Feature> {
  return { holds: Object.fromEntries(Object.entries(holds ?? {}).filter(([id]) => id !== task)) };
}

/** A hold lasts while its MCP server lives and its agent shows signs of life, to fmg or to a hook. */
function isLive(tx: Transaction, feature: Feature, task: string, { pid, agent_id, seen_at }: Hold): boolean {
  const { workspace } = tx;
  if (isTaken(workspace, taskLock(feature, task))) return true;
  if (pid && pid !== process.pid && !ledgerUsers(workspace.ledger.place.path).includes(pid)) return false;
  const since = secondsFromNow(tx, -workspace.config.get("coordination.lease_seconds"));
  // The holder may have handed the task to a subagent, which the hooks then see in its worktree.
  const atWork = `WHERE id IN (SELECT agent_id FROM sessions) AND (id = ? OR body ->> 'worktree' = ?)
    AND body ->> 'last_seen_at' > ?`;
  return seen_at > since || agents.count(tx.db, atWork, agent_id ?? "", feature.worktrees?.[task] ?? "", since) > 0;
}
