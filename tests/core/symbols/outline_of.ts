import { symbolsIn } from "../../../core/symbols/index/file_summary.ts";
import { summarize } from "../../../core/symbols/index/summarize.ts";
import { readSource, sourceFile } from "../../../core/symbols/read_source.ts";

/** The definitions that an outline of a file lists. */
export async function outlineOf(path, source) {
  return symbolsIn(path, summarize(sourceFile(path, await readSource(path, source))));
}
