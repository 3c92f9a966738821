import type { Conflict } from "../conflicts/conflict.ts";
import { strongestFirst } from "../conflicts/rules.ts";
import type { DeclaredScope } from "../conflicts/scope.ts";
import { FmgError } from "../fmg_error.ts";
import { latestSeq } from "../ledger/events.ts";
import { newId } from "../ledger/ids.ts";
import { getAgent } from "./agents.ts";
import { openConflictsOf, presented } from "./conflicts.ts";
import { meetLiveWork, type Subject, worthReporting } from "./detection.ts";
import { intents, LIVE_STATUSES, ownerOf } from "./intents.ts";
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

/** Reads an intent's open conflicts or, given text or other scopes, previews findings without storing them. */
export function checkConflicts(
  tx: Transaction,
  input: { intent_id?: string; intent?: string; agent_id?: string; scopes?: (string | DeclaredScope)[] },
): Report {
  if (/^\s*int_[0-9a-f-]{4,}\s*$/i.test(input.intent ?? "")) {
    throw new FmgError("INVALID_INPUT", `"${input.intent}" is an id, not a plan. Pass it as intent_id (--intent-id).`);
  }
  const agent = input.agent_id === undefined ? undefined : getAgent(tx, input.agent_id);
  const intent = input.intent_id === undefined ? undefined : intents.get(tx.db, input.intent_id);
  const summary = input.intent ?? intent?.summary;
  if (summary === undefined) {
    throw new FmgError("INVALID_INPUT", "Cannot check: give intent_id (--intent-id), or a plan as intent (--intent).");
  }
  tx.workspace.actor = agent?.id;
  const scopes = input.scopes?.length ? readDeclarations(tx, input.scopes, summary) : intent?.scopes ?? [];
  const agentName = (intent ? ownerOf(tx, intent) : agent)?.name ?? "this plan";
  const found = intent && scopes === intent.scopes && input.intent === undefined
    ? { conflicts: openConflictsOf(tx, intent.id).map(presented), ephemeral: false }
    : preview(tx, { id: intent?.id ?? null, agentName, summary, scopes });
  return {
    ...found,
    conflicts: found.conflicts.toSorted(strongestFirst),
    checked_intents: countFiled(tx.db) - Number(!!intent && LIVE_STATUSES.includes(intent.status)),
    blocking: found.conflicts.some(({ severity }) => severity === "HIGH"),
    policy: "Findings never stop work, but an open HIGH conflict blocks acceptance.",
    ...scopes.length === 0 && { warnings: [NO_SCOPES] },
    as_of_event: latestSeq(tx.db),
  };
}

function preview(tx: Transaction, subject: Subject): Pick<Report, "conflicts" | "ephemeral" | "stopped_work"> {
  const encounters = meetLiveWork(tx, subject);
  const conflicts = encounters.flatMap((encounter) =>
    worthReporting(encounter).map(({ identity: _, ...finding }): Conflict => ({
      id: newId("eph"),
      ...finding,
      source_intent_id: subject.id,
      target_intent_id: encounter.other.id,
      evidence: { ...finding.evidence, ephemeral: true },
      status: "OPEN",
      detected_at: tx.now,
    }))
  );
  const stopped_work = encounters.filter(({ stranded }) => stranded).map(({ other, owner }) => (
    { intent_id: other.id, agent_id: owner.id, summary: other.summary, owner_stopped_since: owner.last_seen_at }
  ));
  return { conflicts, ephemeral: true, ...stopped_work.length > 0 && { stopped_work } };
}
