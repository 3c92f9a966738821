import { withoutColours } from "../without_colours.ts";

/** The line in which each common tool gives its total. */
const TOTALS = [
  // Node's runner, Istanbul, c8, Jest, Vitest, Bun and Deno
  /^[#ℹ| \t]*all files\s*\|\s*([\d.]+)/gim,
  /^[ \t]*(?:Lines|Statements)\s*:\s*([\d.]+)%/gm,
  // coverage.py, "go tool cover" and llvm-cov
  /^(?:TOTAL|total:)\s.*?(?<![\d.])([\d.]+)%/gm,
  // Tarpaulin and SimpleCov
  /^([\d.]+)% coverage, /gm,
  /^Line Coverage: ([\d.]+)%/gm,
];

/** The total coverage that a check printed, in percent, or null if it printed none. */
export function readCoverage(output: string): number | null {
  const text = withoutColours(output);
  const numbersOf = (pattern: RegExp) =>
    [...text.matchAll(pattern)].map((match) => Number(match[1])).filter(Number.isFinite);
  const total = TOTALS.map((pattern) => numbersOf(pattern).at(-1)).find((found) => found !== undefined);
  if (total !== undefined) return total;
  // "go test" gives no total, so it is the mean of the packages that have tests.
  const packages = numbersOf(/^ok\s.*coverage: ([\d.]+)% of statements/gm);
  return packages.length > 0 ? Number((packages.reduce((sum, each) => sum + each) / packages.length).toFixed(1)) : null;
}
