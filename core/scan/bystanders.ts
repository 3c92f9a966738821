import { mapLimited } from "../platform/map_limited.ts";
import type { FactsSource } from "../symbols/facts_source.ts";
import { analyseSide } from "../symbols/side_analysis.ts";
import { sourceSizes, totalOf } from "../symbols/source_sizes.ts";
import type { Bystanders, FileChange, Merge, SourceTree } from "../symbols/source_tree.ts";
import { type Reach, reachOf } from "./reach.ts";

/** Less source than this, in old and new versions together, is parsed about as soon as it is sifted. */
const LARGE_BYTES = 1_000_000;
/** How many times the other side's size a side must be. Two large sides reach most of each other's files. */
const LOPSIDED = 4;
/** More than this is not even searched as text. */
const MOST_SEARCHED_BYTES = 128_000_000;
const READ_AHEAD = 128;
const FEW_WORDS = 64;

/**
 * The merge, with a large side's bystanders marked: the changed files that a much smaller side has nothing to do with.
 * That is most of what the target has changed since a worktree forked from it long ago.
 */
export async function withBystanders(merge: Merge, facts: FactsSource): Promise<Merge> {
  const sizes = await Promise.all([merge.left, merge.right].map(sourceSizes));
  const [left, right] = sizes.map(totalOf) as [number, number];
  if (Math.max(left, right) < Math.max(LARGE_BYTES, Math.min(left, right) * LOPSIDED)) return merge;
  const large = left > right ? "left" : "right";
  return { ...merge, [large]: { ...merge[large], bystanders: await findBystanders(merge, large, facts) } };
}

/** One side's changed files that the other side does not reach. Only that other side is parsed in full. */
export async function findBystanders(merge: Merge, of: "left" | "right", facts: FactsSource): Promise<Bystanders> {
  const side = merge[of], other = await analyseSide(merge.base, merge[of === "left" ? "right" : "left"], facts);
  const reach = await reachOf(other, merge.base, side, facts), sizes = await sourceSizes(side);
  const rest = [...sizes.keys()].filter(({ path }) => !reach.paths.has(path));
  const sought = reach.atRisk.union(reach.contested).union(reach.unknown);
  const isSearched = totalOf(sizes) <= MOST_SEARCHED_BYTES;
  const isNamed = isSearched
    ? await mapLimited(rest, READ_AHEAD, (change) => namesAny([merge.base, side.tree], change, reach, sought))
    : [];
  const paths = new Set(rest.filter((_, at) => !isNamed[at]).map(({ path }) => path));
  return { paths, isCertain: isSearched && reach.isWhole };
}

/** Whether a changed file matters by the words in its two versions. */
async function namesAny(
  [base, tree]: [SourceTree, SourceTree],
  change: FileChange,
  reach: Reach,
  sought: Set<string>,
): Promise<boolean> {
  const { atRisk, contested, unknown } = reach;
  if (sought.size === 0) return false;
  const versions = await Promise.all([
    change.before ? base.read(change.before) : undefined,
    change.after ? tree.read(change.after) : undefined,
  ]);
  // What cannot be read must become a gap.
  if (versions.includes(null)) return true;
  const [before, after] = versions.map((bytes) => countWords(bytes ?? new Uint8Array(), sought));
  return [...before!.keys(), ...after!.keys()].some((word) =>
    (atRisk.has(word) && after!.has(word)) || (unknown.has(word) && !after!.has(word)) ||
    (contested.has(word) && before!.get(word) !== after!.get(word))
  );
}

/** How often a text holds each of the words sought. */
function countWords({ buffer, byteOffset, length }: Uint8Array, sought: Set<string>): Map<string, number> {
  const counts = new Map<string, number>(), bytes = Buffer.from(buffer, byteOffset, length);
  // Searching for a few words is much quicker than splitting the text, and seldom finds one.
  if (sought.size <= FEW_WORDS && !sought.values().some((word) => bytes.includes(word))) return counts;
  for (const word of bytes.toString("latin1").match(/\w+/g) ?? []) {
    if (sought.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}
