import type { CodeFinding, SideEvidence } from "../conflicts/find_breaks.ts";
import { findDuplicateMigrations } from "../conflicts/merge_rules/duplicate_migration.ts";
import { linesOf, nearestLine, shownSource } from "../conflicts/merge_rules/line_evidence.ts";
import { findTextualConflicts } from "../conflicts/merge_rules/textual_conflict.ts";
import { rankFindings, RULES, type SeverityOverrides } from "../conflicts/rules.ts";
import { toFmgError } from "../fmg_error.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { newId } from "../ledger/ids.ts";
import { languageOf } from "../symbols/languages/index.ts";
import type { MergeSide } from "../symbols/source_tree.ts";
import { CodeAnalysis } from "./code_analysis.ts";
import type { TreeMerge } from "./lineup.ts";
import type { ScanGap, ScanReport } from "./scan_report.ts";
import type { Side } from "./side.ts";
import { toMerge } from "./to_merge.ts";

/** Runs the rules on pairs of sides, and gathers what they find into one report. */
export class Comparisons {
  readonly #store: ObjectStore;
  readonly #target: Side | null;
  readonly code: CodeAnalysis;
  readonly #findings: CodeFinding[] = [];
  readonly #gaps = new Map<string, ScanGap>();
  readonly #sourceFiles = new Set<string>();
  #count = 0;

  constructor(store: ObjectStore, target: Side | null) {
    this.#store = store;
    this.#target = target;
    this.code = new CodeAnalysis(store);
  }

  /** Compares two sides, whose merge is `trees`. */
  async add(left: Side, right: Side, trees: TreeMerge): Promise<void> {
    const readable = await toMerge(this.#store, trees, [left.name, right.name]);
    if (!readable) return;
    const { merge, links } = readable;
    const withheld = new Set(trees.withheld.map(({ path }) => path));
    const conflicts = trees.conflicts.filter(({ paths }) => !paths.some((path) => withheld.has(path)));
    const { findings, gaps } = await this.code.check(readable);
    findings.push(...await findTextualConflicts(merge, conflicts), ...await findDuplicateMigrations(merge));
    for (const finding of findings) {
      await this.#pointAtOwnLine(finding, finding.evidence.left, left, merge.left);
      await this.#pointAtOwnLine(finding, finding.evidence.right, right, merge.right);
      this.#findings.push(left === this.#target ? leftToTheSide(finding) : finding);
    }

    this.#count++;
    for (const { name, changes } of [merge.left, merge.right]) {
      for (const { path } of changes) if (languageOf(path)) this.#sourceFiles.add(`${name}\0${path}`);
    }
    // The target's other files are history, and listing them would bury the gaps in the work itself.
    const isNews = ({ side, reason }: ScanGap) => side !== this.#target?.name || reason !== "unsupported language";
    for (const gap of [...gaps, ...links].filter(isNews)) this.addGap(gap);
    for (const place of trees.withheld) this.addGap({ ...place, reason: "conflicts with target" });
  }

  addGap({ side, path, reason, detail }: ScanGap): void {
    const gap = { side, path, reason, ...detail && { detail } };
    this.#gaps.set(JSON.stringify(gap), gap);
  }

  /** Runs a step that concerns one side. If it fails, that becomes a gap and the scan goes on. */
  async orGap<T>(side: string, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      const { code, message } = toFmgError(error);
      // A full disk is no fault of that side's, and must not let work pass the gate without being compared.
      if (code === "RESOURCE_LIMIT") throw error;
      this.addGap({ side, path: null, reason: "not compared", detail: message });
    }
  }

  async report(sides: readonly Side[], severities: SeverityOverrides = {}): Promise<ScanReport> {
    for (const { name, omitted } of sides) {
      for (const { path, reason } of omitted) this.addGap({ side: name, path, reason: "left out", detail: reason });
    }
    const inTextOrder = <T>(items: T[], text: (item: T) => string) => items.sort((a, b) => text(a) < text(b) ? -1 : 1);
    const findings = inTextOrder(this.#findings, ({ evidence, explanation }) => evidence.should_change + explanation);
    // Setting a rule to what it already is must not turn its guesses into proofs.
    const changed = Object.fromEntries(
      Object.entries(severities).filter(([rule, level]) => level !== RULES[rule]?.severity),
    );
    const detected_at = new Date().toISOString();
    const conflicts = rankFindings(findings, changed).map((finding) => (
      {
        id: newId("eph"),
        ...finding,
        source_intent_id: null,
        target_intent_id: null,
        status: "OPEN" as const,
        detected_at,
      }
    ));
    const gaps = inTextOrder([...this.#gaps], ([key]) => key).map(([, gap]) => gap);
    const unread = gaps.filter(({ reason }) => !["unresolved", "conflicts with target"].includes(reason));
    const analysed = this.#sourceFiles.difference(new Set(unread.map(({ side, path }) => `${side}\0${path}`)));
    return {
      conflicts,
      blocking: conflicts.some(({ severity }) => severity === "HIGH"),
      coverage: { comparisons: this.#count, files_analysed: analysed.size, gaps },
      target: this.#target && { name: this.#target.name, commit: this.#target.commit },
      sides: await Promise.all(sides.map(async ({ name, commit, worktree, tree, origin }) => (
        { name, commit, worktree, uncommitted: tree !== await this.#store.treeOf(commit), ...origin && { origin } }
      ))),
    };
  }

  /** Rules see a side carried onto the target, but its author sees the file without the target's newer lines. */
  async #pointAtOwnLine(finding: CodeFinding, evidence: SideEvidence, side: Side, carried: MergeSide): Promise<void> {
    const { file, line, source } = evidence;
    const own = this.#store.tree(side.tree);
    if ((await own.entry(file))?.id === (await carried.tree.entry(file))?.id) return;
    // What a side removed is shown as it was in the base, and has no line of its own.
    if (shownSource((await linesOf(carried.tree, file))[line - 1]) !== source) return;
    evidence.line = nearestLine(await linesOf(own, file), source, line) ?? line;
    finding.explanation = finding.explanation.replace(`${file}:${line}.`, () => `${file}:${evidence.line}.`);
  }
}

/** What is on the target has landed, so even where its line is the one to mend, that is the other side's job. */
function leftToTheSide(finding: CodeFinding): CodeFinding {
  const { left: target, right: side, should_change } = finding.evidence;
  const suggestion = finding.kind === "textual_conflict"
    ? `${side.side} should merge ${target.side} and resolve ${finding.evidence.symbol}.`
    : should_change === target.side
    ? `${side.side} should merge ${target.side}, then bring ${target.file}:${target.line} in line with its own change.`
    : finding.suggestion;
  return { ...finding, suggestion, evidence: { ...finding.evidence, should_change: side.side } };
}
