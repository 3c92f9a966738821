import type { MergeSide, SourceTree } from "../../symbols/source_tree.ts";

const SOURCE_LENGTH = 200;

/** What a finding shows of one side. */
export interface SideEvidence {
  side: string;
  file: string;
  line: number;
  source: string;
}

/** A text file's lines; none if it is absent, binary or too large. */
export async function linesOf(tree: SourceTree, path: string): Promise<string[]> {
  const entry = await tree.entry(path);
  const bytes = entry?.type === "file" ? await tree.read(entry.id) : null;
  return bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes).split("\n") : [];
}

/** A line as findings show it. */
export function shownSource(line = ""): string {
  return line.trim().slice(0, SOURCE_LENGTH);
}

/** The number of the line that reads as `source` and is nearest to the line `near`, if there is one. */
export function nearestLine(lines: readonly string[], source: string, near: number): number | undefined {
  const matches = lines.flatMap((line, index) => shownSource(line) === source ? index + 1 : []);
  return matches.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0];
}

/** What a side has at a line of a file. Given `source`, it is the nearest line that reads so. */
export async function lineEvidence(side: MergeSide, file: string, near = 1, source?: string): Promise<SideEvidence> {
  const lines = await linesOf(side.tree, file);
  const line = (source && nearestLine(lines, source, near)) || Math.max(1, Math.min(near, lines.length));
  return { side: side.name, file, line, source: shownSource(lines[line - 1]) };
}
