import { formatScope } from "../conflicts/scope.ts";
import { latestSeq } from "../ledger/events.ts";
import { agents, isStale } from "./agents.ts";
import { CHANGESET_STATUSES, changesets } from "./changesets.ts";
import { claims, isStranded } from "./claims.ts";
import { conflicts, type StoredConflict } from "./conflicts.ts";
import { INTENT_STATUSES, intents, ownerOf } from "./intents.ts";
import { secondsFromNow, type Transaction } from "./workspace.ts";

const SUMMARY_LENGTH = 200, SCOPES_PER_SIDE = 10;

/** Who is doing what, at one moment. Each list holds its newest `limit` entries, oldest first, and other clones' get only the room that is left; counts are whole. */
export function readStatus(tx: Transaction, limit: number) {
  const { db, now } = tx;
  const shownAgents = agents.select(
    db,
    "WHERE seq IN (SELECT seq FROM agents ORDER BY body -> 'origin' NOTNULL, body ->> 'last_seen_at' DESC LIMIT ?) ORDER BY seq",
    limit,
  );
  const shownClaims = claims.select(db, "WHERE held_until > ? ORDER BY held_until DESC, seq DESC LIMIT ?", now, limit);
  const { shown, conflicts_on_stopped_work } = openConflicts(tx, limit);
  return {
    agents: shownAgents.map((agent) => {
      const { id, name, model, worktree, last_seen_at, origin } = agent;
      return { id, name, model, worktree, last_seen_at, stale: isStale(tx, agent), ...origin && { origin } };
    }),
    intents: INTENT_STATUSES.map((status) => intentGroup(tx, status, limit)).filter(({ count }) => count > 0),
    claims: shownClaims.reverse().map(({ id, agent_id, intent_id, scope, lease_expires_at }) => {
      const { name: agent_name, origin } = agents.get(db, agent_id);
      return { id, agent_id, agent_name, intent_id, scope, lease_expires_at, ...origin && { origin } };
    }),
    conflicts: shown.map((conflict) => describeConflict(tx, conflict)),
    conflicts_on_stopped_work,
    changesets: CHANGESET_STATUSES.map((status) => changesetGroup(tx, status, limit)).filter(({ count }) => count > 0),
    totals: {
      agents: agents.count(db),
      claims: claims.count(db, "WHERE held_until > ?", now),
      conflicts: conflicts.count(db, "WHERE open = 1"),
    },
    as_of_event: latestSeq(db),
  };
}

function intentGroup(tx: Transaction, status: string, limit: number) {
  const count = intents.count(tx.db, "WHERE status = ?", status), latest = "ORDER BY seq DESC LIMIT ?";
  const own = intents.select(tx.db, `WHERE origin ISNULL AND status = ? ${latest}`, status, limit);
  const room = Math.min(count, limit) - own.length;
  const others = room > 0 ? intents.select(tx.db, `WHERE status = ? AND +origin NOTNULL ${latest}`, status, room) : [];
  const newest = [...own.reverse(), ...others.reverse()];
  return {
    status,
    count,
    intents: newest.map((intent) => {
      const owner = ownerOf(tx, intent), { id, summary, origin } = intent;
      return {
        id,
        agent_id: owner.id,
        agent_name: owner.name,
        summary: summary.length > SUMMARY_LENGTH ? `${summary.slice(0, SUMMARY_LENGTH)}…` : summary,
        stranded: isStranded(tx, intent, owner),
        ...origin && { origin },
      };
    }),
  };
}

function changesetGroup({ db }: Transaction, status: string, limit: number) {
  // A discarded intent's ChangeSet keeps its status, but nobody is waiting for it.
  const rows = status === "COMMITTED" || status === "SUPERSEDED"
    ? []
    : db.rows<[id: string, clone: string | null, intent: string]>(
      `SELECT changesets.id, origin, intent_id FROM changesets JOIN intents ON intents.id = intent_id
     WHERE changesets.status = ? AND intents.status != 'DISCARDED' ORDER BY origin NOTNULL, changesets.seq DESC LIMIT ?`,
      status,
      limit,
    ).reverse();
  const ids = rows.map(([id]) => id), remote_ids = rows.filter(([, clone]) => clone).map(([id]) => id);
  return {
    status,
    count: changesets.count(db, "WHERE status = ?", status),
    ids,
    intent_ids: rows.map(([, , intent]) => intent),
    ...remote_ids.length > 0 && { remote_ids },
  };
}

/** HIGH conflicts come first. Lesser ones with stranded work are only counted. */
export function openConflicts(
  tx: Transaction,
  limit: number,
): { shown: StoredConflict[]; conflicts_on_stopped_work: number } {
  const staleBefore = secondsFromNow(tx, -tx.workspace.config.get("coordination.stale_after_seconds"));
  const stranded = `WITH stranded AS MATERIALIZED (
    SELECT intents.id FROM agents CROSS JOIN intents ON agent_id = agents.id
    WHERE agents.body ->> 'last_seen_at' <= ?1 AND +intents.status IN ('INTENT', 'CLAIMED', 'IN_PROGRESS', 'PROVISIONAL')
      AND NOT EXISTS (SELECT 1 FROM claims WHERE intent_id = intents.id AND +held_until > ?2))`;
  const isMuted = "severity != 'HIGH' AND (+source IN stranded OR +target IN stranded)";
  const own = "(SELECT id FROM intents WHERE origin ISNULL)";
  const ownFirst = tx.db.value("SELECT 1 FROM peers LIMIT 1") ? `+source IN ${own} OR +target IN ${own} DESC,` : "";
  const shown = ["HIGH", "MEDIUM", "LOW"].flatMap((severity) =>
    tx.db.column<string>(
      `${stranded} SELECT body FROM conflicts WHERE open = 1 AND severity = ?3 AND NOT (${isMuted})
       ORDER BY ${ownFirst} seq DESC LIMIT ?4`,
      ...[staleBefore, tx.now, severity, limit],
    )
  );
  const muted = tx.db.value<number>(
    `${stranded} SELECT iif(EXISTS (SELECT 1 FROM stranded), (SELECT count(*) FROM conflicts WHERE open = 1 AND ${isMuted}), 0)`,
    ...[staleBefore, tx.now],
  );
  return { shown: shown.slice(0, limit).map((body) => JSON.parse(body)), conflicts_on_stopped_work: muted! };
}

function describeConflict(tx: Transaction, conflict: StoredConflict) {
  const { id, kind, severity, status, scope, source_intent_id, target_intent_id } = conflict;
  const [source, target] = [source_intent_id, target_intent_id].map((intentId) => {
    if (!intentId) return { name: (conflict.evidence.left as { side: string }).side, scopes: [] };
    const intent = intents.get(tx.db, intentId);
    const scopes = intent.scopes.slice(0, SCOPES_PER_SIDE).map(formatScope);
    return { name: ownerOf(tx, intent).name, scopes, origin: intent.origin };
  });
  return {
    id,
    kind,
    severity,
    status,
    scope,
    source_intent_id,
    source_agent_name: source!.name,
    source_scopes: source!.scopes,
    target_intent_id,
    target_agent_name: target!.name,
    target_scopes: target!.scopes,
    ...source!.origin && { source_origin: source!.origin },
    ...target!.origin && { target_origin: target!.origin },
  };
}
