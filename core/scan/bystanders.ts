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
  const isSearched = totalOf(sizes) <= MOST_SEARCHED_BYTES;
  const isNamed = isSearched
    ? await mapLimited(rest, READ_AHEAD, (change) => namesAny([merge.base, side.tree], change, reach))
    : [];
  const paths = new Set(rest.filter((_, at) => !isNamed[at]).map(({ path }) => path));
  return { paths, isCertain: isSearched && reach.isWhole };
}

/** Whether a changed file holds a word that is at risk, or holds a contested one more or less often than it did. */
async function namesAny([base, tree]: [SourceTree, SourceTree], change: FileChange, { atRisk, contested }: Reach) {
  if (atRisk.size + contested.size === 0) return false;
  const [before, after] = await Promise.all([
    change.before ? base.read(change.before) : undefined,
    change.after ? tree.read(change.after) : undefined,
  ]);
  // What cannot be read must become a gap.
  if (before === null || after === null) return true;
  const surplus = new Map<string, number>();
  for (const [bytes, step] of [[after, 1], [before, -1]] as const) {
    for (const word of new TextDecoder().decode(bytes).match(/\w+/g) ?? []) {
      if (step > 0 && atRisk.has(word)) return true;
      if (contested.has(word)) surplus.set(word, (surplus.get(word) ?? 0) + step);
    }
  }
  return surplus.values().some((count) => count !== 0);
}
