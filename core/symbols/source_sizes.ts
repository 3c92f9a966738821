import { languageOf } from "./languages/index.ts";
import { MAX_SOURCE_BYTES } from "./read_source.ts";
import type { FileChange, MergeSide } from "./source_tree.ts";

/** For each source file that a side changed, how many bytes there are to parse in its two versions. */
export async function sourceSizes({ changes, tree }: MergeSide): Promise<Map<FileChange, number>> {
  const parsedBytes = async (id: string | null) => {
    const size = id && await tree.size?.(id) || 0;
    return size > MAX_SOURCE_BYTES ? 0 : size;
  };
  const sources = changes.filter(({ path }) => languageOf(path));
  const sizes = await Promise.all(sources.flatMap(({ before, after }) => [parsedBytes(before), parsedBytes(after)]));
  return new Map(sources.map((change, at) => [change, sizes[2 * at]! + sizes[2 * at + 1]!]));
}

/** The sum of some sizes. */
export function totalOf(sizes: ReadonlyMap<FileChange, number>): number {
  return sizes.values().reduce((sum, size) => sum + size, 0);
}
