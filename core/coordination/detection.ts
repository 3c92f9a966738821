import { compareIntents, type Comparison } from "../conflicts/compare_intents.ts";
import type { IntentFinding } from "../conflicts/intent_rules/overlap.ts";
import { rankFindings, strongestFirst } from "../conflicts/rules.ts";
import { shortId } from "../ledger/ids.ts";
import type { Agent } from "./agents.ts";
import { isStranded } from "./claims.ts";
import {
  dismissConflict,
  findConflict,
  type IntentConflict,
  isNews,
  isOpen,
  openConflictsOf,
  otherSide,
  presented,
  recordFinding,
} from "./conflicts.ts";
import { orderedWith } from "./dependencies.ts";
import { findCandidates } from "./intent_index.ts";
import { type Intent, intents, LIVE_STATUSES, ownerOf } from "./intents.ts";
import { post } from "./messages.ts";
import type { Transaction } from "./workspace.ts";

/** What a piece of work has to do with one live intent. */
export interface Encounter extends Comparison {
  other: Intent;
  owner: Agent;
  /** Nobody is at the other work any more, so only a HIGH against it is worth storing. */
  stranded: boolean;
}

/** Work to compare: an intent, or a plan that has no id yet. */
export interface Subject extends Pick<Intent, "summary" | "scopes"> {
  id: string | null;
  agentName: string;
}

/** Compares work with every live intent that could relate to it. Nothing is stored. */
export function meetLiveWork(tx: Transaction, subject: Subject): Encounter[] {
  const severities = tx.workspace.config.family("conflicts.severity.*");
  let ordered: Set<string> | undefined;
  return findCandidates(tx.db, subject).flatMap((other) => {
    if (other.id === subject.id) return [];
    const owner = ownerOf(tx, other);
    const comparison = compareIntents(subject, { ...other, agentName: owner.name });
    if (comparison.findings.length === 0) return [];
    const findings = rankFindings(comparison.findings, severities).map((finding) => {
      if (finding.severity !== "HIGH" || !subject.id) return finding;
      return (ordered ??= orderedWith(tx, subject.id)).has(other.id) ? asOrdered(finding) : finding;
    });
    return { ...comparison, findings, other, owner, stranded: isStranded(tx, other, owner) };
  });
}

/** A finding between intents that `depends_on` puts in order, which never block each other. */
export function asOrdered(finding: IntentFinding): IntentFinding {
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
  const news = findings.map((finding) => isNews(finding, findConflict(tx, [intent.id, other.id], finding.identity)));
  const stored = findings.map((finding) => presented(recordFinding(tx, intent, other.id, finding)));
  const [strongest, ...rest] = stored.filter((_, index) => news[index]).sort(strongestFirst);
  if (strongest && other.agent_id !== intent.agent_id) {
    const text = `${strongest.severity} conflict ${shortId(strongest.id)} with your intent ${shortId(other.id)}` +
      `${rest.length > 0 ? ` (and ${rest.length} more)` : ""}: ${strongest.explanation} ${strongest.suggestion}`;
    post(tx, { from: intent.agent_id, to: other.agent_id, text, conflictId: strongest.id });
  }
  return stored;
}

/** Compares an intent with all live work, and stores what is new or has changed in severity. */
export function detectConflicts(tx: Transaction, intent: Intent): Encounter[] {
  const encounters = meetLiveWork(tx, { ...intent, agentName: ownerOf(tx, intent).name });
  for (const encounter of encounters) {
    const changed = worthReporting(encounter).filter((finding) => {
      const known = findConflict(tx, [intent.id, encounter.other.id], finding.identity);
      return isNews(finding, known) || known!.severity !== finding.severity && isOpen(known!);
    });
    storeFindings(tx, intent, encounter.other, changed);
  }
  return encounters;
}

/** Brings an intent's conflicts in line with what it declares now: new ones open, and those without a cause lapse. */
export function reevaluate(tx: Transaction, intent: Intent, reason: string): Encounter[] {
  const encounters = detectConflicts(tx, intent);
  const current = new Map(encounters.map(({ other, findings }) => [other.id, findings]));
  for (const conflict of openConflictsOf(tx, intent.id)) {
    if (conflict.kind === "overlapping_claim") continue;
    const other = intents.get(tx.db, otherSide(conflict, intent.id));
    // Landed work has left the index, but a conflict with it stands for as long as its cause does.
    const findings = LIVE_STATUSES.includes(other.status)
      ? current.get(other.id) ?? []
      : compareIntents({ ...intent, agentName: "" }, { ...other, agentName: "" }).findings;
    if (!findings.some(({ identity }) => identity === conflict.identity)) dismissConflict(tx, conflict, intent, reason);
  }
  return encounters;
}
