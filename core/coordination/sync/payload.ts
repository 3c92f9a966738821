// What clones tell each other. Only the fields named here are sent, and only these are read: the rest is dropped.
import * as v from "valibot";
import { SCOPE_KINDS, SCOPE_OPERATIONS } from "../../conflicts/scope.ts";
import { describeIssue } from "../../describe_issue.ts";
import { FmgError } from "../../fmg_error.ts";
import { printable, printableLine } from "../../harmless.ts";
import { LIVE_STATUSES } from "../intents.ts";
import { STANCES } from "./votes.ts";
import { globWeight, HEAVIEST_GLOB } from "./work_meter.ts";

/** It goes up only with a change that an older fmg would misread. New optional fields do not need that. */
export const FORMAT = 1;

/** The limits of one clone's payload. */
export const MOST = {
  bytes: 8 << 20,
  agents: 10_000,
  intents: 10_000,
  landed: 1000,
  messages: 1000,
  votes: 20_000,
  branches: 100,
  scopes: 500,
  text: 16_384,
};

const bounded = (longest: number) => v.pipe(v.string(), v.maxLength(longest, `is longer than ${longest} characters`));
const Text = v.pipe(bounded(MOST.text), v.transform(printable));
const line = (longest: number) => v.pipe(bounded(longest), v.regex(/\S/, "is blank"), v.transform(printableLine));
const id = (prefix: string) => v.pipe(v.string(), v.regex(new RegExp(`^${prefix}_[0-9a-f]{32}$`), "is not an id"));
const Commit = v.pipe(v.string(), v.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "is not a commit's id"));
const Time = v.pipe(
  v.string(),
  v.check((time) => /^\d{4}-\d\d-\d\dT[\d:.]{8,12}Z$/.test(time) && !isNaN(Date.parse(time)), "is not a time"),
);

/** The length is checked first, so that a long list costs nothing to refuse. */
function list<Item extends v.GenericSchema>(item: Item, most: number) {
  const isShort = (value: unknown) => !Array.isArray(value) || value.length <= most;
  return v.pipe(v.unknown(), v.check(isShort, `has more than ${most} items`), v.array(item));
}

const scopeFields = {
  kind: v.picklist(SCOPE_KINDS),
  key: line(1024),
  resolved: v.optional(v.object({ name: line(1024), file: line(1024) })),
};
const declarationFields = { ...scopeFields, operation: v.picklist(SCOPE_OPERATIONS) };

const Agent = v.object({
  id: id("agt"),
  name: line(200),
  model: v.optional(line(200)),
  registered_at: Time,
  last_seen_at: Time,
  // It decides nothing, but its change makes a clone publish again, with an age that newcomers can go by.
  stale: v.optional(v.boolean()),
});

const Intent = v.pipe(
  v.object({
    id: id("int"),
    agent_id: id("agt"),
    task: Text,
    summary: Text,
    rationale: v.optional(Text),
    scopes: list(v.object({ ...declarationFields, inferred: v.optional(v.literal(true)) }), MOST.scopes),
    depends_on: list(id("int"), 500),
    status: v.picklist(LIVE_STATUSES),
    created_at: Time,
    updated_at: Time,
    claims: list(
      v.object({ id: id("clm"), scope: v.object(scopeFields), lease_expires_at: Time, created_at: Time }),
      MOST.scopes,
    ),
    observed: v.optional(list(v.object({ ...declarationFields, observed: v.literal(true) }), MOST.scopes)),
    changeset: v.optional(v.object({ id: id("chg"), summary: Text, commit: Commit, files: list(line(1024), 500) })),
    branch: v.optional(line(200)),
    target: v.optional(line(200)),
    collects: v.optional(line(200)),
  }),
  v.check(({ status, changeset }) => (status === "ACCEPTED") === !!changeset, "needs a ChangeSet just if ACCEPTED"),
  v.check(
    ({ scopes, claims, observed = [] }) =>
      [...scopes, ...observed, ...claims.map(({ scope }) => scope)].every((each) => globWeight(each) <= HEAVIEST_GLOB),
    "has a glob that is too intricate",
  ),
);

