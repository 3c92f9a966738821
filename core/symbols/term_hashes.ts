import { type FileFacts, partsOfTerm, type Term, type TermId } from "./facts.ts";
import { hashText } from "./hash_text.ts";
import { memo } from "./memo.ts";

const hashesByFile = new WeakMap<FileFacts, number[]>();

/** A hash of what a term says, which is equal in two versions of a file although its id is not. */
export function termHash(facts: FileFacts, id: TermId = 0): number {
  return memo(hashesByFile, facts, () => {
    const hashes: number[] = [];
    for (const term of facts.terms) {
      const own = hashText(label(term, facts));
      hashes.push(partsOfTerm(term).reduce((hash, part) => Math.imul(hash, 31) + hashes[part]! | 0, own));
    }
    return hashes;
  })[id]!;
}

function label(term: Term, { definitions }: FileFacts): string {
  if ("name" in term) return term.name;
  if ("index" in term) return term.op + definitions[term.index]?.name;
  return term.op + (term.op === "call" ? term.labels : term.op === "record" ? term.fields : "");
}
