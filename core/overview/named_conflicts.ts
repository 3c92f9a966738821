import type { CodeFinding } from "../conflicts/find_breaks.ts";
import { conflicts, type IntentConflict, isAboutCode, presented } from "../coordination/conflicts.ts";
import { intents, ownerOf } from "../coordination/intents.ts";
import { displayName } from "../coordination/origin.ts";
import { openConflicts } from "../coordination/status.ts";
import type { Transaction } from "../coordination/workspace.ts";

/** One side of a conflict: an agent or, without an id, a branch. */
export interface Party {
  agent_id: string | null;
  name: string;
}

/** A conflict, with who is on each side. */
export type NamedConflict = IntentConflict & { in_code: boolean; parties: [Party, Party] };

/** An open conflict that blocks nothing, and of which one side has landed: the other only has to take that change in. */
const IS_WITH_LANDED = `open = 1 AND severity != 'HIGH' AND EXISTS (
  SELECT 1 FROM intents WHERE intents.id IN (conflicts.source, conflicts.target) AND +intents.status = 'COMMITTED')`;

/** How far past those the conflicts that lie ahead are looked for. */
const MOST_PASSED_OVER = 2000;

/** The most severe of the conflicts that still lie ahead, how many there are, and how many of them are HIGH. */
export function readConflictsAhead(tx: Transaction, limit: number) {
  const { db } = tx, withLanded = new Set(db.column<string>(`SELECT id FROM conflicts WHERE ${IS_WITH_LANDED}`));
  const { shown } = openConflicts(tx, limit + Math.min(withLanded.size, MOST_PASSED_OVER));
  return {
    worst: shown.filter(({ id }) => !withLanded.has(id)).slice(0, limit).map((one) => withParties(tx, presented(one))),
    open: conflicts.count(db, "WHERE open = 1") - withLanded.size,
    high: conflicts.count(db, "WHERE open = 1 AND severity = 'HIGH'"),
  };
}

/** The newest of the other conflicts: the lesser ones with work that has landed, and those that are settled. */
export function readConflictsBehind(tx: Transaction, limit: number) {
  const newest = (condition: string) =>
    conflicts.select(tx.db, `WHERE ${condition} ORDER BY seq DESC LIMIT ?`, limit)
      .map((conflict) => withParties(tx, presented(conflict)));
  return { withLanded: newest(IS_WITH_LANDED), settled: newest("+open = 0") };
}

/** Names a conflict's sides: its source, and then its target. */
export function withParties(tx: Transaction, conflict: IntentConflict): NamedConflict {
  function party(intentId: string | null): Party {
    if (!intentId) return { agent_id: null, name: (conflict.evidence as CodeFinding["evidence"]).left.side };
    const owner = ownerOf(tx, intents.get(tx.db, intentId));
    return { agent_id: owner.id, name: displayName(owner) };
  }
  const parties: [Party, Party] = [party(conflict.source_intent_id), party(conflict.target_intent_id)];
  return { ...conflict, in_code: isAboutCode(conflict), parties };
}
