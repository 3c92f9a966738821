import type { FileFacts, Reference } from "./facts.ts";

/** A reference without its keys, which would be most of its text. Few have `details`. */
type PackedReference = [
  use: Reference["use"],
  term: number,
  name: string,
  line: number,
  lineHash: number,
  scope: number,
  details?: object,
];

/** Raise this when the form of the text changes. */
export const TEXT_VERSION = 2;

const undecoded = new WeakMap<FileFacts, Buffer>();

/** Facts as two lines of JSON. The references are the second, since most comparisons never look at them. */
export function factsToText({ references, ...rest }: FileFacts): string {
  return `${JSON.stringify(rest)}\n${JSON.stringify(references.map(pack))}`;
}

/** The facts that {@link factsToText} wrote. Their references are decoded on first use. */
export function factsFromText(text: string): FileFacts {
  const lineEnd = text.indexOf("\n");
  let references: Reference[] | undefined;
  const facts: FileFacts = Object.defineProperty(JSON.parse(text.slice(0, lineEnd)), "references", {
    enumerable: true,
    get() {
      references ??= peekReferences(facts);
      undecoded.delete(facts);
      return references;
    },
  });
  // As bytes, the second line does not keep the whole text alive.
  undecoded.set(facts, Buffer.from(text.slice(lineEnd)));
  return facts;
}

/** A file's references, for a caller that goes through them once. If they are not decoded yet, these are not kept. */
export function peekReferences(facts: FileFacts): Reference[] {
  const bytes = undecoded.get(facts);
  return bytes ? JSON.parse(bytes.toString()).map(unpack) : facts.references;
}

function pack({ use, term, name, line, lineHash, scope, ...details }: Reference): PackedReference {
  return Object.keys(details).length > 0
    ? [use, term, name, line, lineHash, scope, details]
    : [use, term, name, line, lineHash, scope];
}

function unpack([use, term, name, line, lineHash, scope, details]: PackedReference): Reference {
  return Object.assign({ use, term, name, line, lineHash, scope }, details) as Reference;
}
