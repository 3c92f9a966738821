import { formsOf } from "../scope_forms.ts";
import { jaccard, tokensOf } from "../tokens.ts";
import type { IntentFinding, Overlap, Plan } from "./overlap.ts";

/** The share of words at which two summaries alone suggest the same work. */
export const SIMILAR_SUMMARIES = 0.62;

/** The lower share that is enough when the intents also do the same to one scope. */
const SIMILAR_WITH_OVERLAP = 0.42;

/** FM-C004: two intents are worded alike. `best` is their strongest overlap, if they have one. */
export function duplicateWork(source: Plan, target: Plan, best: Overlap | undefined): IntentFinding | null {
  const similarity = jaccard(tokensOf(source.summary), tokensOf(target.summary));
  const sameOperation = best !== undefined && best.source.operation === best.target.operation;
  if (similarity < SIMILAR_SUMMARIES && !(sameOperation && similarity > SIMILAR_WITH_OVERLAP)) return null;
  return {
    identity: "duplicate_work",
    kind: "duplicate_work",
    severity: "MEDIUM",
    score: Math.round(1000 * Math.min(0.96, 0.55 + 0.4 * similarity)) / 1000,
    scope: best ? { kind: best.source.kind, key: best.source.key } : null,
    explanation: `${target.agentName} and ${source.agentName} describe their goals in much the same words, ` +
      "and may be doing the same work twice.",
    suggestion: "Compare the goals and coordinate: split the work, or let one of you take all of it.",
    evidence: {
      rule: "FM-C004",
      summary_jaccard: similarity,
      asserted: false,
      source_scope: best ? formsOf(best.source).alias : null,
      target_scope: best ? formsOf(best.target).alias : null,
    },
  };
}
