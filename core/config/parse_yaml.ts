import { type Document, isScalar, Lexer, parseDocument, Parser, visit, YAMLParseError } from "yaml";

const DEEPEST = 100;

/** `parseDocument`, in time that follows the text's length. Whatever is wrong is among the document's errors. */
export function parseYaml(text: string, options: Parameters<typeof parseDocument>[1]): Document {
  const tooDeepAt = findTooDeep(text);
  // The library's own search for repeated keys compares each with every other.
  const document = parseDocument(text.slice(0, tooDeepAt), { ...options, logLevel: "silent", uniqueKeys: false });
  if (tooDeepAt !== undefined) {
    document.errors = [
      new YAMLParseError([tooDeepAt, tooDeepAt], "BAD_INDENT", `It nests over ${DEEPEST} levels deep`),
    ];
  }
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

/** Deep nesting would take the library quadratic time, and then overflow its stack. */
function findTooDeep(text: string): number | undefined {
  // Each level needs one of these marks, so a small file is spared the second pass.
  if (text.split(/[[{:?-]/, DEEPEST).length < DEEPEST) return undefined;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > DEEPEST) return parser.offset;
  }
}
