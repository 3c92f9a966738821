import { findSession } from "../clients/hooks/sessions.ts";
import { type Agent, agents, isStale } from "../coordination/agents.ts";
import { isStranded, liveClaimsOf } from "../coordination/claims.ts";
import { intents, LIVE_STATUSES } from "../coordination/intents.ts";
import { displayName } from "../coordination/origin.ts";
import type { Transaction } from "../coordination/workspace.ts";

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
    /** The files that its hooks last saw it change, the newest first. An agent that declares nothing has only these. */
    changed: isStale(tx, agent) ? [] : findSession(tx, agent.id)?.changed.toReversed() ?? [],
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
