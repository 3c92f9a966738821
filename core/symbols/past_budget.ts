import { MAX_SOURCE_BYTES } from "./read_source.ts";
import { languageOf } from "./languages/index.ts";
import type { FileChange, MergeSide } from "./source_tree.ts";

/** A side's facts are all held at once, so this bounds a scan's memory. The bytes are those of both versions. */
const MOST_FILES = 5000, MOST_BYTES = 16_000_000;

/** What a gap says of a file that {@link pastBudget} gives. */
export const PAST_BUDGET = `one side's changed source is read up to ${MOST_FILES} files and ${MOST_BYTES / 1e6} MB`;

/** The changed source files that are too many to read. New files go first, since nothing builds on them yet. */
export async function pastBudget({ changes, tree }: MergeSide): Promise<Set<FileChange>> {
  const sources = changes.filter(({ path }) => languageOf(path)).sort((a, b) => Number(!a.before) - Number(!b.before));
  if (sources.length * 2 * MAX_SOURCE_BYTES <= MOST_BYTES) return new Set();
  const parsedBytes = async (id: string | null) => {
    const size = id && await tree.size?.(id) || 0;
    return size > MAX_SOURCE_BYTES ? 0 : size;
  };
  const sizes = await Promise.all(
    sources.slice(0, MOST_FILES).map(({ before, after }) => Promise.all([before, after].map(parsedBytes))),
  );
  let room = MOST_BYTES;
  const fitting = sizes.filter(([before, after]) => (room -= before! + after!) >= 0).length;
  return new Set(sources.slice(fitting));
}
