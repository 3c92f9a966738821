import type { FileFacts } from "../../facts.ts";

/** Drops the uses of names that a file tests for, since it copes with their absence. */
export function withoutGuardedUses(facts: FileFacts, tested: Iterable<string>): FileFacts {
  const guarded = new Set(tested);
  return guarded.size === 0
    ? facts
    : { ...facts, references: facts.references.filter(({ name }) => !guarded.has(name)) };
}
