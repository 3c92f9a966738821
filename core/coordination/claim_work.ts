import type { IntentFinding } from "../conflicts/intent_rules/overlap.ts";
import { overlappingClaim } from "../conflicts/intent_rules/overlapping_claim.ts";

import { formatScope, type Scope } from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { FmgError } from "../fmg_error.ts";
import { newId, shortId } from "../ledger/ids.ts";
import { actingAgent } from "./acting_agent.ts";
import { type Claim, claims, claimsOf, giveUpClaims, liveClaimsOf } from "./claims.ts";
import { dismissConflict, type IntentConflict, openConflictsOf, otherSide } from "./conflicts.ts";

import { storeFindings, weigh } from "./detection.ts";
import { findByScope, indexScopes, liveIntents } from "./intent_index.ts";
import {
  getOwnedIntent,
  type Intent,
  intents,
  ownerOf,
  requireStatus,
  statusesThrough,
  transition,
} from "./intents.ts";
import { displayName } from "./origin.ts";
import { readScopes } from "./read_scopes.ts";
import { record, secondsFromNow, type Transaction } from "./workspace.ts";

interface ClaimTarget {
  agent_id: string;
  intent_id: string;
  scopes?: (string | Scope)[];
}

/** Leases scopes to an intent, or renews its leases. Overlap with another's claim only warns. */
export function claimWork(
  tx: Transaction,
  input: Required<ClaimTarget> & { reason?: string; lease_seconds?: number },
): { claims: Claim[]; warnings: IntentConflict[]; advisory_only: true } {
  const agent = actingAgent(tx, input.agent_id), intent = getOwnedIntent(tx, input.intent_id, agent, "claim for");
  requireStatus(intent, statusesThrough("IN_PROGRESS"), "claim for");
  const scopes = readScopes(tx, input.scopes);
  const warnings = meetClaims(tx, intent, scopes).flatMap(({ other, findings }) =>
    storeFindings(tx, intent, other, findings)
  );

  const seconds = input.lease_seconds ?? tx.workspace.config.get("coordination.lease_seconds");
  const renewable = new Map(
    claimsOf(tx, intent.id).filter(({ status }) => status !== "RELEASED").map((
      held,
    ) => [formsOf(held.scope).full, held]),
  );
  const taken = scopes.map((scope) => {
    const held = renewable.get(formsOf(scope).full);
    const claim: Claim = {
      id: held?.id ?? newId("clm"),
      agent_id: agent.id,
      intent_id: intent.id,
      scope,
      status: "ACTIVE",
      reason: input.reason ?? held?.reason ?? null,
      lease_expires_at: secondsFromNow(tx, seconds),
      created_at: held?.created_at ?? tx.now,
    };
    record(tx, "claim.created", claim.id, agent.id, claim);
    return held ? claims.update(tx.db, claim) : claims.insert(tx.db, claim);
  });
  indexScopes(tx.db, intent.id, scopes);
  if (intent.status === "INTENT") transition(tx, intent, "CLAIMED");
  return { claims: taken, warnings, advisory_only: true };
}

/** What an intent's claims on `scopes` have to do with the claims of other live work. Nothing is stored. */
export function meetClaims(
  tx: Transaction,
  intent: Intent,
  scopes: Scope[],
): { other: Intent; findings: IntentFinding[] }[] {
  return liveIntents(tx.db, findByScope(tx.db, scopes, "live")).filter(({ id }) => id !== intent.id)
    .map((other) => ({ other, findings: weigh(tx, intent.id, other.id, claimFindings(tx, intent, scopes, other)) }));
}

/** Gives up some of an intent's claims, or all of them. */
export function releaseWork(tx: Transaction, input: ClaimTarget): { claims: Claim[] } {
  const intent = getOwnedIntent(tx, input.intent_id, actingAgent(tx, input.agent_id), "release the claims of");
  const scopes = input.scopes && readScopes(tx, input.scopes);
  const isNamed = (claim: Claim, scope: Scope) => formsOf(claim.scope).full === formsOf(scope).full;
  const ever = claimsOf(tx, intent.id), unheld = scopes?.find((scope) => !ever.some((claim) => isNamed(claim, scope)));
  if (unheld) throw new FmgError("NOT_FOUND", `${shortId(intent.id)} has no claim on "${formatScope(unheld)}".`);
  const released = giveUpClaims(tx, intent.id, (claim) => scopes?.some((scope) => isNamed(claim, scope)) ?? true);
  dismissLapsedClaimConflicts(tx, intent);
  return { claims: released };
}

/** Closes the conflicts between claims that an intent no longer holds. */
export function dismissLapsedClaimConflicts(tx: Transaction, intent: Intent): void {
  const held = liveClaimsOf(tx, intent.id).map(({ scope }) => scope);
  for (const conflict of openConflictsOf(tx, intent.id).filter(({ kind }) => kind === "overlapping_claim")) {
    const standing = claimFindings(tx, intent, held, intents.get(tx.db, otherSide(conflict, intent.id)));
    if (standing.some(({ identity }) => identity === conflict.identity)) continue;
    dismissConflict(tx, conflict, intent, "the claim was released");
  }
}

function claimFindings(tx: Transaction, intent: Intent, scopes: Scope[], other: Intent) {
  const mine = displayName(ownerOf(tx, intent)),
    theirs = displayName(ownerOf(tx, other)),
    live = liveClaimsOf(tx, other.id);
  tx.workspace.meter?.compare(scopes, live.map(({ scope }) => scope));
  return live.flatMap((held) =>
    scopes.flatMap((scope) =>
      overlappingClaim({ agentName: mine, scope }, { agentName: theirs, scope: held.scope }) ?? []
    )
  );
}
