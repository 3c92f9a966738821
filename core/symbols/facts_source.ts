import type { Grammar } from "../../wasm/grammars.ts";
import type { SyntaxTree } from "../../wasm/syntax_node.ts";
import { loadParser } from "../../wasm/tree_sitter.ts";
import { emptyFacts, FACTS_VERSION, type FileFacts } from "./facts.ts";
import type { Language, SourceFile } from "./language.ts";
import { languageNamed, languageOf } from "./languages/index.ts";
import { memo } from "./memo.ts";
import { paceMemory } from "./pace_memory.ts";
import type { SourceTree } from "./source_tree.ts";

/** Keeps facts between runs. A key names the blob, its grammar and `FACTS_VERSION`, and is safe as a file name. */
export interface FactsStore {
  get(key: string): FileFacts | undefined | Promise<FileFacts | undefined>;
  set(key: string, facts: FileFacts): void;
}

/** Larger source files are generated, and parsing one takes a hundred times its size in memory. */
export const MAX_SOURCE_BYTES = 1_000_000;

/** Compacting takes time, which is worth it only when many files are held. */
const COMPACT_AFTER_BYTES = 1_000_000;

/** Gives the facts of files, parsing each blob at most once. */
export class FactsSource {
  private readonly facts = new Map<string, Promise<FileFacts>>();
  private readonly libraries = new Map<Language, Promise<SourceFile>>();
  private parsedBytes = 0;

  constructor(private readonly store?: FactsStore) {}

  /** The blob `id` as the file at `path`, or undefined if that is in no known language. */
  async file(tree: SourceTree, path: string, id: string): Promise<SourceFile | undefined> {
    const known = languageOf(path);
    if (!known) return undefined;
    const key = `${id}-${known.grammar}-${FACTS_VERSION}`;
    const facts = await memo(this.facts, key, async () => {
      const stored = await this.store?.get(key);
      if (stored) return stored;
      const bytes = await tree.read(id);
      // A blob that this clone lacks may arrive later, so that is not stored.
      if (!bytes || bytes.length > MAX_SOURCE_BYTES) return unreadable("too large");
      const fresh = bytes.includes(0) ? unreadable("binary") : await readSource(path, new TextDecoder().decode(bytes));
      this.store?.set(key, fresh);
      paceMemory(fresh.references.length);
      return (this.parsedBytes += bytes.length) > COMPACT_AFTER_BYTES ? compact(fresh) : fresh;
    });
    return { path, language: facts.language ? languageNamed(facts.language) : known.language, facts };
  }

  /** A language's built-in library. */
  library(language: Language): Promise<SourceFile> {
    return memo(this.libraries, language, async () => {
      const facts = await extractFacts(language.library.source, language, Object.values(language.grammars)[0]!);
      return { path: `<${language.name}>`, language, facts, builtIn: true as const };
    });
  }
}

/** Parses a text, with the language's repairs unless they leave more errors. */
export async function parseSource(
  source: string,
  language: Language,
  grammar: Grammar,
): Promise<SyntaxTree | undefined> {
  const parse = await loadParser(grammar);
  const tree = parse(source);
  const repaired = tree?.errors.length ? language.repair?.(source) ?? source : source;
  const second = repaired === source ? undefined : parse(repaired);
  return second && second.errors.length <= tree!.errors.length ? second : tree;
}

/** The facts of one text, whose path is that of a known language. */
export async function readSource(path: string, source: string): Promise<FileFacts> {
  const { language, grammar } = languageOf(path, source)!;
  const facts = await extractFacts(source, language, grammar);
  return language === languageOf(path)!.language ? facts : { ...facts, language: language.name };
}

async function extractFacts(source: string, language: Language, grammar: Grammar): Promise<FileFacts> {
  const tree = await parseSource(source, language, grammar);
  try {
    return tree ? language.extract(tree) : unreadable("too complex");
  } catch (thrown) {
    // Generated code can nest deeper than the call stack.
    if (thrown instanceof RangeError) return unreadable("too complex");
    // Handlers rely on the parts that the grammar promises, which a tree with errors may lack.
    if (thrown instanceof TypeError && tree?.errors.length) return unreadable("syntax error");
    throw thrown;
  }
}

/** Fresh facts hold slices of the source, which keep all of it alive, and objects that grew a field at a time. */
function compact(facts: FileFacts): FileFacts {
  return JSON.parse(JSON.stringify(facts));
}

function unreadable(reason: FileFacts["unreadable"]): FileFacts {
  return { ...emptyFacts(), unreadable: reason };
}