/** Intents that are letter for letter what an earlier check gave, and so need no other. */
const vetted = new WeakSet<object>();
const Vetted = v.custom<v.InferOutput<typeof Intent>>(() => true);

const Payload = v.object({
  format: v.literal(FORMAT),
  name: line(60),
  /** By the sender's clock, as are all times here. Only their distances from this one mean anything. */
  sent_at: Time,
  branches: list(line(200), MOST.branches),
  agents: list(Agent, MOST.agents),
  intents: list(v.lazy((input) => vetted.has(input as object) ? Vetted : Intent), MOST.intents),
  landed: list(
    v.object({ intent_id: id("int"), changeset_id: id("chg"), commit: Commit, landed_as: Commit }),
    MOST.landed,
  ),
  messages: list(
    v.object({
      id: id("msg"),
      from_agent_id: id("agt"),
      to_agent_id: id("agt"),
      message: Text,
      conflict_id: v.optional(id("cfl")),
      changeset_id: v.optional(id("chg")),
      created_at: Time,
    }),
    MOST.messages,
  ),
  votes: list(
    v.object({
      conflict_id: id("cfl"),
      stance: v.picklist(STANCES),
      high: v.optional(v.boolean()),
      agent_id: v.optional(id("agt")),
      resolution: v.optional(Text),
      rationale: v.optional(Text),
      alone: v.optional(id("vot")),
    }),
    MOST.votes,
  ),
});

/** All that one clone publishes. */
export type Payload = v.InferOutput<typeof Payload>;

/** A live intent in a payload, with its claims and any accepted ChangeSet. */
export type SentIntent = Payload["intents"][number];

/** The payload of a clone with nothing to tell. */
export function emptyPayload(name: string, sent_at: string): Payload {
  return { format: FORMAT, name, sent_at, branches: [], agents: [], intents: [], landed: [], messages: [], votes: [] };
}

function idsIn({ id, claims, changeset }: SentIntent): string[] {
  return [id, ...claims.map((claim) => claim.id), ...changeset ? [changeset.id] : []];
}

/** The ids of all the records that a payload brings. */
export function claimedIds({ agents, intents }: Payload): string[] {
  return [...agents.map(({ id }) => id), ...intents.flatMap(idsIn)];
}

/**
 * Reads another clone's payload. `known` holds, as JSON, the intents that its last one was found to have. It throws only
 * an FmgError, whose message is safe to show.
 */
export function parsePayload(text: string, known?: Set<string>): Payload {
  const invalid = (why: string) => new FmgError("INVALID_INPUT", `its state is not valid: ${printableLine(why)}`);
  let json: { format?: unknown; intents?: unknown } | null;
  try {
    json = JSON.parse(text);
    for (const intent of known && Array.isArray(json?.intents) ? json.intents : []) {
      if (known!.has(JSON.stringify(intent))) vetted.add(intent);
    }
  } catch {
    throw invalid("it is not JSON");
  }
  if (typeof json?.format === "number" && json.format > FORMAT) {
    const why = `it writes format ${json.format}, and this fmg reads only format ${FORMAT}. Upgrade fmg`;
    throw new FmgError("UNSUPPORTED_SCHEMA", why);
  }
  const result = v.safeParse(Payload, json, { abortEarly: true });
  if (!result.success) throw invalid(describeIssue(result.issues[0]));
  const { landed, messages, votes } = result.output, seen = new Set<string>();
  for (
    const id of [
      ...claimedIds(result.output),
      ...landed.flatMap(({ intent_id, changeset_id }) => [intent_id, changeset_id]),
      ...messages.map(({ id }) => id),
      ...votes.map((v) => v.conflict_id),
    ]
  ) {
    if (seen.has(id)) throw invalid(`it has ${id} twice`);
    seen.add(id);
  }
  return result.output;
}
