import type { Database, SqlValue } from "../../wasm/sqlite/database.ts";
import type { Scope } from "../conflicts/scope.ts";
import { record, type Transaction } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { newId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";

/** Where a decision stands. "withdrawn" is for one whose work was given up, or whose comment is gone. */
export const DECISION_STATUSES = ["accepted", "proposed", "superseded", "deprecated", "rejected", "withdrawn"] as const;

/** One of {@link DECISION_STATUSES}. */
export type DecisionStatus = typeof DECISION_STATUSES[number];

/** A choice and its reasons. */
export interface Decision {
  id: string;
  title: string;
  rationale: string;
  alternatives: string[];
  /** The situation that called for it. */
  context?: string;
  /** The other sections of its ADR file, as Markdown. */
  details?: string;
  status: DecisionStatus;
  superseded_by: string | null;
  tags: string[];
  /** What it is about. Work on any of these is told of it. */
  scopes: Scope[];
  source: "added" | "changeset" | "conflict" | "file" | "comment";
  /** Its ADR file, from the top of the checkout. */
  file?: string;
  /** The ChangeSet or conflict that it was made about. */
  subject_id: string | null;
  agent_id: string | null;
  created_at: string;
}

/** A new decision, of which only the title and the source must be given. */
export type DecisionDraft = Pick<Decision, "title" | "source"> & Partial<Decision>;

/** Every decision. */
export const decisions = new Records<Decision>("decisions", "decision", "dec");

/** Each revision of a ChangeSet states its decisions again. Only the last statement is shown. */
const IS_LAST_STATEMENT = `NOT (body ->> 'source' = 'changeset' AND EXISTS (
  SELECT 1 FROM decisions later WHERE later.title = decisions.title AND later.seq > decisions.seq
    AND later.body ->> 'source' = 'changeset' AND later.body ->> 'rationale' = decisions.body ->> 'rationale'
    AND (later.body ->> 'status' != 'withdrawn' OR decisions.body ->> 'status' = 'withdrawn')))`;

/** The decisions that meet a SQL `condition`, which may end in ORDER BY or LIMIT, without restatements. */
export function decisionsWhere(db: Database, condition: string, ...values: SqlValue[]): Decision[] {
  return decisions.select(db, `WHERE ${IS_LAST_STATEMENT} AND ${condition}`, ...values);
}

/** Whether work should still heed a decision. */
export function stands({ status }: Pick<Decision, "status">): boolean {
  return status === "accepted" || status === "proposed";
}

/** Finds a decision by its id or the start of it. */
export function getDecision({ db }: Transaction, given: string): Decision {
  const decision = decisions.find(db, given);
  if (decision) return decision;
  throw new FmgError("NOT_FOUND", `There is no decision "${given}". "fmg decisions list" shows their ids.`);
}

/** Stores a decision. The caller logs the event that it is part of. */
export function recordDecision(tx: Transaction, draft: DecisionDraft): Decision {
  const { id = newId("dec"), title, rationale = "", alternatives = [], status = "accepted", ...rest } = draft;
  const { superseded_by = null, tags = [], scopes = [], subject_id = null, agent_id = null } = draft;
  return decisions.insert(tx.db, {
    id,
    title,
    rationale,
    alternatives,
    status,
    ...rest,
    superseded_by,
    tags,
    scopes,
    subject_id,
    agent_id,
    created_at: draft.created_at ?? tx.now,
  });
}

/** Stores a decision that is an event of its own. */
export function announceDecision(tx: Transaction, draft: DecisionDraft): Decision {
  const decision = recordDecision(tx, draft), { id, title, source, file, agent_id } = decision;
  record(tx, "decision.recorded", id, agent_id, { summary: title, source, file });
  return decision;
}

/** Changes some of a decision's fields and logs that, unless they hold those values already. */
export function changeDecision(tx: Transaction, before: Decision, change: Partial<Decision>): Decision {
  const fields = (Object.keys(change) as (keyof Decision)[])
    .filter((field) => JSON.stringify(change[field]) !== JSON.stringify(before[field]));
  if (fields.length === 0) return before;
  const after = decisions.update(tx.db, { ...before, ...change }), { title, status, superseded_by } = after;
  const type = fields.includes("status") ? `decision.${status}` : "decision.changed";
  record(tx, type, after.id, null, { summary: title, fields, status, superseded_by });
  return after;
}

/** The decisions that an intent's ChangeSets stated, or brought in their comments. */
export function decisionsOfWork({ db }: Transaction, intentId: string): Decision[] {
  return decisions.select(db, "WHERE subject_id IN (SELECT id FROM changesets WHERE intent_id = ?)", intentId);
}

/** What was decided in work that is given up binds nobody. */
export function withdrawDecisions(tx: Transaction, intentId: string): void {
  for (const decision of decisionsOfWork(tx, intentId).filter(stands)) {
    changeDecision(tx, decision, { status: "withdrawn" });
  }
}
