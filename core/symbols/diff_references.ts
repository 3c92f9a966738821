import { type FileFacts, qualifiedName, type Reference } from "./facts.ts";
import { hashText } from "./hash_text.ts";
import type { SourceFile } from "./language.ts";
import { memo } from "./memo.ts";
import { termHash } from "./term_hashes.ts";

const linesAbove = new WeakMap<FileFacts, Map<number, number>>();

/** What identifies a reference across versions of its file, whatever the lines around it now say. */
export function referenceKey({ use, name, lineHash }: Reference): string {
  return `${use} ${name} ${lineHash}`;
}

/** The hash of the nearest line above a reference that has references too. */
export function lineAbove({ facts }: SourceFile, { line }: Reference): number | undefined {
  return memo(linesAbove, facts, () => {
    const hashes = [...new Map(facts.references.map(({ line, lineHash }) => [line, lineHash]))].sort(([a], [b]) =>
      a - b
    );
    return new Map(hashes.map(([line], at) => [line, hashes[at - 1]?.[1] ?? 0]));
  }).get(line);
}

/** The references in `after` that were written or altered since `before`. */
export function referencesNotIn(before: SourceFile | undefined, after: SourceFile): Reference[] {
  if (!before) return after.facts.references;
  let [old, fresh] = [before, after].map((file) => {
    const scopes = new Map<number, number>();
    return file.facts.references.map((reference) => {
      const scope = memo(scopes, reference.scope, () => hashText(qualifiedName(file.facts, reference.scope)));
      return { reference, meaning: meaningOf(file.facts, reference) ^ scope, above: lineAbove(file, reference)! };
    });
  });
  // Of several equal lines, those that still follow the same line are the old ones.
  for (const weight of [31, 0]) {
    const key = ({ meaning, above }: { meaning: number; above: number }) => meaning + Math.imul(above, weight);
    const unmatched = Map.groupBy(old!, key);
    fresh = fresh!.filter((one) => !unmatched.get(key(one))?.pop());
    old = [...unmatched.values()].flat();
  }
  return fresh!.map(({ reference }) => reference);
}

function meaningOf(facts: FileFacts, reference: Reference): number {
  let details = reference.use;
  if (reference.use === "literal") details += reference.fields;
  if (reference.use === "match") details += reference.covered;
  if (reference.use === "implement") details += reference.members;
  if (reference.use === "flow") details += termHash(facts, reference.expected);
  return hashText(details, 0, details.length, Math.imul(reference.lineHash, 31) + termHash(facts, reference.term) | 0);
}
