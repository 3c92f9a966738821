import type { DeclaredScope, Scope } from "../../conflicts/scope.ts";
import { FmgError } from "../../fmg_error.ts";
import { printableLine } from "../../harmless.ts";
import { shortId } from "../../ledger/ids.ts";
import { type Agent, agents, isStale } from "../agents.ts";
import { type ChangeSet, latestChangeset } from "../changesets.ts";
import { type Claim, claims } from "../claims.ts";
import { conflictIdOf, conflicts, isAboutCode } from "../conflicts.ts";
import { type Intent, intents, LIVE_STATUSES, statusesThrough } from "../intents.ts";
import { type Message, messages } from "../messages.ts";
import { secondsFromNow, type Transaction } from "../workspace.ts";
import { emptyPayload, MOST, type Payload, type SentIntent } from "./payload.ts";
import { Scrubber } from "./scrubber.ts";
import { HERE, type Vote } from "./votes.ts";
import { globWeight, HEAVIEST_GLOB } from "./work_meter.ts";

const DAY = 86_400, LANDED_FOR_SECONDS = 14 * DAY, MESSAGES_FOR_SECONDS = 30 * DAY, MESSAGE_CHARACTERS = 1 << 20;

const LIVE = `(${LIVE_STATUSES.map((status) => `'${status}'`).join(", ")})`;

const OWN_WORK = `origin ISNULL AND status IN ${LIVE}`;

/** What the ledger has to tell other clones, before anything is taken out of it. */
export interface Outgoing {
  now: string;
  agents: (Agent & { stale: boolean })[];
  work: { intent: Intent; claims: Claim[]; changeset: ChangeSet | undefined }[];
  landed: Payload["landed"];
  messages: Message[];
  votes: Vote[];
}

/** Reads this clone's live work, and its recent words to other clones. */
export function readOutgoing(tx: Transaction): Outgoing {
  const { db } = tx, own = intents.select(db, `WHERE ${OWN_WORK} ORDER BY seq`);
  const held = claims.select(
    db,
    "WHERE intent_id IN (SELECT value FROM json_each(?)) AND +held_until NOTNULL ORDER BY seq",
    JSON.stringify(own.map(({ id }) => id)),
  );
  const claimsByIntent = Map.groupBy(held, ({ intent_id }) => intent_id), letters = recentMessages(tx);
  const speakers = [...own.map(({ agent_id }) => agent_id), ...letters.map(({ from_agent_id }) => from_agent_id)];
  const local = agents.select(
    db,
    "WHERE id IN (SELECT value FROM json_each(?)) AND body -> 'origin' ISNULL ORDER BY seq",
    JSON.stringify([...new Set(speakers)]),
  );
  return {
    now: tx.now,
    agents: local.map((agent) => ({ ...agent, stale: isStale(tx, agent) })),
    work: own.map((intent) => ({
      intent,
      claims: claimsByIntent.get(intent.id) ?? [],
      changeset: statusesThrough("IN_PROGRESS").includes(intent.status) ? undefined : latestChangeset(tx, intent.id),
    })),
    landed: recentlyLanded(tx),
    messages: letters.filter(({ from_agent_id }) => local.some(({ id }) => id === from_agent_id)),
    votes: [...votesAtHome(tx), ...votesAbroad(tx)].slice(0, MOST.votes),
  };
}

/** What is known of this clone apart from its ledger. */
export interface Sender {
  name: string;
  checkouts: string[];
  /** The branch that each agent's worktree is on, by that worktree's path. */
  branchAt: Map<string, string | null>;
  pushed: string[];
}

/** Builds the payload field by field, so that nothing which is added to a record later can leave by accident. */
export function draftPayload(outgoing: Outgoing, sender: Sender): { payload: Payload; warnings: string[] } {
  const scrubber = new Scrubber(sender.checkouts), texts: string[] = [];
  // Most payloads need no scrubbing, so the first draft only collects its texts to ask about them all at once.
  const plain = draft(outgoing, sender, {
    text: (text) => (texts.push(text), text),
    allows: (scope) => (texts.push(scope.key), true),
  });
  return scrubber.passes(texts) ? plain : draft(outgoing, sender, scrubber);
}

