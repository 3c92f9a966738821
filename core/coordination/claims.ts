import type { Scope } from "../conflicts/scope.ts";
import { Records } from "../ledger/records.ts";
import { type Agent, isStale } from "./agents.ts";
import { type Intent, statusesThrough } from "./intents.ts";
import { record, type Transaction } from "./workspace.ts";

/** An advisory lease on a scope. */
export interface Claim {
  id: string;
  agent_id: string;
  intent_id: string;
  scope: Scope;
  status: "ACTIVE" | "RELEASED" | "EXPIRED";
  reason: string | null;
  lease_expires_at: string;
  created_at: string;
}

/** Every claim, stored as ACTIVE or RELEASED. Expiry is worked out on reading. */
export const claims = new Records<Claim>("claims", "claim", "clm");

/** A stored claim as it stands now. */
export function withExpiry(tx: Transaction, claim: Claim): Claim {
  return claim.status === "ACTIVE" && claim.lease_expires_at <= tx.now ? { ...claim, status: "EXPIRED" } : claim;
}

/** All of an intent's claims, past ones too, oldest first. */
export function claimsOf(tx: Transaction, intentId: string): Claim[] {
  return claims.select(tx.db, "WHERE intent_id = ? ORDER BY seq", intentId).map((claim) => withExpiry(tx, claim));
}

/** The claims of an intent whose leases are running. */
export function liveClaimsOf(tx: Transaction, intentId: string): Claim[] {
  return claimsOf(tx, intentId).filter(({ status }) => status === "ACTIVE");
}

/** Releases those of an intent's claims, expired ones too, that `which` picks. */
export function releaseClaims(
  tx: Transaction,
  intentId: string,
  which: (claim: Claim) => boolean = () => true,
): Claim[] {
  return claimsOf(tx, intentId).filter((claim) => claim.status !== "RELEASED" && which(claim))
    .map((claim) => claims.update(tx.db, { ...claim, status: "RELEASED" }));
}

/** Releases claims at their owner's word, which unlike the end of the work has no event of its own. */
export function giveUpClaims(tx: Transaction, intentId: string, which?: (claim: Claim) => boolean): Claim[] {
  const released = releaseClaims(tx, intentId, which);
  for (const claim of released) record(tx, "claim.released", claim.id, claim.agent_id, claim);
  return released;
}

/** Whether nobody is at this work any more: it is unfinished, its owner is stale and no lease on it is running. */
export function isStranded(tx: Transaction, intent: Intent, owner: Agent): boolean {
  return statusesThrough("PROVISIONAL").includes(intent.status) && isStale(tx, owner) &&
    liveClaimsOf(tx, intent.id).length === 0;
}
