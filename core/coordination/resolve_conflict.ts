import { FmgError } from "../fmg_error.ts";
import { shortId } from "../ledger/ids.ts";
import { recordDecision } from "../memory/decisions.ts";
import { actingAgent } from "./acting_agent.ts";
import { type Agent, isStale } from "./agents.ts";
import {
  conflicts,
  getConflict,
  type IntentConflict,
  isAboutCode,
  presented,
  type StoredConflict,
} from "./conflicts.ts";
import { intents, ownerOf, requireStatus } from "./intents.ts";
import { post } from "./messages.ts";
import { displayName } from "./origin.ts";
import { agree, proposalNotice } from "./sync/votes.ts";
import { record, type Transaction } from "./workspace.ts";

interface Resolution {
  resolution: string;
  rationale: string;
}

/**
 * Settles a conflict. The operator's word is enough, and so is one owner's below HIGH. For a HIGH an agent only
 * proposes, until the other owner agrees or is stale.
 */
export function resolveConflict(
  tx: Transaction,
  input: Resolution & { conflict_id: string; agent_id?: string },
): IntentConflict & { awaiting_agent_id?: string; next?: string } {
  const agent = input.agent_id === undefined ? undefined : actingAgent(tx, input.agent_id);
  const conflict = getConflict(tx, input.conflict_id);
  requireStatus(conflict, ["OPEN", "COORDINATING"], "resolve");
  if (isAboutCode(conflict)) {
    throw new FmgError(
      "FORBIDDEN",
      `Cannot resolve ${shortId(conflict.id)}: it is in the code, so no agreement ends it. ${conflict.suggestion} ` +
        `Only the operator can override it, with "fmg conflicts override ${shortId(conflict.id)} --reason TEXT".`,
    );
  }
  const owners = [conflict.source_intent_id, conflict.target_intent_id!].map((id) =>
    ownerOf(tx, intents.get(tx.db, id))
  );
  const others = owners.filter(({ id }, index) => id !== agent?.id && id !== owners[index + 1]?.id);

  const isAgent = tx.workspace.caller === "agent";
  if (isAgent && !owners.some(({ id }) => id === agent?.id)) {
    const names = owners.map(displayName).join(" and ");
    throw new FmgError("FORBIDDEN", `Cannot resolve ${shortId(conflict.id)}: only ${names}, or the operator, may.`);
  }
  if (owners.some(({ origin }) => origin)) return agree(tx, conflict, agent, input);
  const [other] = others, needsOther = isAgent && other && conflict.severity === "HIGH" && !isStale(tx, other);
  if (needsOther && conflict.proposal?.agent_id !== other.id) return propose(tx, conflict, agent!, other, input);

  const { resolution, rationale } = input, { proposal } = conflict, agent_id = agent?.id ?? null;
  const alternatives = proposal && proposal.resolution !== resolution ? [proposal.resolution] : [];
  const decision = recordDecision(tx, {
    title: resolution,
    rationale,
    alternatives,
    source: "conflict",
    scopes: conflict.scope ? [conflict.scope] : [],
    subject_id: conflict.id,
    agent_id,
  });
  record(tx, "conflict.resolved", conflict.id, agent_id, { resolution, rationale, decision_id: decision.id });
  for (const other of others) {
    const text = `Conflict ${shortId(conflict.id)} is resolved: ${resolution}`;
    post(tx, { from: agent_id, to: other.id, text, conflictId: conflict.id });
  }
  return presented(conflicts.update(tx.db, { ...conflict, status: "RESOLVED", proposal: undefined, resolution }));
}

function propose(tx: Transaction, conflict: StoredConflict, agent: Agent, other: Agent, words: Resolution) {
  const proposal = { agent_id: agent.id, resolution: words.resolution, rationale: words.rationale };
  // Asking again in the same words is not news to the other owner.
  if (JSON.stringify(conflict.proposal) !== JSON.stringify(proposal)) {
    record(tx, "conflict.resolution_proposed", conflict.id, agent.id, proposal);
    post(tx, { from: agent.id, to: other.id, text: proposalNotice(conflict.id, proposal), conflictId: conflict.id });
  }
  return {
    ...presented(conflicts.update(tx.db, { ...conflict, status: "COORDINATING", proposal })),
    awaiting_agent_id: other.id,
    next: `Not resolved yet: a HIGH conflict takes both owners, and ${other.name} has been asked to agree.`,
  };
}
