import { FmgError } from "../fmg_error.ts";
import { shortId } from "../ledger/ids.ts";
import { getAgent } from "./agents.ts";
import { intents, ownerOf, statusesThrough } from "./intents.ts";
import type { Transaction } from "./workspace.ts";

const MOST_NAMED = 5;

/** Fills in what a person left out: the agent is the one in this worktree, and the intent its only unfinished one. */
export function workAtHand(tx: Transaction, given: { agent_id?: string; intent_id?: string }) {
  const { agent_id, intent_id } = given, here = tx.workspace.repository?.root ?? null;
  if (agent_id !== undefined && intent_id !== undefined) return { agent_id, intent_id };
  if (intent_id !== undefined) {
    const owner = ownerOf(tx, intents.get(tx.db, intent_id));
    if (here && owner.worktree === here) return { agent_id: owner.id, intent_id };
    throw new FmgError("INVALID_INPUT", `Cannot act on "${intent_id}" from another worktree without --agent.`);
  }
  const agent = agent_id === undefined ? null : getAgent(tx, agent_id);
  const found = intents.select(
    tx.db,
    `WHERE agent_id IN (SELECT id FROM agents WHERE iif(?1 NOTNULL, id = ?1, body ->> 'worktree' = ?2))
       AND +status IN (SELECT value FROM json_each(?3)) ORDER BY seq DESC`,
    ...[agent?.id ?? null, here, JSON.stringify(statusesThrough("ACCEPTED"))],
  );
  // Accepted work can be revised, but is not what is meant while there is other work.
  const unaccepted = found.filter(({ status }) => status !== "ACCEPTED"),
    [only, other] = unaccepted.length > 0 ? unaccepted : found;
  if (only && !other) return { agent_id: only.agent_id, intent_id: only.id };
  const whose = agent?.name ?? "this worktree";
  if (!only) {
    throw new FmgError("NOT_FOUND", `Cannot go on: ${whose} has no unfinished intent. Run "fmg work begin" first.`);
  }
  const choices = found.slice(0, MOST_NAMED).map(({ id, summary }) => `${shortId(id)} ("${summary.slice(0, 60)}")`);
  throw new FmgError(
    "INVALID_INPUT",
    `Cannot go on: ${whose} has several intents. Name one of ${choices.join(", ")}.`,
  );
}
