import { actingAgent } from "./acting_agent.ts";
import { getAgent } from "./agents.ts";
import { changesets } from "./changesets.ts";
import { conflicts, getConflict } from "./conflicts.ts";
import { type Message, post } from "./messages.ts";
import { castVote, isShared } from "./sync/votes.ts";
import { record, type Transaction } from "./workspace.ts";

/** Sends one agent's words to another. Naming an open conflict marks it as being coordinated. */
export function sendMessage(
  tx: Transaction,
  input: { from_agent_id: string; to_agent_id: string; message: string; conflict_id?: string; changeset_id?: string },
): Message {
  const conflict = input.conflict_id === undefined ? undefined : getConflict(tx, input.conflict_id);
  if (conflict?.status === "OPEN") {
    if (isShared(tx, conflict)) castVote(tx, conflict, { stance: "talk" });
    else conflicts.update(tx.db, { ...conflict, status: "COORDINATING" });
  }
  const message = post(tx, {
    from: actingAgent(tx, input.from_agent_id).id,
    to: getAgent(tx, input.to_agent_id).id,
    text: input.message,
    conflictId: conflict?.id,
    changesetId: input.changeset_id && changesets.get(tx.db, input.changeset_id).id,
    ownWords: true,
  });
  record(tx, "coordination.sent", message.id, message.from_agent_id, message);
  return message;
}