/** The refusal to publish what no other clone would read. */
export function tooLarge({ intents }: Payload, bytes: number): FmgError {
  return new FmgError(
    "RESOURCE_LIMIT",
    `Cannot publish ${intents.length} live intents in ${bytes} bytes: a clone's state holds up to ${MOST.intents} intents in ${
      MOST.bytes >> 20
    } MiB. ` +
      'Discard abandoned work with "fmg work discard".',
  );
}

type Filter = Pick<Scrubber, "text" | "allows">;

function draft(outgoing: Outgoing, sender: Sender, filter: Filter): { payload: Payload; warnings: string[] } {
  const warnings: string[] = [];
  const { text, line, branch } = wording(filter), worktreeOf = new Map(outgoing.agents.map((a) => [a.id, a.worktree]));
  const sent = outgoing.work.map((work) => {
    const { target, collects, agent_id } = work.intent;
    const name = collects ?? work.changeset?.provenance.git.branch ?? sender.branchAt.get(worktreeOf.get(agent_id)!);
    return {
      ...draftIntent(work, filter, warnings),
      branch: branch(name),
      target: branch(target),
      collects: branch(collects),
    };
  });
  const payload: Payload = {
    ...emptyPayload(line(sender.name, 60), outgoing.now),
    branches: sender.pushed.flatMap((name) => branch(name) ?? []).slice(0, MOST.branches).sort(),
    agents: outgoing.agents.map(({ id, name, model, registered_at, last_seen_at, stale }) => (
      {
        id,
        name: line(name, 200),
        model: model?.trim() ? line(model, 200) : undefined,
        registered_at,
        last_seen_at,
        stale,
      }
    )),
    intents: sent,
    landed: outgoing.landed,
    messages: outgoing.messages.map((message) => ({
      id: message.id,
      from_agent_id: message.from_agent_id!,
      to_agent_id: message.to_agent_id,
      message: text(message.message),
      conflict_id: message.conflict_id ?? undefined,
      changeset_id: message.changeset_id ?? undefined,
      created_at: message.created_at,
    })),
    votes: outgoing.votes.map(({ conflict_id, stance, high, agent_id, resolution, rationale, alone }) => (
      {
        conflict_id,
        stance,
        high,
        agent_id,
        resolution: resolution && text(resolution),
        rationale: rationale && text(rationale),
        alone,
      }
    )),
  };
  return { payload, warnings };
}

function wording(filter: Filter) {
  const text = (given: string) => filter.text(given).slice(0, MOST.text);
  return {
    text,
    line: (given: string, longest: number) => printableLine(text(given).trim().slice(0, longest)) || "?",
    branch: (name: string | null | undefined) => name && name.length <= 200 && text(name) === name ? name : undefined,
  };
}

function draftIntent(
  { intent, claims, changeset }: Outgoing["work"][number],
  filter: Filter,
  warnings: string[],
): SentIntent {
  const { text } = wording(filter), { id, agent_id, status, created_at, updated_at } = intent;
  const fits = ({ key, resolved }: Scope) =>
    [key, resolved?.name, resolved?.file].every((part) => (part?.length ?? 0) <= 1024);
  const mayLeave = (scope: Scope) =>
    fits(scope) && !!scope.key.trim() && globWeight(scope) <= HEAVIEST_GLOB && filter.allows(scope);
  const declaration = ({ kind, key, operation, resolved }: DeclaredScope) => (
    { kind, key, resolved: resolved && { name: resolved.name, file: resolved.file }, operation }
  );
  const scopes = intent.scopes.filter(mayLeave);
  if (scopes.length < intent.scopes.length) {
    warnings.push(
      `${shortId(id)} has scopes that hold a local path, a secret or a very long glob. They are not sent, ` +
        "so other clones cannot compare them.",
    );
  }
  // What was seen in a worktree with uncommitted files may come from them.
  const git = changeset?.provenance.git,
    seen = git && !git.dirty && git.excluded_paths.length === 0 ? changeset : undefined;
  const observed = seen?.observed?.filter(mayLeave);
  return {
    id,
    agent_id,
    task: text(intent.task),
    summary: text(intent.summary),
    rationale: intent.rationale ? text(intent.rationale) : undefined,
    scopes: scopes.slice(0, MOST.scopes).map((scope) => ({ ...declaration(scope), inferred: scope.inferred })),
    depends_on: intent.depends_on.slice(0, 500),
    status,
    created_at,
    updated_at,
    claims: claims.filter(({ scope }) => mayLeave(scope)).slice(-MOST.scopes).map((
      { id, scope: { kind, key }, lease_expires_at, created_at },
    ) => ({ id, scope: { kind, key }, lease_expires_at, created_at })),
    observed: observed?.map((scope) => ({ ...declaration(scope), observed: true })),
    changeset: status !== "ACCEPTED" ? undefined : {
      id: changeset!.id,
      summary: text(changeset!.summary),
      commit: changeset!.accepted_commit!,
      files: (seen?.files ?? []).filter((key) => mayLeave({ kind: "file", key })).slice(0, 500),
    },
  };
}

