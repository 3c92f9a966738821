import { type Agent, agents, isStale } from "../coordination/agents.ts";
import { isStranded, liveClaimsOf } from "../coordination/claims.ts";
import { conflicts, type IntentConflict, isAboutCode, presented } from "../coordination/conflicts.ts";
import { intents, LIVE_STATUSES, ownerOf } from "../coordination/intents.ts";
import { displayName } from "../coordination/origin.ts";
import { openConflicts } from "../coordination/status.ts";
import type { Transaction } from "../coordination/workspace.ts";
import type { CodeFinding } from "../conflicts/find_breaks.ts";

/** One side of a conflict: an agent or, without an id, a branch. */
export interface Party {
  agent_id: string | null;
  name: string;
}

/** A conflict, with who is on each side. */
export type NamedConflict = IntentConflict & { in_code: boolean; parties: [Party, Party] };

/** An agent and its live work. */
export type Member = ReturnType<typeof describeMember>;

const INTENTS_PER_AGENT = 5, MOST_QUIET = 100;
const LIVE = `status IN (${LIVE_STATUSES.map((status) => `'${status}'`).join(", ")})`;

const IS_BUSY = `EXISTS (SELECT 1 FROM intents WHERE agent_id = agents.id AND +${LIVE})`;

/** The `limit` agents that matter most: those with live work first, and then the last seen. `search` is part of a name. */
export function readFleet(tx: Transaction, limit: number, search = "") {
  const { db } = tx, named = "WHERE instr(lower(concat_ws('@', name, body ->> '$.origin.name')), lower(?))";

  const shown = agents.select(
    db,
    `${named} ORDER BY ${IS_BUSY} DESC, body ->> 'last_seen_at' DESC LIMIT ?`,
    search,
    limit,
  );
  return {
    members: shown.map((agent) => describeMember(tx, agent)),
    totals: { agents: agents.count(db, named, search), live_intents: intents.count(db, `WHERE ${LIVE}`) },
  };
}

function describeMember(tx: Transaction, agent: Agent) {
  const own = `WHERE agent_id = ? AND +${LIVE}`;
  const newest = intents.select(tx.db, `${own} ORDER BY seq DESC LIMIT ?`, agent.id, INTENTS_PER_AGENT);
  return {
    agent,
    name: displayName(agent),
    stale: isStale(tx, agent),
    work: newest.map((intent) => (
      { intent, claims: liveClaimsOf(tx, intent.id), stranded: isStranded(tx, intent, agent) }
    )),
    live_intents: newest.length < INTENTS_PER_AGENT ? newest.length : intents.count(tx.db, own, agent.id),
  };
}

/** How many of this clone's intents nobody is at any more. */
export function countStranded(tx: Transaction): number {
  const quiet = agents.select(
    tx.db,
    `WHERE ${IS_BUSY} AND body -> 'origin' ISNULL ORDER BY body ->> 'last_seen_at' LIMIT ?`,
    MOST_QUIET,
  );
  return quiet.filter((agent) => isStale(tx, agent)).flatMap((agent) => describeMember(tx, agent).work)
    .filter(({ stranded }) => stranded).length;
}

/** The most severe open conflicts, or else the newest settled ones. */
export function readNamedConflicts(tx: Transaction, limit: number, which: "open" | "settled"): NamedConflict[] {
  const found = which === "open"
    ? openConflicts(tx, limit).shown
    : conflicts.select(tx.db, "WHERE +open = 0 ORDER BY seq DESC LIMIT ?", limit);
  return found.map((conflict) => withParties(tx, presented(conflict)));
}

/** How many conflicts are open, and how many of those are HIGH. */
export function countConflicts({ db }: Transaction): { open: number; high: number } {
  const open = "WHERE open = 1";
  return { open: conflicts.count(db, open), high: conflicts.count(db, `${open} AND severity = 'HIGH'`) };
}

/** Names a conflict's sides: its source, and then its target. */
export function withParties(tx: Transaction, conflict: IntentConflict): NamedConflict {
  function party(intentId: string | null): Party {
    if (!intentId) return { agent_id: null, name: (conflict.evidence as CodeFinding["evidence"]).left.side };
    const owner = ownerOf(tx, intents.get(tx.db, intentId));
    return { agent_id: owner.id, name: displayName(owner) };
  }
  const parties: [Party, Party] = [party(conflict.source_intent_id), party(conflict.target_intent_id)];
  return { ...conflict, in_code: isAboutCode(conflict), parties };
}
