import { factsToText } from "./facts_text.ts";
import { summaryToText } from "./index/file_summary.ts";
import { summarize } from "./index/summarize.ts";
import { paceMemory } from "./pace_memory.ts";
import { readSource, sourceFile, unreadable } from "./read_source.ts";

/** A file to parse, and whether all its facts are wanted or only what the index keeps. */
export interface Reading {
  path: string;
  bytes: Uint8Array;
  wanted: "facts" | "summary";
}

/** The result as text. That can cross between threads and go into a cache, and keeps none of the source alive. */
export async function read({ path, bytes, wanted }: Reading): Promise<string> {
  const facts = bytes.includes(0) ? unreadable("binary") : await readSource(path, new TextDecoder().decode(bytes));
  paceMemory(facts.references.length);
  return wanted === "facts" ? factsToText(facts) : summaryToText(summarize(sourceFile(path, facts)));
}
