import { nameOf } from "../symbols/code_symbols.ts";
import { isForwarding } from "../symbols/facts.ts";
import type { FactsSource } from "../symbols/facts_source.ts";
import { Resolver } from "../symbols/resolver.ts";
import { settleEach } from "../symbols/settle.ts";
import { analyseSide, type CoverageGap, type SideAnalysis } from "../symbols/side_analysis.ts";
import type { Merge } from "../symbols/source_tree.ts";
import { TreeProject } from "../symbols/tree_project.ts";
import type { Break, Pair, Spot } from "./code_rules/code_rule.ts";
import { PAIR_RULES, USE_RULES } from "./code_rules/index.ts";
import type { Finding } from "./conflict.ts";
import { shownSource, type SideEvidence } from "./merge_rules/line_evidence.ts";
import { counterpart, mayBeAffected } from "./new_uses.ts";

export type { SideEvidence };

/** A finding about code. `should_change` is the name of a side. */
export interface CodeFinding extends Finding {
  evidence: {
    rule: string;
    symbol: string;
    left: SideEvidence;
    right: SideEvidence;
    should_change: string;
    new_name?: string;
  };
}

interface RuleBreak extends Break {
  rule: { id: string; kind: string };
}

const SCORES = { HIGH: 1, MEDIUM: 0.5, LOW: 0.2 };

/** Finds what is wrong in a merge and on neither side alone, and says what could not be analysed. */
export async function findBreaks(
  merge: Merge,
  facts: FactsSource,
): Promise<{ findings: CodeFinding[]; gaps: CoverageGap[] }> {
  const [left, right] = await Promise.all(
    [merge.left, merge.right].map((side) => analyseSide(merge.base, side, facts)),
  ) as [SideAnalysis, SideAnalysis];
  const gaps = [...left.gaps, ...right.gaps];
  const changed = [...new Set([...left.changed, ...right.changed])];
  let merged: ReturnType<Pair["merged"]> | undefined;
  const pair: Pair = { left, right, merged: () => merged ??= openMerge(merge, left, right, changed, facts) };

  const breaks: RuleBreak[][] = [];
  for (const [user, other] of [[left, right], [right, left]] as const) {
    if (!await mayBeAffected(user, other)) continue;
    const own = new Resolver(new TreeProject(user.side.tree, facts, changed, user.untrusted));
    breaks.push(await checkNewUses(user, other, own, (await pair.merged()).resolver, gaps));
  }
  for (const rule of PAIR_RULES) {
    for (const check of rule.checks) breaks.push((await check(pair)).map((found) => ({ ...found, rule })));
  }
  return { findings: await settleEach(distinct(breaks.flat()), (found) => toFinding(found, left)), gaps };
}

async function openMerge(merge: Merge, left: SideAnalysis, right: SideAnalysis, changed: string[], facts: FactsSource) {
  const conflicted = new Set(merge.conflicted);
  const untrusted = new Set([...conflicted, ...left.untrusted, ...right.untrusted]);
  const project = new TreeProject(merge.merged, facts, changed, untrusted);
  await settleEach(left.sharedWith(right), (versions) => {
    const [{ path }] = versions;
    const errors = versions.map(({ facts }) => facts.errors.length);
    if ((project.file(path)?.facts.errors.length ?? 0) > Math.max(...errors)) untrusted.add(path);
  });
  return { tree: merge.merged, resolver: new Resolver(project), conflicted };
}

async function checkNewUses(
  user: SideAnalysis,
  other: SideAnalysis,
  resolver: Resolver,
  inMerge: Resolver,
  gaps: CoverageGap[],
) {
  const removed = other.diffs.flatMap(({ before, after, relocated }) =>
    before && !isForwarding(before.definition) && (!after || (relocated && nameOf(after) !== nameOf(before)))
      ? [before]
      : []
  );
  const removedByName = new Map(removed.map((symbol) => [symbol.definition.name, symbol]));
  const results = await settleEach(user.newReferences, (placed): RuleBreak | CoverageGap | undefined => {
    const merged = counterpart(placed, other, inMerge);
    if (!merged) return undefined;
    const use = { own: { ...placed, resolver }, merged, user, other };
    for (const rule of USE_RULES) {
      for (const check of rule.checks) {
        const found = check(use);
        if (found) return { ...found, rule };
      }
    }
    const { file, reference } = placed;
    const suspect = reference.use === "name" && removedByName.get(reference.name);
    if (!suspect || suspect.file.language !== file.language) return undefined;
    if (inMerge.resolve(merged.file, merged.reference.term).status !== "unknown") return undefined;
    const detail = `line ${reference.line}: \`${reference.name}\` may be \`${nameOf(suspect)}\`, ` +
      `which ${other.name} removes or renames`;
    return { path: file.path, side: user.name, reason: "unresolved", detail };
  });
  for (const result of results) if (result && "reason" in result) gaps.push(result);
  return results.filter((result) => result !== undefined && "rule" in result);
}

/** One finding for each symbol and file to mend, the most severe first. */
function distinct(breaks: RuleBreak[]): RuleBreak[] {
  const proved = new Set(breaks.filter(({ severity }) => severity === "HIGH").map(({ scope }) => scope.key));
  const telling = breaks.filter(({ severity, scope }) => severity === "HIGH" || !proved.has(scope.key));
  const groups = Map.groupBy(
    telling,
    ({ scope, spots: [{ side, path }] }) => JSON.stringify([scope.key, side.name, path]),
  );
  return [...groups.values()].map(([first]) => first!).sort((a, b) => SCORES[b.severity] - SCORES[a.severity]);
}

function toFinding(
  { rule, severity, scope, spots, explanation, suggestion, newName }: RuleBreak,
  left: SideAnalysis,
): CodeFinding {
  const [toMend, opposite] = spots.map(toEvidence) as [SideEvidence, SideEvidence];
  const sides = spots[0].side === left ? { left: toMend, right: opposite } : { left: opposite, right: toMend };
  const evidence = {
    rule: rule.id,
    symbol: scope.key,
    ...sides,
    should_change: toMend.side,
    ...newName && { new_name: newName },
  };
  return { kind: rule.kind, severity, score: SCORES[severity], scope, explanation, suggestion, evidence };
}

function toEvidence({ side, project, path, line }: Spot): SideEvidence {
  return { side: side.name, file: path, line, source: shownSource(project.text(path)?.split("\n", line)[line - 1]) };
}
