import { newId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import type { Transaction } from "./workspace.ts";

/** A choice and its reasons, made in a ChangeSet, in resolving a conflict or in overriding one. */
export interface Decision {
  id: string;
  title: string;
  rationale: string;
  alternatives: string[];
  /** The ChangeSet or conflict that it was made about. */
  subject_id: string;
  agent_id: string | null;
  created_at: string;
}

/** Every decision. */
export const decisions = new Records<Decision>("decisions", "decision", "dec");

/** Stores a decision. */
export function recordDecision(tx: Transaction, decision: Omit<Decision, "id" | "created_at">): Decision {
  return decisions.insert(tx.db, { id: newId("dec"), ...decision, created_at: tx.now });
}
