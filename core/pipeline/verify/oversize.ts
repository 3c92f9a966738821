import type { Workspace } from "../../coordination/workspace.ts";
import { ObjectReader } from "../../git/object_reader.ts";
import { gitRecords } from "../../git/run_git.ts";
import { qualifiedName } from "../../symbols/facts.ts";
import { MAX_SOURCE_BYTES, readSource } from "../../symbols/read_source.ts";
import { languageOf } from "../../symbols/languages/index.ts";

/** A file, or a function in it, that is longer than the project wants. */
export interface Oversize {
  file: string;
  function: string | null;
  line: number;
  lines: number;
  limit: number;
}

const MOST_LISTED = 50;

/** The source files and functions that a change has left above their limits and longer than they were, the worst first. */
export async function findOversize(
  { repository, config }: Workspace,
  base: string,
  commit: string,
): Promise<Oversize[]> {
  const limits = { file: config.get("quality.max_file_lines"), function: config.get("quality.max_function_lines") };
  const records = await gitRecords(repository!.root, [
    "diff-tree",
    "-r",
    "-z",
    "-M",
    "--diff-filter=AMR",
    base,
    commit,
  ]);
  const objects = new ObjectReader(repository!.root, {}), found: Oversize[] = [];

  async function aboveLimits(file: string, blob: string): Promise<Oversize[]> {
    // A larger file is generated.
    if ((await objects.size(blob) ?? Infinity) > MAX_SOURCE_BYTES) return [];
    const source = new TextDecoder().decode((await objects.contents(blob))!),
      lines = source.trimEnd().split("\n").length;
    const facts = lines > limits.function ? await readSource(file, source) : undefined;
    const functions = facts?.definitions.flatMap(({ kind, line, endLine }, index) =>
      /^(function|method|constructor)$/.test(kind)
        ? { file, function: qualifiedName(facts, index), line, lines: endLine - line + 1, limit: limits.function }
        : []
    );
    return [{ file, function: null, line: 1, lines, limit: limits.file }, ...functions ?? []]
      .filter(({ lines, limit }) => lines > limit);
  }

  try {
    while (records.length > 0) {
      const [, , before, after, status] = records.shift()!.split(" ");
      // A renamed file's old path comes before its new one.
      const file = records.splice(0, status!.startsWith("R") ? 2 : 1).at(-1)!;
      const now = languageOf(file) ? await aboveLimits(file, after!) : [];
      const earlier = now.length > 0 && status !== "A" ? await aboveLimits(file, before!) : [];
      found.push(...now.filter((it) => !earlier.some((old) => old.function === it.function && old.lines >= it.lines)));
    }
  } finally {
    await objects.close();
  }
  return found.sort((one, other) => other.lines / other.limit - one.lines / one.limit).slice(0, MOST_LISTED);
}

/** One of them in words. */
export function describeOversize({ file, function: name, line, lines, limit }: Oversize): string {
  const [what, key] = name === null ? [file, "file"] : [`${name} at ${file}:${line}`, "function"];
  return `${what} has ${lines} lines, and quality.max_${key}_lines is ${limit}.`;
}
