import { strongestFirst } from "../conflicts/rules.ts";
import type { DeclaredScope, Scope, ScopeOperation } from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { newId } from "../ledger/ids.ts";

import { actingAgent } from "./acting_agent.ts";
import { dismissLapsedClaimConflicts } from "./claim_work.ts";
import { giveUpClaims } from "./claims.ts";
import { type IntentConflict, openConflictsOf, presented } from "./conflicts.ts";
import { resolveDependencies, setDependencies } from "./dependencies.ts";
import { compareDependents, detectConflicts, type Encounter, reevaluate } from "./detection.ts";
import { indexIntent } from "./intent_index.ts";
import {
  getOwnedIntent,
  type Intent,
  intents,
  type IntentStatus,
  requireStatus,
  statusesThrough,
  taskIdOf,
} from "./intents.ts";
import type { MaybeRemote } from "./origin.ts";
import { readDeclarations } from "./read_scopes.ts";
import { record, type Transaction } from "./workspace.ts";

/** What an agent says of its intent; an amendment gives only the parts that change. */
export interface IntentInput extends Pick<Intent, "target" | "collects"> {
  agent_id: string;
  task: string;
  summary: string;
  rationale?: string;
  scopes?: (string | DeclaredScope)[];
  depends_on?: string[];
  metadata?: Record<string, unknown>;
}

/** A live intent that the publisher should weigh against its own. */
export interface RelatedWork extends MaybeRemote {
  intent_id: string;
  agent_id: string;
  agent: string;
  task: string;
  summary: string;
  status: IntentStatus;
  overlap: {
    scope: Scope;
    your_operation: ScopeOperation;
    their_operation: ScopeOperation;
    interaction: string;
    asserted: boolean;
  }[];
  why_surfaced?: string;
  asserted: boolean;
  owner_stopped_since?: string;
}

/** An intent, with all that it has to do with other work. */
export interface PublishOutcome {
  intent: Intent;
  conflicts: IntentConflict[];
  related_work?: RelatedWork[];
  assessment_required: boolean;
  next?: string;
  warnings?: string[];
}

/** What is said of work that declares nothing, lest no findings be taken for an all-clear. */
export const NO_SCOPES =
  "No scopes were declared, so only the wording was compared. Declare what the work will change.";

/** Stores a new intent and compares it with all live work. Findings never refuse it. */
export function publishIntent(tx: Transaction, input: IntentInput): PublishOutcome {
  const agent = actingAgent(tx, input.agent_id), id = newId("int");
  const intent = intents.insert(tx.db, {
    id,
    agent_id: agent.id,
    task_id: taskIdOf(input.task),
    task: input.task,
    summary: input.summary,
    rationale: input.rationale ?? null,
    scopes: readDeclarations(tx, input.scopes ?? [], input.summary),
    depends_on: resolveDependencies(tx, id, input.depends_on ?? []),
    metadata: input.metadata ?? {},
    ...input.target && { target: input.target },
    ...input.collects && { collects: input.collects },
    status: "INTENT",
    created_at: tx.now,
    updated_at: tx.now,
  });
  record(tx, "intent.published", id, agent.id, intent);
  if (intent.depends_on.length > 0) setDependencies(tx, id, "intent", intent.depends_on);
  const encounters = detectConflicts(tx, intent);
  indexIntent(tx.db, intent);
  return outcomeOf(tx, intent, encounters);
}

/** Replaces an intent's scopes, dependencies or summary, and judges its conflicts afresh. */
export function amendIntent(
  tx: Transaction,
  input: Pick<IntentInput, "agent_id" | "scopes" | "depends_on"> & { intent_id: string; summary?: string },
): PublishOutcome {
  const agent = actingAgent(tx, input.agent_id), before = getOwnedIntent(tx, input.intent_id, agent, "amend");
  requireStatus(before, statusesThrough("VALIDATED"), "amend");
  const summary = input.summary ?? before.summary;
  const intent = intents.update(tx.db, {
    ...before,
    summary,
    scopes: input.scopes ? readDeclarations(tx, input.scopes, summary) : before.scopes,
    depends_on: input.depends_on ? resolveDependencies(tx, before.id, input.depends_on) : before.depends_on,
    updated_at: tx.now,
  });
  record(tx, "intent.amended", intent.id, agent.id, intent);
  setDependencies(tx, intent.id, "intent", intent.depends_on);
  indexIntent(tx.db, intent, before);

  const dropped = new Set(before.scopes.map((scope) => formsOf(scope).full));
  for (const scope of intent.scopes) dropped.delete(formsOf(scope).full);
  giveUpClaims(tx, intent.id, ({ scope }) => dropped.has(formsOf(scope).full));
  dismissLapsedClaimConflicts(tx, intent);

  if (input.depends_on) compareDependents(tx, intent.id);
  return outcomeOf(tx, intent, reevaluate(tx, intent, "the intent was amended"));
}

function outcomeOf(tx: Transaction, intent: Intent, encounters: Encounter[]): PublishOutcome {
  const related = encounters.map(relatedWork).sort((one, other) =>
    Number(!!one.owner_stopped_since) - Number(!!other.owner_stopped_since) ||
    Number(other.asserted) - Number(one.asserted) || other.overlap.length - one.overlap.length
  );
  const hasRelated = related.length > 0;
  return {
    intent,
    conflicts: openConflictsOf(tx, intent.id).reverse().map(presented).sort(strongestFirst),
    ...hasRelated && { related_work: related },
    assessment_required: hasRelated,
    ...hasRelated && { next: "Before you edit, weigh each entry of related_work and record an assessment of it." },
    ...intent.scopes.length === 0 && { warnings: [NO_SCOPES] },
  };
}

function relatedWork({ other, owner, overlaps, findings, stranded }: Encounter): RelatedWork {
  const asserted = overlaps.some((overlap) => overlap.asserted);
  const isWordedAlike = findings.some(({ kind }) => kind === "duplicate_work");
  return {
    intent_id: other.id,
    agent_id: owner.id,
    agent: owner.name,
    task: other.task,
    summary: other.summary,
    status: other.status,
    ...other.origin && { origin: other.origin },
    overlap: overlaps.map(({ source, target, kind, asserted }) => ({
      scope: { kind: source.kind, key: source.key },
      your_operation: source.operation,
      their_operation: target.operation,
      interaction: kind,
      asserted,
    })),
    ...!asserted && { why_surfaced: isWordedAlike ? "similar wording" : "a related scope, or a guessed operation" },
    asserted,
    ...stranded && { owner_stopped_since: owner.last_seen_at },
  };
}
