import { FACTS_VERSION, type FileFacts } from "./facts.ts";
import { factsFromText, TEXT_VERSION } from "./facts_text.ts";
import type { Language, SourceFile } from "./language.ts";
import { languageOf } from "./languages/index.ts";
import { memo } from "./memo.ts";
import { paceMemory } from "./pace_memory.ts";
import { extractFacts, sourceFile, unreadable } from "./read_source.ts";
import { readWhenFetched } from "./reading_queue.ts";
import type { SourceTree } from "./source_tree.ts";

/** Keeps facts, as text, between runs. A key names the blob, its grammar and `FACTS_VERSION`, and is safe as a file name. */
export interface FactsStore {
  get(key: string): string | undefined;
  set(key: string, text: string): void;
}

/** Gives the facts of files, parsing each blob at most once. */
export class FactsSource {
  private readonly facts = new Map<string, Promise<FileFacts>>();
  private readonly libraries = new Map<Language, Promise<SourceFile>>();

  constructor(private readonly store?: FactsStore) {}

  /** The blob `id` as the file at `path`, or undefined if that is in no known language. */
  async file(tree: SourceTree, path: string, id: string): Promise<SourceFile | undefined> {
    const known = languageOf(path);
    if (!known) return undefined;
    const key = `${id}-${known.grammar}-${FACTS_VERSION}.${TEXT_VERSION}`;
    const facts = await memo(this.facts, key, async () => {
      const stored = this.store?.get(key), text = stored ?? await readWhenFetched(path, tree.read(id), "facts");
      // A blob that this clone lacks may arrive later, so that is not stored.
      if (text === undefined) return unreadable("too large");
      if (!stored) this.store?.set(key, text);
      const decoded = factsFromText(text);
      paceMemory(decoded.terms.length);
      return decoded;
    });
    return sourceFile(path, facts);
  }

  /** A language's built-in library. */
  library(language: Language): Promise<SourceFile> {
    return memo(this.libraries, language, async () => {
      const facts = await extractFacts(language.library.source, language, Object.values(language.grammars)[0]!);
      return { path: `<${language.name}>`, language, facts, builtIn: true as const };
    });
  }
}
