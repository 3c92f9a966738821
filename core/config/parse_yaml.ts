import { type Document, isScalar, Lexer, parseDocument, Parser, visit, YAMLParseError } from "yaml";

const DEEPEST = 100, MOST_TOKENS = 100_000;

/** `parseDocument`, in time that follows the text's length. Whatever is wrong is among the document's errors. */
export function parseYaml(text: string, options: Parameters<typeof parseDocument>[1]): Document {
  const excess = findExcess(text);
  // The library's own search for repeated keys compares each with every other.
  const document = parseDocument(text.slice(0, excess?.pos[0]), { ...options, logLevel: "silent", uniqueKeys: false });
  if (excess) document.errors = [excess];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key) || seen.size < seen.add(key.value).size) continue;
        document.errors.push(
          new YAMLParseError([key.range![0], key.range![1]], "DUPLICATE_KEY", "Map keys must be unique"),
        );
      }
    },
  });
  return document;
}

/** Deep nesting takes the library quadratic time and overflows its stack, and a token takes it a kilobyte of memory. */
function findExcess(text: string): YAMLParseError | undefined {
  // Each level needs one of these marks, so a small file is spared the second pass.
  if (text.length < MOST_TOKENS && text.split(/[[{:?-]/, DEEPEST).length < DEEPEST) return undefined;
  const parser = new Parser(),
    excess = (message: string) => new YAMLParseError([parser.offset, parser.offset], "RESOURCE_EXHAUSTION", message);
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > DEEPEST) return excess(`It nests over ${DEEPEST} levels deep`);
    if (++tokens > MOST_TOKENS) return excess(`It has over ${MOST_TOKENS} tokens`);
  }
}
