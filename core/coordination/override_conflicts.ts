import { shortId } from "../ledger/ids.ts";
import { recordDecision } from "../memory/decisions.ts";
import type { ChangeSet } from "./changesets.ts";
import { conflicts, getConflict, type IntentConflict, presented, type StoredConflict } from "./conflicts.ts";
import { intents, requireStatus } from "./intents.ts";
import { post } from "./messages.ts";
import { castVote, isShared } from "./sync/votes.ts";
import { record, type Transaction } from "./workspace.ts";

/** Records that the operator lets work pass these conflicts; with a `changeset`, in order to accept it. */
export function overrideConflicts(
  tx: Transaction,
  overridden: StoredConflict[],
  reason: string,
  changeset?: ChangeSet,
): void {
  const decision = recordDecision(tx, {
    title: `Accept despite ${overridden.map(({ id }) => id).join(", ")}`,
    rationale: reason,
    source: "conflict",
    scopes: overridden.flatMap(({ scope }) => scope ?? []),
    subject_id: changeset?.id ?? overridden[0]!.id,
    agent_id: null,
  });
  for (const conflict of overridden) {
    if (isShared(tx, conflict)) {
      castVote(tx, conflict, { stance: "override", resolution: "Override", rationale: reason });
    } else conflicts.update(tx.db, { ...conflict, status: "OVERRIDDEN", proposal: undefined });
  }
  const payload = { reason, decision_id: decision.id, conflict_ids: overridden.map(({ id }) => id) };
  const intentId = changeset?.intent_id ?? overridden[0]!.source_intent_id;
  record(tx, "conflict.overridden", intentId, changeset?.agent_id ?? null, payload);
}

/** Overrides one open conflict ahead of any acceptance, and tells its owners. */
export function overrideConflict(tx: Transaction, given: string, reason: string): IntentConflict {
  const conflict = getConflict(tx, given), { id, source_intent_id, target_intent_id } = conflict;
  requireStatus(conflict, ["OPEN", "COORDINATING"], "override");
  overrideConflicts(tx, [conflict], reason);
  const owners = [source_intent_id, target_intent_id ?? source_intent_id].map((id) => intents.get(tx.db, id).agent_id);
  for (const to of new Set(owners)) {
    post(tx, { from: null, to, text: `Conflict ${shortId(id)} is overridden: ${reason}`, conflictId: id });
  }
  return presented(conflicts.get(tx.db, id));
}
