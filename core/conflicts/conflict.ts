import type { Scope } from "./scope.ts";

/** HIGH is proved and blocks acceptance; a guess is MEDIUM at most. */
export type Severity = "HIGH" | "MEDIUM" | "LOW";

/** What a rule says about two pieces of work. */
export interface Finding {
  kind: string;
  severity: Severity;
  score: number;
  scope: Scope | null;
  explanation: string;
  suggestion: string;
  evidence: { rule: string; [detail: string]: unknown };
}

/** OPEN and COORDINATING count as open; the others are settled. */
export type ConflictStatus = "OPEN" | "COORDINATING" | "RESOLVED" | "OVERRIDDEN" | "DISMISSED";

/** A finding as callers see it. One that is not stored has an `eph_` id. */
export interface Conflict extends Finding {
  id: string;
  source_intent_id: string | null;
  target_intent_id: string | null;
  status: ConflictStatus;
  detected_at: string;
  previously_settled?: true;
}
