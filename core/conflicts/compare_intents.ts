import { destructiveVsAdditive } from "./intent_rules/destructive_vs_additive.ts";
import { divergentRewrite } from "./intent_rules/divergent_rewrite.ts";
import { duplicateWork } from "./intent_rules/duplicate_work.ts";
import { identityOf, type IntentFinding, type Overlap, type Plan, type Verdict } from "./intent_rules/overlap.ts";
import { sharedContract } from "./intent_rules/shared_contract.ts";
import { matchDeclarations } from "./match_scopes.ts";
import { formsOf } from "./scope_forms.ts";

/** Exactly one of these applies to any overlap. */
const OVERLAP_RULES = [destructiveVsAdditive, divergentRewrite, sharedContract];

/** The kinds of finding that comparing two intents can give. */
export const COMPARED_KINDS = ["destructive_vs_additive", "divergent_rewrite", "shared_contract", "duplicate_work"];

/** How two intents relate. Each overlap carries the kind of its finding. */
export interface Comparison {
  overlaps: (Overlap & { kind: string })[];
  findings: IntentFinding[];
}

/** Runs the intent rules on two intents. It gives one finding per pair of scopes that meet, strongest first. */
export function compareIntents(source: Plan, target: Plan): Comparison {
  const overlaps: Overlap[] = [];
  for (const mine of source.scopes) {
    for (const theirs of target.scopes) {
      // Code against code is for the scan to judge, which can prove a break.
      const match = !(mine.observed && theirs.observed) && matchDeclarations(mine, theirs);
      if (!match) continue;
      overlaps.push({
        ...match,
        source: { ...mine, agentName: source.agentName },
        target: { ...theirs, agentName: target.agentName },
        asserted: match.certain && !mine.inferred && !theirs.inferred,
      });
    }
  }
  overlaps.sort((one, other) => Number(other.asserted) - Number(one.asserted) || other.overlap - one.overlap);
  const findings = overlaps.map((overlap) =>
    findingOf(overlap, OVERLAP_RULES.flatMap((rule) => rule(overlap) ?? [])[0]!)
  );
  // Which of equally strong overlaps comes first depends on who is the source, and the finding must not.
  const [first] = overlaps,
    strongest = overlaps.filter((each) => each.asserted === first!.asserted && each.overlap === first!.overlap);
  const best = strongest.find((each) => each.source.operation === each.target.operation) ?? first;
  const duplicate = duplicateWork(source, target, best);
  return {
    overlaps: overlaps.map((overlap, index) => ({ ...overlap, kind: findings[index]!.kind })),
    findings: duplicate ? [...findings, duplicate] : findings,
  };
}

function findingOf({ source, target, overlap, asserted, how }: Overlap, { rule, ...verdict }: Verdict): IntentFinding {
  return {
    ...verdict,
    identity: identityOf(verdict.kind, source, target),
    score: Math.round(970 * overlap) / 1000,
    scope: { kind: source.kind, key: source.key },
    evidence: {
      rule,
      asserted,
      source_operation: source.operation,
      target_operation: target.operation,
      source_operation_inferred: source.inferred ?? false,
      target_operation_inferred: target.inferred ?? false,
      source_scope: formsOf(source).alias,
      target_scope: formsOf(target).alias,
      overlap: how,
      detected_before_code: !source.observed && !target.observed,
      ...source.observed && { source_operation_observed: true },
      ...target.observed && { target_operation_observed: true },
    },
  };
}
