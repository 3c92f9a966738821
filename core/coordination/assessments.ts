import { FmgError } from "../fmg_error.ts";
import { newId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import { actingAgent } from "./acting_agent.ts";
import { getOwnedIntent, intents } from "./intents.ts";
import { record, type Transaction } from "./workspace.ts";

/** What an agent can conclude about related work. */
export const VERDICTS = ["conflicts", "compatible", "duplicate", "depends_on"] as const;

/** What it can do about it. */
export const ACTIONS = ["proceeding", "rescoping", "waiting", "abandoning"] as const;

/** An agent's judgement of how another intent bears on its own. It changes no status and gates nothing. */
export interface Assessment {
  id: string;
  agent_id: string;
  intent_id: string;
  related_intent_id: string;
  verdict: typeof VERDICTS[number];
  rationale: string;
  action: typeof ACTIONS[number];
  created_at: string;
}

/** Every assessment. */
export const assessments = new Records<Assessment>("assessments", "assessment", "asm");

/** Appends an assessment. */
export function recordAssessment(tx: Transaction, input: Omit<Assessment, "id" | "created_at">): Assessment {
  const agent = actingAgent(tx, input.agent_id), intent = getOwnedIntent(tx, input.intent_id, agent, "assess for");
  const related = intents.get(tx.db, input.related_intent_id);
  if (related.id === intent.id) throw new FmgError("INVALID_INPUT", "Cannot assess an intent against itself.");
  const assessment = assessments.insert(tx.db, {
    id: newId("asm"),
    ...input,
    agent_id: agent.id,
    intent_id: intent.id,
    related_intent_id: related.id,
    created_at: tx.now,
  });
  record(tx, "intent.assessed", intent.id, agent.id, assessment);
  return assessment;
}
