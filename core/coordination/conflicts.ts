import type { Conflict, Finding } from "../conflicts/conflict.ts";
import type { IntentFinding } from "../conflicts/intent_rules/overlap.ts";
import { FmgError } from "../fmg_error.ts";
import { latestSeq } from "../ledger/events.ts";
import { newId, shortId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import { sha256 } from "../platform/sha256.ts";
import { type Intent, intents, statusesThrough } from "./intents.ts";
import { post } from "./messages.ts";
import { record, type Transaction } from "./workspace.ts";

/** One owner's word on how a conflict should end. */
export interface Proposal {
  agent_id: string;
  resolution: string;
  rationale: string;
}

/**
 * A conflict between two intents, of which the smaller id is the source; or one in the source's code, with accepted
 * work or, if there is no target, with the landing branch.
 */
export interface IntentConflict extends Conflict {
  source_intent_id: string;
  target_intent_id: string | null;
  /** A resolution that waits for the other owner. */
  proposal?: Proposal;
  /** What was agreed, once it is resolved. */
  resolution?: string;
}

/** A conflict as the ledger holds it. */
export interface StoredConflict extends IntentConflict {
  identity: string;
}

/** One sighting of a conflict. */
export interface Detection extends Omit<Finding, "kind"> {
  id: string;
  conflict_id: string;
  previously_settled: boolean;
  detected_at: string;
}

/** Every conflict between intents. */
export const conflicts = new Records<StoredConflict>("conflicts", "conflict", "cfl");

/** Every sighting of one. */
export const detections = new Records<Detection>("detections", "detection", "dtn");

/** A conflict as callers see it. */
export function presented({ identity: _, ...conflict }: StoredConflict): IntentConflict {
  return conflict;
}

/** Whether a conflict still waits for an answer. */
export function isOpen({ status }: Conflict): boolean {
  return status === "OPEN" || status === "COORDINATING";
}

/** Gets a stored conflict, with a word on why a preview's id is not one. */
export function getConflict({ db }: Transaction, given: string): StoredConflict {
  if (!given.startsWith("eph_")) return conflicts.get(db, given);
  throw new FmgError(
    "NOT_FOUND",
    `"${given}" came from a preview and was not stored. Publish the intent for a cfl_ id.`,
  );
}

/** An intent's open conflicts, newest first. */
export function openConflictsOf({ db }: Transaction, intentId: string): StoredConflict[] {
  // The "+" keeps SQLite from reading every open conflict by that column's index.
  return conflicts.select(db, "WHERE (source = ?1 OR target = ?1) AND +open ORDER BY seq DESC", intentId);
}

/** The short form of an intent's open conflicts that many replies carry. */
export function summariseOpenConflicts(
  tx: Transaction,
  intentId: string,
): { count: number; ids: string[]; as_of_event: number } {
  const ids = openConflictsOf(tx, intentId).map(({ id }) => id);
  return { count: ids.length, ids, as_of_event: latestSeq(tx.db) };
}

/** Whether the scan proved it in code, so that no agreement can settle it. */
export function isAboutCode({ evidence }: Conflict): boolean {
  return "should_change" in evidence;
}

/** Whether an open conflict holds back one of its intents. What is only seen in another's unaccepted work does not. */
export function blocks(tx: Transaction, conflict: Conflict, intentId: string | null): boolean {
  const isSource = conflict.source_intent_id === intentId;
  if (conflict.severity !== "HIGH" || isAboutCode(conflict)) return conflict.severity === "HIGH" && isSource;
  if (!conflict.evidence[`${isSource ? "target" : "source"}_operation_observed`]) return true;
  return statusesThrough("COMMITTED", "ACCEPTED").includes(
    intents.get(tx.db, (isSource ? conflict.target_intent_id : conflict.source_intent_id)!).status,
  );
}

/** The id of the intent on the other side of a conflict; with the landing branch, the same one. */
export function otherSide(conflict: IntentConflict, intentId: string): string {
  return conflict.source_intent_id === intentId ? conflict.target_intent_id ?? intentId : conflict.source_intent_id;
}

/** The stored conflict that a finding between two intents is a sighting of. */
export function findConflict(tx: Transaction, ids: [string, string], identity: string): StoredConflict | undefined {
  return conflicts.select(tx.db, "WHERE source = ? AND target = ? AND identity = ?", ...ids.toSorted(), identity)[0];
}

/**
 * Whether a finding asks something new of a conflict's owners. What they settled stays settled, but nobody agreed to a
 * conflict that merely lapsed, nor to a HIGH when they resolved something less.
 */
export function isNews(finding: Finding, known: StoredConflict | undefined): boolean {
  return !known || known.status === "DISMISSED" || finding.severity === "HIGH" && known.severity !== "HIGH";
}

/** Whether a finding weighs differently than it did: in severity, or in how much of it was only observed. */
export function hasChanged(finding: Finding, known: StoredConflict): boolean {
  return finding.severity !== known.severity ||
    finding.evidence.detected_before_code !== known.evidence.detected_before_code;
}

/** The id of a conflict between intents. It follows from what the conflict is about, so every clone gives the same. */
export function conflictIdOf(
  about: Pick<StoredConflict, "source_intent_id" | "target_intent_id" | "identity">,
): string {
  return `cfl_${sha256(`${about.source_intent_id} ${about.target_intent_id} ${about.identity}`).slice(0, 32)}`;
}

/** Stores a sighting of what `intent` was found to have with another intent. */
export function recordFinding(tx: Transaction, intent: Intent, otherId: string, found: IntentFinding): StoredConflict {
  const finding = intent.id < otherId ? found : { ...found, evidence: swapSides(found.evidence) };
  const [source_intent_id, target_intent_id] = [intent.id, otherId].sort() as [string, string];
  const known = findConflict(tx, [intent.id, otherId], finding.identity);
  const id = known?.id ?? conflictIdOf({ source_intent_id, target_intent_id, identity: finding.identity });
  const fresh = { id, ...finding, source_intent_id, target_intent_id, detected_at: tx.now };
  let conflict: StoredConflict;
  if (!known) conflict = conflicts.insert(tx.db, { ...fresh, status: "OPEN" });
  else if (isNews(finding, known)) conflict = conflicts.update(tx.db, { ...fresh, status: "OPEN" });
  else if (!isOpen(known)) conflict = { ...known, previously_settled: true };
  else if (!hasChanged(finding, known)) conflict = known;
  else conflict = conflicts.update(tx.db, { ...fresh, status: known.status });

  recordSighting(tx, intent, conflict, finding, known !== undefined);
  return conflict;
}

/** Logs that a conflict was seen, for the first time or `again`. */
export function recordSighting(
  tx: Transaction,
  intent: Intent,
  conflict: StoredConflict,
  finding: Finding,
  again: boolean,
): void {
  const { severity, score, scope, explanation, suggestion, evidence } = finding;
  const detection = detections.insert(tx.db, {
    id: newId("dtn"),
    conflict_id: conflict.id,
    severity,
    score,
    scope,
    explanation,
    suggestion,
    evidence,
    previously_settled: !isOpen(conflict),
    detected_at: tx.now,
  });
  const type = again ? "conflict.redetected" : "conflict.detected";
  record(tx, type, conflict.id, intent.agent_id, { conflict: presented(conflict), detection });
}

/** Closes a conflict whose cause has gone from `intent`. */
export function dismissConflict(tx: Transaction, conflict: StoredConflict, intent: Intent, reason: string): void {
  conflicts.update(tx.db, { ...conflict, status: "DISMISSED", proposal: undefined });
  record(tx, "conflict.dismissed", conflict.id, intent.agent_id, { reason, intent_id: intent.id });
  const other = intents.get(tx.db, otherSide(conflict, intent.id));
  if (!blocks(tx, conflict, other.id) || other.agent_id === intent.agent_id || other.status === "COMMITTED") return;
  const text = `Conflict ${shortId(conflict.id)} is closed and no longer blocks ${shortId(other.id)}: ${reason}`;
  post(tx, { from: intent.agent_id, to: other.agent_id, text, conflictId: conflict.id });
}

function swapSides(evidence: Finding["evidence"]): Finding["evidence"] {
  const swap = (field: string) => field.replace(/^(source|target)/, (side) => side === "source" ? "target" : "source");
  return {
    ...Object.fromEntries(Object.entries(evidence).map(([field, value]) => [swap(field), value])),
    rule: evidence.rule,
  };
}
