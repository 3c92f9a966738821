import { agents } from "../coordination/agents.ts";
import { claims } from "../coordination/claims.ts";
import { isTaken } from "../coordination/take_turn.ts";
import { secondsFromNow, type Transaction } from "../coordination/workspace.ts";
import { openFeatures, runnerLock } from "../pipeline/features.ts";
import { breakersIn } from "../workers/breaker.ts";

/** A digest of what changes with no write: leases end, agents go stale, breakers cool, and runners start or die. */
export function readPassingState(tx: Transaction): string {
  const { db, now, workspace } = tx, { config } = workspace;
  const staleBefore = config.isValid ? secondsFromNow(tx, -config.get("coordination.stale_after_seconds")) : "";
  return JSON.stringify([
    claims.count(db, "WHERE held_until > ?", now),
    agents.count(db, "WHERE body ->> 'last_seen_at' > ?", staleBefore),
    breakersIn(tx).map(({ state }) => state),
    ["landing", ...openFeatures(tx).map(runnerLock)].map((lock) => isTaken(workspace, lock)),
  ]);
}
