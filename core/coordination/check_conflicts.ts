import type { Conflict } from "../conflicts/conflict.ts";
import type { IntentFinding } from "../conflicts/intent_rules/overlap.ts";
import { strongestFirst } from "../conflicts/rules.ts";
import type { DeclaredScope } from "../conflicts/scope.ts";
import { FmgError } from "../fmg_error.ts";
import { latestSeq } from "../ledger/events.ts";
import { newId } from "../ledger/ids.ts";
import { getAgent } from "./agents.ts";
import { blocks, openConflictsOf, presented } from "./conflicts.ts";
import { meetLiveWork, type Subject, worthReporting } from "./detection.ts";
import { type Intent, intents, isLive, ownerOf } from "./intents.ts";
import { NO_SCOPES } from "./publish_intent.ts";
import { readDeclarations } from "./read_scopes.ts";
import { countFiled } from "./word_index.ts";
import type { Transaction } from "./workspace.ts";

/** The answer to "does this clash with anything?". */
export interface Report {
  conflicts: Conflict[];
  checked_intents: number;
  blocking: boolean;
  policy: string;
  ephemeral: boolean;
  /** Stranded intents that the work relates to. Only HIGH findings against them are among `conflicts`. */
  stopped_work?: { intent_id: string; agent_id: string; summary: string; owner_stopped_since: string }[];
  warnings?: string[];
  as_of_event: number;
}

/** An intent, or a plan in words, and perhaps other scopes to try for it. */
export interface CheckInput {
  intent_id?: string;
  intent?: string;
  agent_id?: string;
  scopes?: (string | DeclaredScope)[];
}

/** The work to check. It is `stored` if it is an intent as it stands. */
export function subjectOf(tx: Transaction, input: CheckInput): Subject & { stored: boolean } {
  if (/^\s*int_[0-9a-f-]{4,}\s*$/i.test(input.intent ?? "")) {
    throw new FmgError("INVALID_INPUT", `"${input.intent}" is an id, not a plan. Pass it as intent_id (--intent-id).`);
  }
  const agent = input.agent_id === undefined ? undefined : getAgent(tx, input.agent_id);
  const intent = input.intent_id === undefined ? undefined : intents.get(tx.db, input.intent_id);
  const summary = input.intent ?? intent?.summary;
  if (summary === undefined) {
    throw new FmgError("INVALID_INPUT", "Cannot check: give intent_id (--intent-id), or a plan as intent (--intent).");
  }
  if (agent) tx.workspace.actor = agent.id;
  return {
    id: intent?.id ?? null,
    agentName: (intent ? ownerOf(tx, intent) : agent)?.name ?? "this plan",
    summary,
    target: intent?.target,
    collects: intent?.collects,
    scopes: input.scopes?.length ? readDeclarations(tx, input.scopes, summary) : intent?.scopes ?? [],
    stored: !input.scopes?.length && input.intent === undefined,
  };
}

/** Reads a stored intent's open conflicts, or previews any other work's findings without storing them. */
export function checkConflicts(tx: Transaction, subject: ReturnType<typeof subjectOf>): Report {
  const { id, stored, scopes } = subject, isFiled = id !== null && isLive(intents.get(tx.db, id));
  const encounters = stored ? [] : meetLiveWork(tx, subject);
  const conflicts = stored
    ? openConflictsOf(tx, id!).map(presented)
    : encounters.flatMap((met) => worthReporting(met).map((finding) => ephemeral(finding, subject, met.other, tx.now)));
  const stopped_work = encounters.filter(({ stranded }) => stranded).map(({ other, owner }) => (
    { intent_id: other.id, agent_id: owner.id, summary: other.summary, owner_stopped_since: owner.last_seen_at }
  ));
  return {
    conflicts: conflicts.sort(strongestFirst),
    checked_intents: countFiled(tx.db) - Number(isFiled),
    blocking: conflicts.some((conflict) => blocks(tx, conflict, id)),
    policy: "Findings never stop work, but an open HIGH conflict blocks acceptance.",
    ephemeral: !stored,
    ...stopped_work.length > 0 && { stopped_work },
    ...scopes.length === 0 && { warnings: [NO_SCOPES] },
    as_of_event: latestSeq(tx.db),
  };
}

/** A finding as a preview shows it. */
export function ephemeral(
  { identity: _, ...finding }: IntentFinding,
  subject: Subject,
  other: Intent,
  now: string,
): Conflict {
  return {
    id: newId("eph"),
    ...finding,
    source_intent_id: subject.id,
    target_intent_id: other.id,
    evidence: { ...finding.evidence, ephemeral: true },
    status: "OPEN",
    detected_at: now,
  };
}
