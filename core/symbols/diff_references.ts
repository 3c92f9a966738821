import { type FileFacts, qualifiedName, type Reference } from "./facts.ts";
import { peekReferences } from "./facts_text.ts";
import { hashText } from "./hash_text.ts";
import type { SourceFile } from "./language.ts";
import { memo } from "./memo.ts";
import { paceMemory } from "./pace_memory.ts";
import { termHash } from "./term_hashes.ts";

/** A reference with hashes of what it says and of the line above it. */
interface Described {
  reference: Reference;
  meaning: number;
  above: number;
}

const linesAbove = new WeakMap<FileFacts, Map<number, number>>();

/** What identifies a reference across versions of its file, whatever the lines around it now say. */
export function referenceKey({ use, name, lineHash }: Reference): string {
  return `${use} ${name} ${lineHash}`;
}

/** The hash of the nearest line above a reference that has references too. */
export function lineAbove({ facts }: SourceFile, { line }: Reference): number | undefined {
  return memo(linesAbove, facts, () => hashesAbove(facts.references)).get(line);
}

/** The references in `after` that were written or altered since `before`. */
export function referencesNotIn(before: SourceFile | undefined, after: SourceFile): Reference[] {
  if (!before) return after.facts.references;
  let old = describeReferences(before.facts), fresh = describeReferences(after.facts);
  // Of several equal lines, those that still follow the same line are the old ones.
  const keys: ((one: Described) => number)[] = [(one) => one.meaning + Math.imul(one.above, 31), (one) => one.meaning];
  for (const key of keys) {
    const unmatched = Map.groupBy(old, key);
    fresh = fresh.filter((one) => !unmatched.get(key(one))?.pop());
    old = [...unmatched.values()].flat();
  }
  paceMemory(after.facts.terms.length);
  return fresh.map(({ reference }) => reference);
}

function describeReferences(facts: FileFacts): Described[] {
  const references = peekReferences(facts), above = hashesAbove(references), scopes = new Map<number, number>();
  return references.map((reference) => {
    const scope = memo(scopes, reference.scope, () => hashText(qualifiedName(facts, reference.scope)));
    return { reference, meaning: meaningOf(facts, reference) ^ scope, above: above.get(reference.line)! };
  });
}

function hashesAbove(references: Reference[]): Map<number, number> {
  const hashes = new Map(references.map(({ line, lineHash }) => [line, lineHash]));
  const lines = [...hashes.keys()].sort((a, b) => a - b);
  return new Map(lines.map((line, at) => [line, hashes.get(lines[at - 1]!) ?? 0]));
}

function meaningOf(facts: FileFacts, reference: Reference): number {
  let details = reference.use;
  if (reference.use === "literal") details += reference.fields;
  if (reference.use === "match") details += reference.covered;
  if (reference.use === "implement") details += reference.members;
  if (reference.use === "flow") details += termHash(facts, reference.expected);
  return hashText(details, 0, details.length, Math.imul(reference.lineHash, 31) + termHash(facts, reference.term) | 0);
}
