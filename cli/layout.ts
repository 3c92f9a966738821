import { outputWidth } from "./output.ts";
import { paint, unpainted } from "./style.ts";

export { commandLine } from "../core/command_line.ts";

/** A piece of output. Nested lists are flattened, and anything false or null is left out. */
export type Lines = string | false | null | undefined | Lines[];

/** The lines themselves. */
export function flatten(lines: Lines): string[] {
  if (Array.isArray(lines)) return lines.flatMap(flatten);
  return typeof lines === "string" ? [lines] : [];
}

/** Columns under a header, or "No results." if there are no rows. On a terminal the last column is cut to fit. */
export function table(header: string[], rows: string[][]): Lines {
  return rows.length === 0
    ? "No results."
    : aligned([header.map((title) => paint("dim", title)), ...rows], outputWidth());
}

/** Labelled values, one per line. Those without a value are left out. */
export function fields(values: Record<string, string | false | null | undefined>): Lines {
  const rows = Object.entries(values).flatMap(([label, value]) => value ? [[paint("dim", label), value]] : []);
  return indent(aligned(rows, Infinity));
}

/** Moves lines two spaces to the right. */
export function indent(lines: Lines): Lines {
  return flatten(lines).map((line) => line && `  ${line}`);
}

/** Puts an empty line between the blocks that have any content. */
export function paragraphs(...blocks: Lines[]): Lines {
  return blocks.map(flatten).filter((block) => block.length > 0).map((block, index) => index > 0 ? ["", block] : block);
}

/** "1 check", "2 checks". */
export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** "5 min ago" or "in 2 h". */
export function relativeTime(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000, size = Math.abs(seconds);
  if (size < 10) return "just now";
  const [unit, length] =
    ([["d", 86_400], ["h", 3600], ["min", 60]] as const).find(([, length]) => size >= length * 1.5) ?? ["s", 1];
  const amount = `${Math.round(size / length)} ${unit}`;
  return seconds > 0 ? `${amount} ago` : `in ${amount}`;
}

function aligned(rows: string[][], width: number): string[] {
  const widths: number[] = [], widthOf = (cell: string) => unpainted(cell).length;
  for (const row of rows) row.forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(cell)));
  return rows.map((row) => {
    const start = row.slice(0, -1).map((cell, column) => cell + " ".repeat(widths[column]! - widthOf(cell) + 2)).join(
      "",
    );
    const last = row.at(-1)!, room = Math.max(20, width - widthOf(start));
    return (start + (widthOf(last) > room ? `${unpainted(last).slice(0, room - 1)}…` : last)).trimEnd();
  });
}
