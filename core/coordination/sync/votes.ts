// No clone owns a conflict between clones. Each side publishes its own vote, and every clone works the status out from
// the same votes, so the order in which they arrive does not matter.
import type { ConflictStatus } from "../../conflicts/conflict.ts";
import { FmgError } from "../../fmg_error.ts";
import { newId, shortId } from "../../ledger/ids.ts";
import { recordDecision } from "../../memory/decisions.ts";
import { type Agent, isStale } from "../agents.ts";
import { conflicts, isAboutCode, isOpen, presented, type Proposal, type StoredConflict } from "../conflicts.ts";
import { type Intent, intents, isLive, ownerOf } from "../intents.ts";
import { post } from "../messages.ts";
import { displayName } from "../origin.ts";
import { record, type Transaction } from "../workspace.ts";

/**
 * `talk`: a message names the conflict. `propose`: one of two owners in one clone agrees. `agree` and `override`: the
 * clone consents. `settle`: its operator resolves it, which is enough here as on one machine. `yield` and `object`: its
 * answer to a consent that was given without it.
 */
export const STANCES = ["talk", "propose", "agree", "settle", "override", "yield", "object"] as const;

/** One clone's word on a conflict. */
export interface Vote {
  conflict_id: string;
  stance: typeof STANCES[number];
  /** Whether the conflict was HIGH. Consent to something less does not carry over to a HIGH. */
  high?: boolean;
  agent_id?: string;
  resolution?: string;
  rationale?: string;
  /** Set if the other owner seemed stale, so that this consent is enough. The answer to it repeats the value. */
  alone?: string;
}

/** What stands for this clone among the ids of clones. */
export const HERE = "";

interface Side {
  clone: string;
  intent: Intent;
  owner: Agent;
  vote: Vote | undefined;
}

/** Whether a conflict between two declarations involves another clone's work. */
export function isShared(tx: Transaction, conflict: StoredConflict): boolean {
  const ids = [conflict.source_intent_id, conflict.target_intent_id!];
  return !isAboutCode(conflict) && ids.some((id) => intents.get(tx.db, id).origin);
}

/** Stores a clone's vote in place of its last. */
export function storeVote({ db }: Transaction, clone: string, vote: Vote): void {
  db.run("INSERT OR REPLACE INTO votes VALUES (?, ?, ?)", clone, vote.conflict_id, JSON.stringify(vote));
}

/** Casts this clone's vote, which only a party to the conflict has. */
export function castVote(tx: Transaction, conflict: StoredConflict, vote: Omit<Vote, "conflict_id">): StoredConflict {
  const sides = sidesOf(tx, conflict);
  if (sides.some(({ clone }) => clone === HERE)) {
    storeVote(tx, HERE, { conflict_id: conflict.id, high: conflict.severity === "HIGH", ...vote });
  } else if (vote.stance !== "talk") {
    const names = sides.map(({ owner }) => displayName(owner)).join(" and ");
    throw new FmgError(
      "FORBIDDEN",
      `Cannot settle ${shortId(conflict.id)}: it is between ${names}, who work in other clones. Write to them.`,
    );
  }
  return applyVotes(tx, conflict, vote.agent_id);
}

/** Gives this clone's consent to end a conflict. */
export function agree(
  tx: Transaction,
  conflict: StoredConflict,
  agent: Agent | undefined,
  { resolution, rationale }: Omit<Proposal, "agent_id">,
) {
  const other = sidesOf(tx, conflict).find(({ clone }) => clone !== HERE)!.owner;
  const stance = tx.workspace.caller === "operator" ? "settle" : "agree";
  const alone = stance === "agree" && conflict.severity === "HIGH" && isStale(tx, other) ? newId("vot") : undefined;
  const outcome = presented(
    castVote(tx, conflict, { stance, agent_id: agent?.id, resolution, rationale, alone }),
  );
  if (!isOpen(outcome)) return outcome;
  const next = `Not resolved yet: a HIGH conflict takes both owners. ${displayName(other)} is asked to agree ` +
    'once both clones have run "fmg sync".';
  return { ...outcome, awaiting_agent_id: other.id, next };
}

