import type { SideEvidence } from "../../core/conflicts/find_breaks.ts";
import type { ScanConflict, ScanGap, ScanReport } from "../../core/scan/scan_report.ts";
import { count, indent, type Lines, paragraphs } from "../layout.ts";
import { paint } from "../style.ts";
import { severity } from "../views.ts";

const MAX_GAPS = 12;
const MAX_PATHS = 3;

const GAP_WORDS: Record<ScanGap["reason"], string> = {
  "unsupported language": "checked for textual conflicts only",
  "syntax error": "does not parse",
  "too large": "too large to read, or not in this clone",
  "binary": "binary",
  "too complex": "too deeply nested to parse",
  "unresolved": "could not be resolved",
  "symlink": "a symbolic link, not followed",
  "submodule": "a submodule, not looked into",
  "conflicts with target": "not compared with other work until its conflict with the target is resolved",
  "left out": "left out",
  "not compared": "not compared",
};

/** A scan for people: each finding with both sides' lines, then what was not checked, then the verdict. */
export function scanView(report: ScanReport): Lines {
  return paragraphs(...report.conflicts.map(findingView), gapsView(report.coverage.gaps), verdict(report));
}

/** One finding, with the side that should change last. */
function findingView({ severity: level, explanation, suggestion, evidence }: ScanConflict): Lines {
  const { left, right, rule, symbol, should_change } = evidence;
  const width = Math.max(left.side.length, right.side.length);
  const place = ({ side, file, line, source }: SideEvidence) => [
    `${paint("cyan", side.padEnd(width))}  ${file}:${line}`,
    source !== "" && `${" ".repeat(width)}  ${paint("dim", "|")} ${source}`,
  ];
  return [
    `${severity(level)}  ${paint("bold", symbol)}  ${paint("dim", rule)}`,
    indent([
      explanation,
      indent((should_change === left.side ? [right, left] : [left, right]).map(place)),
      `${paint("bold", "Fix:")} ${suggestion}`,
    ]),
  ];
}

/** A gap in a sentence, without its side or path. */
export function describeGap({ reason, detail }: ScanGap): string {
  return reason === "not compared" ? detail! : [GAP_WORDS[reason], detail].filter(Boolean).join(": ");
}

function gapsView(gaps: ScanGap[]): Lines {
  // Files in other languages are routine, so they come last and share one line, whichever side they are on.
  const isRoutine = ({ reason }: ScanGap) => reason === "unsupported language";
  const groups = [...Map.groupBy(gaps.filter((gap) => !isRoutine(gap)), (gap) => gap.side + describeGap(gap)).values()];
  const line = (group: ScanGap[]) => {
    const paths = [...new Set(group.flatMap(({ path }) => path ?? []))];
    const more = paths.length > MAX_PATHS ? ` and ${paths.length - MAX_PATHS} more` : "";
    return [paths.slice(0, MAX_PATHS).join(", ") + more, describeGap(group[0]!)].filter(Boolean).join(": ");
  };
  return gaps.length > 0 && [
    paint("yellow", "Not fully checked:"),
    indent([
      groups.slice(0, MAX_GAPS).map((group) => `${paint("cyan", group[0]!.side)}  ${line(group)}`),
      groups.length > MAX_GAPS && `${groups.length - MAX_GAPS} more with --json`,
      gaps.some(isRoutine) && line(gaps.filter(isRoutine)),
    ]),
  ];
}

function verdict({ conflicts, sides, target, coverage }: ScanReport): string {
  const worktrees = sides.filter(({ worktree }) => worktree).length, refs = sides.length - worktrees;
  const scanned =
    [worktrees > 0 && count(worktrees, "worktree"), (refs > 0 || worktrees === 0) && count(refs, "ref")].filter(Boolean)
      .join(" and ") +
    (target ? ` against ${target.name}` : "");
  const effort = `${count(coverage.comparisons, "comparison")}, ${
    count(coverage.files_analysed, "changed source file")
  }`;
  const tally = [...Map.groupBy(conflicts, (conflict) => conflict.severity)]
    .map(([level, found]) => `${found.length} ${severity(level)}`).join(", ");
  const isWhole = coverage.gaps.every(({ reason }) => reason === "unsupported language");
  const clean = isWhole ? paint("green", "No conflicts") : "No conflicts in what could be checked";
  const detail = coverage.comparisons > 0 ? effort : "no two have separate work";
  return `${tally || clean}. Scanned ${scanned} (${detail}).`;
}
