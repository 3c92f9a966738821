import { newId } from "../../ledger/ids.ts";
import { welcomeBack } from "../acting_agent.ts";
import { type Agent, agents, isStale } from "../agents.ts";
import { changesets } from "../changesets.ts";
import { dismissLapsedClaimConflicts } from "../claim_work.ts";
import { claims, claimsOf } from "../claims.ts";
import { conflicts, isOpen } from "../conflicts.ts";
import { reevaluate } from "../detection.ts";
import { intents, isLive } from "../intents.ts";
import { messages } from "../messages.ts";
import type { MaybeRemote } from "../origin.ts";
import { record, secondsFromNow, type Transaction } from "../workspace.ts";
import { emptyPayload, type Payload, type SentIntent } from "./payload.ts";
import { type Peer, savePeer } from "./peers.ts";
import { enqueue } from "./queues.ts";
import { type Arrival, closeLanded, compareIntent, forgetIntent, storeIntent } from "./remote_intents.ts";
import { applyVotes, isShared, storeVote } from "./votes.ts";

/** Whose word counts on the ids in a payload. */
export interface Rights {
  /** Ids that several peers bring at once. Nobody here can tell whose they are, so none of them gets one. */
  contested: Set<string>;
  /** This clone was copied from the peer, so the records that both hold are the peer's. */
  isOriginal: boolean;
}

/** How much one payload changed. */
export interface Intake {
  intents: number;
  withdrawn: number;
  messages: number;
  votes: number;
}

const OLDEST_SECONDS = 10 * 365 * 86_400, NOTABLE_SKEW_SECONDS = 300, MOST_REFUSALS_KEPT = 10;

/** Brings the ledger in line with a peer's payload. Only what differs from its last one is looked at. */
export function takeIn(tx: Transaction, peer: Peer, payload: Payload, rights: Rights): Intake {
  const { db } = tx, stored = lastState(tx, peer.id);
  const before = stored ?? emptyPayload("", tx.now), sentAt = Date.parse(payload.sent_at);
  const arrival: Arrival = {
    origin: { id: peer.id, name: payload.name, seen_at: tx.now },
    // The payload counts as sent now, whatever its clock says. So nobody goes stale early, and nobody stays fresh.
    localTime: (time, ahead = 0) =>
      secondsFromNow(tx, Math.max(-OLDEST_SECONDS, Math.min(ahead, (Date.parse(time) - sentAt) / 1000))),
  };
  // Each record carries its clone's name.
  const known = before.name === payload.name ? before : { ...before, agents: [], intents: [] };
  const { accepted, refused, changedAgents, changedIntents } = sift(tx, peer.id, known, payload, rights);

  const returned = changedAgents.flatMap((sent) => storeAgent(tx, sent, arrival, accepted) ?? []);
  const revoted = storeVotes(tx, peer.id, before, accepted);
  const updated = changedIntents.map((sent) => storeIntent(tx, sent, arrival));
  const withdrawn = endIntents(tx, before, accepted, arrival);
  for (const intent of updated) compareIntent(tx, intent);
  for (const agent of returned) welcomeBack(tx, agent);
  for (const id of revoted) recount(tx, id);
  const delivered = deliver(tx, before, accepted, arrival);
  forgetAgents(tx, peer.id, accepted.agents);
  enqueue(tx, "sync_uses", updated.filter(({ hasOtherSymbols }) => hasOtherSymbols).map(({ id }) => id));

  const intake = { intents: updated.length, withdrawn, messages: delivered, votes: revoted.length };
  db.run("INSERT OR REPLACE INTO peer_states VALUES (?, ?)", peer.id, JSON.stringify(accepted));
  const branches = [...new Set([...accepted.intents.flatMap(({ branch }) => branch ?? []), ...accepted.branches])];
  savePeer(tx, {
    ...peer,
    name: payload.name,
    seen_at: tx.now,
    problem: null,
    refused: refused.slice(0, MOST_REFUSALS_KEPT),
    branches,
    clock_skew_seconds: before.sent_at === payload.sent_at ? peer.clock_skew_seconds : skewOf(tx, peer, sentAt),
  });
  record(tx, stored ? "peer.updated" : "peer.joined", peer.id, null, { name: payload.name, ...intake });
  return intake;
}

