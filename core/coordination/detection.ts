import { COMPARED_KINDS, compareIntents, type Comparison } from "../conflicts/compare_intents.ts";
import type { IntentFinding } from "../conflicts/intent_rules/overlap.ts";
import { rankFindings, strongestFirst } from "../conflicts/rules.ts";
import { shortId } from "../ledger/ids.ts";
import type { Agent } from "./agents.ts";
import { isStranded } from "./claims.ts";
import {
  dismissConflict,
  findConflict,
  hasChanged,
  type IntentConflict,
  isNews,
  isOpen,
  openConflictsOf,
  otherSide,
  presented,
  recordFinding,
} from "./conflicts.ts";
import { allDependents, orderedWith } from "./dependencies.ts";
import { effectiveScopes } from "./effective_scopes.ts";
import { findCandidates } from "./intent_index.ts";
import { type Intent, intents, isLive, isPartOrWhole, ownerOf } from "./intents.ts";
import { post } from "./messages.ts";
import { displayName } from "./origin.ts";
import { applyVotes } from "./sync/votes.ts";
import type { Transaction } from "./workspace.ts";

/** What a piece of work has to do with one live intent. */
export interface Encounter extends Comparison {
  other: Intent;
  owner: Agent;
  /** Nobody is at the other work any more, so only a HIGH against it is worth storing. */
  stranded: boolean;
}

/** Work to compare: an intent, or a plan that has no id yet. */
export interface Subject extends Pick<Intent, "summary" | "scopes" | "target" | "collects"> {
  id: string | null;
  agentName: string;
}

/** Compares work with every live intent that could relate to it. Nothing is stored. */
export function meetLiveWork(tx: Transaction, subject: Subject): Encounter[] {
  return findCandidates(tx.db, subject).flatMap((other) => {
    if (other.id === subject.id || isPartOrWhole(subject, other)) return [];
    const owner = ownerOf(tx, other), scopes = effectiveScopes(tx, other);
    tx.workspace.meter?.compare(subject.scopes, scopes);
    const comparison = compareIntents(subject, { ...other, agentName: displayName(owner), scopes });
    if (comparison.findings.length === 0) return [];
    const findings = weigh(tx, subject.id, other.id, comparison.findings);
    return { ...comparison, findings, other, owner, stranded: isStranded(tx, other, owner) };
  });
}

/** Gives findings their configured severity, strongest first. Intents that `depends_on` puts in order never block each other. */
export function weigh(
  tx: Transaction,
  intentId: string | null,
  otherId: string,
  findings: IntentFinding[],
): IntentFinding[] {
  const ranked = rankFindings(findings, tx.workspace.config.family("conflicts.severity.*"));
  const isOrdered = intentId && ranked[0]?.severity === "HIGH" && orderedWith(tx, intentId).has(otherId);
  return isOrdered ? ranked.map((finding) => finding.severity === "HIGH" ? asOrdered(finding) : finding) : ranked;
}

function asOrdered(finding: IntentFinding): IntentFinding {
  return {
    ...finding,
    severity: "MEDIUM",
    suggestion: "One depends on the other, so neither is blocked: the later must build on the earlier's commit.",
    evidence: { ...finding.evidence, ordered_by_dependency: true },
  };
}

/** The findings of an encounter that deserve anyone's attention. */
export function worthReporting({ findings, stranded }: Encounter): IntentFinding[] {
  return stranded ? findings.filter(({ severity }) => severity === "HIGH") : findings;
}

/** Stores findings between two intents, and tells the other's owner of those that are news. */
export function storeFindings(
  tx: Transaction,
  intent: Intent,
  other: Intent,
  findings: IntentFinding[],
): IntentConflict[] {
  tx.workspace.meter?.store(findings.length);
  const news = findings.map((finding) => isNews(finding, findConflict(tx, [intent.id, other.id], finding.identity)));
  const stored = findings.map((finding) => recordFinding(tx, intent, other.id, finding));
  const [strongest, ...rest] = stored.filter((_, index) => news[index]).sort(strongestFirst);
  if (strongest && other.agent_id !== intent.agent_id) {
    const text = `${strongest.severity} conflict ${shortId(strongest.id)} with your intent ${shortId(other.id)}` +
      `${rest.length > 0 ? ` (and ${rest.length} more)` : ""}: ${strongest.explanation} ${strongest.suggestion}`;
    post(tx, { from: intent.agent_id, to: other.agent_id, text, conflictId: strongest.id, lapses: rest.length === 0 });
  }
  return stored.map((conflict) => presented(intent.origin || other.origin ? applyVotes(tx, conflict) : conflict));
}

/** Like {@link storeFindings}, for only those that are new or have changed. */
export function storeChanges(tx: Transaction, intent: Intent, other: Intent, findings: IntentFinding[]): void {
  const changed = findings.filter((finding) => {
    const known = findConflict(tx, [intent.id, other.id], finding.identity);
    return isNews(finding, known) || isOpen(known!) && hasChanged(finding, known!);
  });
  storeFindings(tx, intent, other, changed);
}

/** Compares an intent with all live work, and stores what is new or has changed. */
export function detectConflicts(tx: Transaction, intent: Intent): Encounter[] {
  const scopes = effectiveScopes(tx, intent);
  const encounters = meetLiveWork(tx, { ...intent, scopes, agentName: displayName(ownerOf(tx, intent)) });
  for (const encounter of encounters) storeChanges(tx, intent, encounter.other, worthReporting(encounter));
  return encounters;
}

/** Whatever waits for an intent is put in order, or out of it, with the same work as that intent. */
export function compareDependents(tx: Transaction, intentId: string): void {
  const dependents = allDependents(tx, intentId, "intent").map((id) => intents.get(tx.db, id));
  for (const dependent of dependents.filter(isLive)) detectConflicts(tx, dependent);
}

/** Brings an intent's conflicts in line with what it declares now: new ones open, and those without a cause lapse. */
export function reevaluate(tx: Transaction, intent: Intent, reason: string): Encounter[] {
  const encounters = detectConflicts(tx, intent);
  const planOf = (each: Intent) => ({ ...each, agentName: "", scopes: effectiveScopes(tx, each) });
  const current = new Map(encounters.map(({ other, findings }) => [other.id, findings]));
  for (const conflict of openConflictsOf(tx, intent.id)) {
    // Claims, uses and code each have their own occasion to be judged again.
    if (!COMPARED_KINDS.includes(conflict.kind)) continue;
    const other = intents.get(tx.db, otherSide(conflict, intent.id));
    // Landed work has left the index, but a conflict with it stands for as long as its cause does.
    const findings = isLive(other)
      ? current.get(other.id) ?? []
      : compareIntents(planOf(intent), planOf(other)).findings;
    if (!findings.some(({ identity }) => identity === conflict.identity)) dismissConflict(tx, conflict, intent, reason);
  }
  return encounters;
}