/** Only ids, so that clones which know the work can tell a landing from a withdrawal. */
function recentlyLanded(tx: Transaction): Payload["landed"] {
  return tx.db.rows<[string, string, string, string]>(
    `SELECT intents.id, changesets.id, changesets.body ->> '$.provenance.git.candidate', changesets.body ->> 'integration_commit'
     FROM (SELECT * FROM intents WHERE origin ISNULL AND status = 'COMMITTED' ORDER BY seq DESC LIMIT ?) AS intents
     CROSS JOIN changesets ON intent_id = intents.id AND +changesets.status = 'COMMITTED'
     WHERE intents.body ->> 'updated_at' > ? ORDER BY intents.seq`,
    MOST.landed,
    secondsFromNow(tx, -LANDED_FOR_SECONDS),
  ).map(([intent_id, changeset_id, commit, landed_as]) => ({ intent_id, changeset_id, commit, landed_as }));
}

function recentMessages(tx: Transaction): Message[] {
  let room = MESSAGE_CHARACTERS;
  return messages.select(
    tx.db,
    `WHERE json_extract(body, '$.to_clone') NOTNULL AND body ->> 'to_clone' IN (SELECT id FROM peers)
       AND body ->> 'created_at' > ? ORDER BY seq DESC LIMIT ?`,
    secondsFromNow(tx, -MESSAGES_FOR_SECONDS),
    MOST.messages,
  ).filter(({ message }) => (room -= message.length) >= 0).reverse();
}

/** Other clones see the conflicts between two of this clone's intents too, and are told how those stand. */
function votesAtHome({ db }: Transaction): Vote[] {
  const own = `(SELECT id FROM intents WHERE ${OWN_WORK})`;
  return conflicts.select(
    db,
    `WHERE source IN ${own} AND +target IN ${own} AND body ->> 'status' NOT IN ('OPEN', 'DISMISSED') ORDER BY seq`,
  ).filter((conflict) => !isAboutCode(conflict)).map((conflict): Vote => {
    const { status, proposal, resolution } = conflict, conflict_id = conflictIdOf(conflict);
    if (status === "COORDINATING") return { conflict_id, stance: proposal ? "propose" : "talk", ...proposal };
    return { conflict_id, stance: status === "RESOLVED" ? "agree" : "override", high: true, resolution };
  });
}

/** A vote is withdrawn when neither side can need it any more. */
function votesAbroad({ db }: Transaction): Vote[] {
  return db.column<string>(
    `SELECT votes.body FROM votes CROSS JOIN conflicts ON conflicts.id = conflict_id
       CROSS JOIN intents AS one ON one.id = source CROSS JOIN intents AS other ON other.id = target
     WHERE clone = ? AND (one.status IN ${LIVE} OR other.status IN ${LIVE})
       AND 'DISCARDED' NOT IN (one.status, other.status) AND (one.origin ISNULL OR other.origin ISNULL)`,
    HERE,
  ).map((body) => JSON.parse(body));
}
