import type { Grammar } from "../../wasm/grammars.ts";
import type { SyntaxTree } from "../../wasm/syntax_node.ts";
import { loadParser } from "../../wasm/tree_sitter.ts";
import { emptyFacts, type FileFacts } from "./facts.ts";
import type { Language, SourceFile } from "./language.ts";
import { languageNamed, languageOf } from "./languages/index.ts";

/** Larger source files are nearly all generated, and parsing one can take a hundred times its size in memory. */
export const MAX_SOURCE_BYTES = 2 * 1024 * 1024;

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

/** The facts of one text in a given language. */
export async function extractFacts(source: string, language: Language, grammar: Grammar): Promise<FileFacts> {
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

/** The facts of a file that cannot be read. */
export function unreadable(reason: FileFacts["unreadable"]): FileFacts {
  return { ...emptyFacts(), unreadable: reason };
}

/** Facts as those of the file at `path`, which is in a known language. */
export function sourceFile(path: string, facts: FileFacts): SourceFile {
  return { path, language: facts.language ? languageNamed(facts.language) : languageOf(path)!.language, facts };
}
