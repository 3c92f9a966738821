import type { Merge, MergeSide } from "../../symbols/source_tree.ts";
import type { CodeFinding } from "../find_breaks.ts";
import { lineEvidence, linesOf, shownSource, type SideEvidence } from "./line_evidence.ts";

/** Something that would stop `git merge`. */
export interface TextConflict {
  /** Git's name for it, such as "contents", "modify/delete" or "directory rename suggested". */
  type: string;
  paths: string[];
}

/** One finding for each file that Git could not merge by itself. */
export function findTextualConflicts(merge: Merge, conflicts: readonly TextConflict[]): Promise<CodeFinding[]> {
  // Git can report one file twice, as "binary" and then as "contents".
  const byFile = Map.groupBy(conflicts, ({ paths }) => paths[0]!);
  return Promise.all(Array.from(byFile.values(), ([conflict]) => toFinding(merge, conflict!)));
}

async function toFinding(merge: Merge, { type, paths }: TextConflict): Promise<CodeFinding> {
  const [ours, theirs] = firstHunk(await linesOf(merge.merged, paths[0]!));
  const [left, right] = await Promise.all([locate(merge.left, paths, ours), locate(merge.right, paths, theirs)]);
  const path = type === "file/directory" ? paths.at(-1)! : paths[0]!;
  return {
    kind: "textual_conflict",
    severity: "MEDIUM",
    score: 0.5,
    scope: { kind: "file", key: path },
    explanation: `${await whatClashes(merge, type, paths)}, so Git will stop the merge.`,
    suggestion: `${right.side} should merge ${left.side} and resolve ${path}, or the two should agree who changes it.`,
    evidence: { rule: "FM-M001", symbol: path, left, right, should_change: right.side },
  };
}

async function whatClashes({ base, left, right }: Merge, type: string, paths: string[]): Promise<string> {
  const both = `${left.name} and ${right.name}`;
  const [path, second] = paths as [string, string?];
  const [lacking, having] = await left.tree.entry(second ?? path) ? [right, left] : [left, right];
  switch (type) {
    case "contents":
      return await base.entry(path)
        ? `${both} change the same lines of ${path}`
        : `${both} each write their own ${path}`;
    case "binary":
      return `${both} both change the binary file ${path}`;
    case "modify/delete":
      return `${lacking.name} deletes ${path}, which ${having.name} changes`;
    case "directory rename suggested":
      return `${having.name} adds ${second} to a folder that ${lacking.name} renames (it would become ${path})`;
    case "file/directory":
      return `${both} disagree on whether ${second} is a file or a folder`;
    default:
      return `${both} have a ${type} conflict at ${paths.join(", ")}`;
  }
}

interface HunkStart {
  line: number;
  source?: string;
}

/** Where each side's part of the first conflict starts. The lines above it hold both sides' edits, so it is a hint. */
function firstHunk(lines: string[]): [HunkStart, HunkStart] | [] {
  const start = lines.findIndex((line) => /^<{7,} [0-9a-f]{40}/.test(line));
  const middle = lines.findIndex((line, index) => index > start && /^={7,}\r?$/.test(line));
  const end = lines.findIndex((line, index) => index > middle && /^>{7,} [0-9a-f]{40}/.test(line));
  if (start < 0 || middle < 0) return [];
  const startOf = (part: string[]) => ({
    line: start + 1,
    source: part.map((line) => shownSource(line)).find(Boolean),
  });
  return [startOf(lines.slice(start + 1, middle)), startOf(lines.slice(middle + 1, end))];
}

/** A renamed file has another path on each side, so this looks for the one that the side has. */
async function locate(side: MergeSide, paths: string[], hunk?: HunkStart): Promise<SideEvidence> {
  for (const path of paths) {
    if (await side.tree.entry(path)) return await lineEvidence(side, path, hunk?.line, hunk?.source);
  }
  return await lineEvidence(side, paths.at(-1)!);
}
