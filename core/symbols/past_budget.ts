import { sourceSizes, totalOf } from "./source_sizes.ts";
import type { FileChange, MergeSide } from "./source_tree.ts";

/** A side's facts are all held at once, so this bounds a scan's memory. The bytes are those of both versions. */
const BUDGET = { files: 5000, bytes: 16_000_000 };
/** A side that is past the budget cannot be cleared however much of it is read, so only this much is. */
const SAMPLE = { files: 500, bytes: 2_000_000 };

/** What a gap says of a file that {@link pastBudget} gives. */
export const PAST_BUDGET = `one side's changed source is read up to ${BUDGET.files} files and ${BUDGET.bytes / 1e6} MB`;

/** The changed source files that ought to be read, and are too many. Bystanders are given up first, and then new files. */
export async function pastBudget(side: MergeSide): Promise<Set<FileChange>> {
  const sizes = await sourceSizes(side);
  const fits = () => sizes.size <= BUDGET.files && totalOf(sizes) <= BUDGET.bytes;
  if (fits()) return new Set();

  const bystanders = [...sizes.keys()].filter(({ path }) => side.bystanders?.paths.has(path));
  for (const change of bystanders) sizes.delete(change);
  const unread = side.bystanders?.isCertain ? [] : bystanders;
  if (fits()) return new Set(unread);

  // Nothing builds on a new file yet.
  const others = [...sizes.keys()].sort((a, b) => Number(!a.before) - Number(!b.before));
  let room = SAMPLE.bytes;
  const sample = others.slice(0, SAMPLE.files).filter((change) => (room -= sizes.get(change)!) >= 0);
  return new Set([...others.slice(sample.length), ...unread]);
}