/** What was last taken in from a peer. */
export function lastState({ db }: Transaction, peerId: string): Payload | undefined {
  const state = db.value<string>("SELECT state FROM peer_states WHERE id = ?", peerId);
  return state === undefined ? undefined : JSON.parse(state);
}

/** Forgets a peer and all of its work. */
export function forgetPeer(tx: Transaction, peer: Peer): void {
  const { db } = tx;
  db.run("DELETE FROM votes WHERE clone = ?", peer.id);
  for (const intent of intents.select(db, "WHERE origin = ?", peer.id)) forgetIntent(tx, intent, "its clone has left");
  forgetAgents(tx, peer.id, []);
  db.run("DELETE FROM peer_states WHERE id = ?", peer.id);
  db.run("DELETE FROM peers WHERE id = ?", peer.id);
  record(tx, "peer.left", peer.id, null, { name: peer.name });
}

function changed<Item>(before: Item[], after: Item[]): Item[] {
  const known = new Set(before.map((item) => JSON.stringify(item)));
  return after.filter((item) => !known.has(JSON.stringify(item)));
}

/** Leaves out what the peer has no right to say: any record under an id that is this clone's or a third's. */
function sift({ db }: Transaction, peerId: string, before: Payload, payload: Payload, rights: Rights) {
  const isTheirs = (id: string, found: MaybeRemote | undefined) =>
    found ? (found.origin ? found.origin.id === peerId : rights.isOriginal) : !rights.contested.has(id);
  const changedAgents = changed(before.agents, payload.agents),
    changedIntents = changed(before.intents, payload.intents);
  const refused = new Set(changedAgents.map(({ id }) => id).filter((id) => !isTheirs(id, agents.find(db, id))));
  const speakers = new Set(payload.agents.map(({ id }) => id)).difference(refused);
  const bringsOwn = ({ id, claims: leases, changeset }: SentIntent) =>
    [...leases.map((lease) => claims.find(db, lease.id)), changeset && changesets.find(db, changeset.id)]
      .every((found) => !found || found.intent_id === id);
  for (const sent of changedIntents) {
    if (!isTheirs(sent.id, intents.find(db, sent.id)) || !bringsOwn(sent)) refused.add(sent.id);
  }
  for (const { id, agent_id } of payload.intents) if (!speakers.has(agent_id)) refused.add(id);
  const kept = <Item extends { id: string }>(items: Item[]) => items.filter(({ id }) => !refused.has(id));
  return {
    accepted: {
      ...payload,
      agents: kept(payload.agents),
      intents: kept(payload.intents),
      messages: payload.messages.filter(({ from_agent_id }) => speakers.has(from_agent_id)),
    },
    refused: [...refused],
    changedAgents: kept(changedAgents),
    changedIntents: kept(changedIntents),
  };
}

/** Gives the agent back if it was stale until now. */
function storeAgent(tx: Transaction, sent: Payload["agents"][number], arrival: Arrival, payload: Payload) {
  const { id, name, model = null } = sent, previous = agents.find(tx.db, id);
  if (previous && !previous.origin) keepOwnWork(tx, previous, payload);
  const agent: Agent = {
    id,
    name,
    model,
    capabilities: [],
    worktree: null,
    git_branch: null,
    git_head: null,
    status: "ACTIVE",
    registered_at: previous?.registered_at ?? arrival.localTime(sent.registered_at),
    last_seen_at: arrival.localTime(sent.last_seen_at),
    origin: arrival.origin,
  };
  if (previous) agents.update(tx.db, agent);
  else agents.insert(tx.db, agent);
  return previous && isStale(tx, previous) && !isStale(tx, agent) ? agent : undefined;
}

/** When a copied agent goes back to the original clone, what it did only in the copy passes to a namesake. */
function keepOwnWork(tx: Transaction, agent: Agent, original: Payload): void {
  const theirs = new Set(original.intents.map(({ id }) => id));
  const own = intents.select(tx.db, "WHERE agent_id = ?", agent.id).filter(({ id }) => !theirs.has(id));
  if (own.length === 0) return;
  const namesake = agents.insert(tx.db, { ...agent, id: newId("agt") });
  record(tx, "agent.registered", namesake.id, namesake.id, namesake);
  for (const intent of own) {
    intents.update(tx.db, { ...intent, agent_id: namesake.id });
    for (const claim of claimsOf(tx, intent.id)) claims.update(tx.db, { ...claim, agent_id: namesake.id });
  }
}

