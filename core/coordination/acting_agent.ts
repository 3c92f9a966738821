import { type Agent, agents, getAgent, isStale } from "./agents.ts";
import { detectConflicts } from "./detection.ts";
import { intents, isLive } from "./intents.ts";
import { requireLocal } from "./origin.ts";
import type { Transaction } from "./workspace.ts";

/** Gets the agent that a write is made by, and notes that it is alive. */
export function actingAgent(tx: Transaction, given: string): Agent {
  const before = getAgent(tx, given);
  requireLocal(before, "act as");
  const agent = agents.update(tx.db, { ...before, last_seen_at: tx.now });
  tx.workspace.actor = agent.id;
  if (isStale(tx, before)) welcomeBack(tx, agent);
  return agent;
}

/** Stores the advisory findings against an agent's work, which were left out while it was stale. */
export function welcomeBack(tx: Transaction, agent: Agent): void {
  for (const intent of intents.select(tx.db, "WHERE agent_id = ?", agent.id)) {
    if (isLive(intent)) detectConflicts(tx, intent);
  }
}
