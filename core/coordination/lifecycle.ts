import { FmgError } from "../fmg_error.ts";
import { requireCommit } from "../git/commits.ts";
import { proveIntegration } from "../git/integration.ts";
import { requireRepository } from "../git/repository.ts";
import { shortId } from "../ledger/ids.ts";
import { withdrawDecisions } from "../memory/decisions.ts";
import { actingAgent } from "./acting_agent.ts";
import { getAgent, isStale } from "./agents.ts";
import { latestChangeset } from "./changesets.ts";
import { claimsOf, liveClaimsOf, releaseClaims } from "./claims.ts";
import { dismissConflict, openConflictsOf, otherSide, summariseOpenConflicts } from "./conflicts.ts";
import { detectConflicts } from "./detection.ts";
import { observedScopes } from "./effective_scopes.ts";
import { retireIntent } from "./intent_index.ts";
import {
  getOwnedIntent,
  type Intent,
  intents,
  LIVE_STATUSES,
  ownerOf,
  requireStatus,
  statusesThrough,
  transition,
} from "./intents.ts";
import { post } from "./messages.ts";
import { withdrawAcceptance } from "./withdraw.ts";
import { record, transact, type Transaction, type Workspace } from "./workspace.ts";

interface WorkInput {
  agent_id: string;
  intent_id: string;
}

/** Marks claimed work as under way. */
export function startWork(tx: Transaction, input: WorkInput) {
  const intent = getOwnedIntent(tx, input.intent_id, actingAgent(tx, input.agent_id), "start");
  requireStatus(intent, ["CLAIMED"], "start");
  return { ...transition(tx, intent, "IN_PROGRESS"), open_conflicts: summariseOpenConflicts(tx, intent.id) };
}

/** Hands stranded work to another agent. Its owner must be both silent and out of leases. */
export function adoptWork(tx: Transaction, input: WorkInput & { reason: string }): Intent {
  const agent = actingAgent(tx, input.agent_id), intent = intents.get(tx.db, input.intent_id);
  const owner = ownerOf(tx, intent), [lease] = liveClaimsOf(tx, intent.id);
  requireStatus(intent, statusesThrough("PROVISIONAL"), "adopt");
  const refusal = (code: "INVALID_INPUT" | "FORBIDDEN", why: string) =>
    new FmgError(code, `Cannot adopt ${shortId(intent.id)}: ${why}.`);
  if (owner.id === agent.id) throw refusal("INVALID_INPUT", "it is yours already");
  if (lease) throw refusal("FORBIDDEN", `${owner.name} holds a claim for it until ${lease.lease_expires_at}`);
  if (!isStale(tx, owner)) throw refusal("FORBIDDEN", `${owner.name} was active at ${owner.last_seen_at}. Ask first`);

  releaseClaims(tx, intent.id);
  const adopted = intents.update(tx.db, { ...intent, agent_id: agent.id, updated_at: tx.now });
  const change = { previous_agent_id: owner.id, adopted_by_agent_id: agent.id, reason: input.reason };
  record(tx, "intent.adopted", intent.id, agent.id, change);
  post(tx, { from: agent.id, to: owner.id, text: `Your intent ${shortId(intent.id)} was adopted: ${input.reason}` });
  detectConflicts(tx, adopted);
  return adopted;
}

/** Gives work up for good. With `landed_ref` it first proves that the code reached that ref some other way. */
export async function discardWork(
  workspace: Workspace,
  input: WorkInput & { reason: string; landed_ref?: string },
): Promise<Intent> {
  const landed = input.landed_ref === undefined ? undefined : await proveLanded(workspace, input, input.landed_ref);
  return transact(workspace, (tx) => {
    const intent = getOwnedIntent(tx, input.intent_id, actingAgent(tx, input.agent_id), "discard");
    requireStatus(intent, LIVE_STATUSES, "discard");
    if (landed && landed.changeset_id !== latestChangeset(tx, intent.id)?.id) {
      throw new FmgError("STATE_RACE", `Cannot discard ${shortId(intent.id)}: it was revised meanwhile. Try again.`);
    }
    const discarded = intents.update(tx.db, { ...intent, status: "DISCARDED", updated_at: tx.now });
    const change = { from: intent.status, to: "DISCARDED", reason: input.reason, landed };
    closeWork(tx, discarded, "the work was discarded");
    record(tx, "work.discarded", intent.id, intent.agent_id, change);
    withdrawAcceptance(tx, intent, "discarded");
    if (!landed) withdrawDecisions(tx, intent.id);
    return discarded;
  });
}

/**
 * Ends finished work's part in coordination. Landed work keeps its conflicts with live work, whose owners have yet to
 * take the change in.
 */
export function closeWork(tx: Transaction, intent: Intent, reason: string): void {
  releaseClaims(tx, intent.id);
  const claimed = claimsOf(tx, intent.id).map(({ scope }) => scope);
  retireIntent(tx.db, intent, [...claimed, ...observedScopes(tx, intent)]);
  for (const conflict of openConflictsOf(tx, intent.id)) {
    const other = intents.get(tx.db, otherSide(conflict, intent.id));
    if (intent.status === "DISCARDED" || other.status === "COMMITTED") dismissConflict(tx, conflict, intent, reason);
    else if (conflict.kind === "overlapping_claim") dismissConflict(tx, conflict, intent, "the claim was released");
  }
}

async function proveLanded(workspace: Workspace, input: WorkInput, ref: string) {
  const repository = requireRepository(workspace.cwd, "confirm a landing");
  const changeset = transact(
    workspace,
    (tx) => latestChangeset(tx, getOwnedIntent(tx, input.intent_id, getAgent(tx, input.agent_id), "discard").id),
  );
  const commit = await requireCommit(repository, ref);
  if (!changeset) return { commit };
  const { dirty, candidate } = changeset.provenance.git, id = shortId(changeset.id);
  if (dirty || !candidate) {
    throw new FmgError("STALE_CHANGESET", `Cannot confirm that ${id} landed: it was published with uncommitted work.`);
  }
  const integration = await proveIntegration(repository, candidate, commit);
  if (!integration) {
    throw new FmgError("TARGET_DIVERGED", `Cannot confirm that ${id} landed: "${ref}" lacks its change.`);
  }
  return { commit, changeset_id: changeset.id, integration };
}