/** Gives the ids of the conflicts on which the peer's vote has changed. */
function storeVotes(tx: Transaction, peerId: string, before: Payload, after: Payload): string[] {
  const cast = changed(before.votes, after.votes),
    standing = new Set(after.votes.map(({ conflict_id }) => conflict_id));
  const withdrawn = before.votes.filter(({ conflict_id }) => !standing.has(conflict_id));
  for (const vote of cast) storeVote(tx, peerId, vote);
  for (const { conflict_id } of withdrawn) {
    tx.db.run("DELETE FROM votes WHERE clone = ? AND conflict_id = ?", peerId, conflict_id);
  }
  return [...cast, ...withdrawn].map(({ conflict_id }) => conflict_id);
}

function recount(tx: Transaction, conflictId: string): void {
  const conflict = conflicts.find(tx.db, conflictId);
  if (!conflict || !isShared(tx, conflict) || !isOpen(applyVotes(tx, conflict)) || isOpen(conflict)) return;
  // Its cause may have gone while it was settled.
  const intent = intents.get(tx.db, conflict.source_intent_id);
  reevaluate(tx, intent, "the intent was amended");
  dismissLapsedClaimConflicts(tx, intent);
}

/** Closes what has landed and forgets what is no longer mentioned. It gives how many intents that was. */
function endIntents(tx: Transaction, before: Payload, after: Payload, { origin }: Arrival): number {
  const mentioned = ({ intents, landed }: Payload) =>
    new Set([...intents.map(({ id }) => id), ...landed.map(({ intent_id }) => intent_id)]);
  const theirs = (id: string) => [intents.find(tx.db, id)].find((intent) => intent?.origin?.id === origin.id);
  let ended = 0;
  for (const landing of changed(before.landed, after.landed)) {
    const intent = theirs(landing.intent_id), holder = changesets.find(tx.db, landing.changeset_id)?.intent_id;
    if (!intent || !isLive(intent)) continue;
    if (holder && holder !== intent.id) forgetIntent(tx, intent, "the work was withdrawn");
    else closeLanded(tx, intent, landing, origin);
    ended++;
  }
  for (const id of mentioned(before).difference(mentioned(after))) {
    const intent = theirs(id);
    if (intent) forgetIntent(tx, intent, "the work was withdrawn"), ended++;
  }
  return ended;
}

function deliver(tx: Transaction, before: Payload, after: Payload, { origin, localTime }: Arrival): number {
  const { db } = tx,
    fresh = changed(before.messages, after.messages).filter(({ id, to_agent_id }) => {
      const recipient = agents.find(db, to_agent_id);
      // A peer that leaves and comes back brings its messages again.
      return recipient && !recipient.origin &&
        messages.count(db, "WHERE recipient = ? AND body ->> 'id' = ?", to_agent_id, id) === 0;
    });
  for (const { conflict_id, changeset_id, created_at, ...sent } of fresh) {
    const message = messages.insert(db, {
      ...sent,
      conflict_id: conflicts.find(db, conflict_id ?? "")?.id ?? null,
      changeset_id: changesets.find(db, changeset_id ?? "")?.id ?? null,
      status: "UNREAD",
      created_at: localTime(created_at),
      origin,
    });
    record(tx, "coordination.sent", message.id, message.from_agent_id, message);
  }
  return fresh.length;
}

/** Forgets a peer's agents that it does not list, except those whose landed work is still known here. */
export function forgetAgents({ db }: Transaction, peerId: string, listed: Payload["agents"]): void {
  db.run(
    `DELETE FROM agents WHERE json_extract(body, '$.origin.id') = ? AND id NOT IN (SELECT value FROM json_each(?))
       AND NOT EXISTS (SELECT 1 FROM intents WHERE agent_id = agents.id)`,
    peerId,
    JSON.stringify(listed.map(({ id }) => id)),
  );
}

/** A payload was sent before now, and after the last one arrived. A clock that says otherwise is off. */
function skewOf(tx: Transaction, { seen_at }: Peer, sentAt: number): number {
  const ahead = (sentAt - Date.parse(tx.now)) / 1000, behind = seen_at ? (Date.parse(seen_at) - sentAt) / 1000 : 0;
  return Math.round(ahead > NOTABLE_SKEW_SECONDS ? ahead : behind > NOTABLE_SKEW_SECONDS ? -behind : 0);
}