/** Brings a shared conflict in line with its parties' votes, and tells its local owner unless that is the `actor`. */
export function applyVotes(tx: Transaction, conflict: StoredConflict, actor?: string): StoredConflict {
  if (conflict.status === "DISMISSED") return conflict;
  const sides = sidesOf(tx, conflict), own = sides.find(({ clone }) => clone === HERE);
  if (own) answerLoneConsent(tx, conflict, own, sides.find((side) => side !== own)!);
  const { status, proposal, consents } = standing(conflict, sides);
  const [words] = consents.toSorted((one, other) => Number(other.stance === "settle") - Number(one.stance === "settle"))
    .map(({ resolution = "", rationale = "" }) => ({ resolution, rationale }));
  const updated: StoredConflict = { ...conflict, status, proposal, resolution: undefined };
  if (!isOpen(updated)) updated.resolution = words!.resolution;
  if (JSON.stringify(updated) === JSON.stringify(conflict)) return conflict;
  // Votes on finished work are withdrawn in time, which must not bring a conflict back.
  const isOver = sides.some(({ intent }) => !isLive(intent));
  if (isOver && !isOpen(conflict) && isOpen(updated)) return conflict;
  conflicts.update(tx.db, updated);

  const id = shortId(conflict.id), from = sides.find(({ clone }) => clone !== HERE)!.owner.id;
  const tell = (text: string) => {
    if (!own || own.owner.id === actor) return;
    post(tx, {
      from: consents.every((vote) => vote === own.vote) ? null : from,
      to: own.owner.id,
      text,
      conflictId: conflict.id,
    });
  };
  if (status === "RESOLVED" && isOpen(conflict)) {
    // Only words that this clone agreed to enter its record of decisions.
    const decision = own?.vote && consents.includes(own.vote) ? decide(tx, conflict, own.vote, consents) : undefined;
    record(tx, "conflict.resolved", conflict.id, actor ?? null, { ...words, decision_id: decision ?? null });
    tell(`Conflict ${id} is resolved: ${words!.resolution}`);
  } else if (isOpen(updated) && !isOpen(conflict)) {
    record(tx, "conflict.reopened", conflict.id, null, { from: conflict.status, to: status });
    tell(`Conflict ${id} is open again: its other owner has not agreed.`);
  } else if (proposal && JSON.stringify(proposal) !== JSON.stringify(conflict.proposal)) {
    record(tx, "conflict.resolution_proposed", conflict.id, proposal.agent_id, proposal);
    if (proposal.agent_id !== own?.owner.id) tell(proposalNotice(conflict.id, proposal));
  } else record(tx, "conflict.updated", conflict.id, actor ?? null, { from: conflict.status, to: status });
  return updated;
}

/** What the other owner is told of a proposal. */
export function proposalNotice(conflictId: string, { resolution, rationale }: Proposal): string {
  return `A resolution of HIGH conflict ${shortId(conflictId)} is proposed. To agree, resolve it too; ` +
    `to object, send a message. Proposal: ${resolution} Reason: ${rationale}`;
}

/** Only the votes of the clones that own the two intents are ever read. */
function sidesOf(tx: Transaction, conflict: StoredConflict): Side[] {
  return [conflict.source_intent_id, conflict.target_intent_id!].map((id) => {
    const intent = intents.get(tx.db, id), clone = intent.origin?.id ?? HERE;
    const body = tx.db.value<string>("SELECT body FROM votes WHERE clone = ? AND conflict_id = ?", clone, conflict.id);
    return { clone, intent, owner: ownerOf(tx, intent), vote: body === undefined ? undefined : JSON.parse(body) };
  });
}

function isConsent({ severity }: StoredConflict, vote: Vote | undefined): vote is Vote {
  return !!vote && ["agree", "settle", "override"].includes(vote.stance) && (!!vote.high || severity !== "HIGH");
}

/** The other clone knows our agent only as of its last sync. Whether that agent is really away is decided here. */
function answerLoneConsent(tx: Transaction, conflict: StoredConflict, own: Side, other: Side): void {
  const alone = isConsent(conflict, other.vote) && other.vote.alone;
  if (!alone || own.vote?.alone === alone || isConsent(conflict, own.vote)) return;
  storeVote(
    tx,
    HERE,
    own.vote = { conflict_id: conflict.id, stance: isStale(tx, own.owner) ? "yield" : "object", alone },
  );
}

function standing(
  conflict: StoredConflict,
  sides: Side[],
): { status: ConflictStatus; proposal?: Proposal; consents: Vote[] } {
  const consenting = sides.filter(({ vote }) => isConsent(conflict, vote)),
    consents = consenting.map(({ vote }) => vote!);
  const isObjectedTo = (alone: string) => sides.some(({ vote }) => vote?.stance === "object" && vote.alone === alone);
  const isSettled = consenting.length === sides.length ||
    consenting.some(({ clone, vote }) =>
      conflict.severity !== "HIGH" || vote!.stance === "settle" || vote!.alone && !isObjectedTo(vote!.alone) ||
      // The operator's override opens this clone's gate, and no other.
      clone === HERE && vote!.stance === "override"
    );
  if (isSettled) {
    return { status: consents.some(({ stance }) => stance === "override") ? "OVERRIDDEN" : "RESOLVED", consents };
  }
  const proposer = consenting[0] ??
    sides.find(({ vote, owner }) => vote?.stance === "propose" && vote.agent_id === owner.id);
  if (proposer) {
    const { resolution = "", rationale = "" } = proposer.vote!;
    return { status: "COORDINATING", proposal: { agent_id: proposer.owner.id, resolution, rationale }, consents };
  }
  return { status: sides.some(({ vote }) => vote?.stance === "talk") ? "COORDINATING" : "OPEN", consents };
}

function decide(tx: Transaction, { scope }: StoredConflict, own: Vote, consents: Vote[]): string {
  return recordDecision(tx, {
    title: own.resolution!,
    rationale: own.rationale!,
    alternatives: consents.flatMap(({ resolution }) => resolution && resolution !== own.resolution ? resolution : []),
    source: "conflict",
    scopes: scope ? [scope] : [],
    subject_id: own.conflict_id,
    agent_id: own.agent_id ?? null,
  }).id;
}
