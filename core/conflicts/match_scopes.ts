import { pathOverlap } from "./path_pattern.ts";
import { type DeclaredScope, isDestructive, type Scope } from "./scope.ts";
import { formsOf } from "./scope_forms.ts";
import { jaccard } from "./tokens.ts";

/** The least share of words that makes two keys related. */
export const RELATED_KEYS = 0.66;

/** How two scopes meet. Only a `certain` match can prove a conflict. */
export interface ScopeMatch {
  overlap: number;
  certain: boolean;
  how: string;
}

/** Whether two scopes name the same thing, or may: the test for claims and queries. */
export function matchNames(one: Scope, other: Scope): ScopeMatch | null {
  const a = formsOf(one), b = formsOf(other);
  if (a.full === b.full) return { overlap: 1, certain: true, how: "the same scope" };
  if (a.path && b.path) {
    const overlap = pathOverlap(a.path, b.path);
    if (overlap === "certain") return { overlap: 1, certain: true, how: "a path that the other covers" };
    return overlap && { overlap: 0.9, certain: false, how: "patterns that one file could match" };
  }
  const sameName = a.alias === b.alias || a.typeName === b.full || b.typeName === a.full;
  return sameName ? { overlap: 0.9, certain: false, how: "the same name, perhaps in another namespace" } : null;
}

/** The strongest way in which two declarations meet, if they do. */
export function matchDeclarations(one: DeclaredScope, other: DeclaredScope): ScopeMatch | null {
  const named = matchNames(one, other);
  if (named) return named;
  const a = formsOf(one), b = formsOf(other);
  if (a.key === b.key) return { overlap: 0.9, certain: false, how: "the same key under two kinds" };
  const similarity = jaccard(a.tokens, b.tokens);
  if (similarity >= RELATED_KEYS) {
    return { overlap: 0.65 + 0.2 * similarity, certain: false, how: "keys made of the same words" };
  }
  const destroysHolder = a.owner === b.full && isDestructive(other.operation) ||
    b.owner === a.full && isDestructive(one.operation);
  return destroysHolder ? { overlap: 0.75, certain: false, how: "a symbol and one of its members" } : null;
}

/**
 * Index terms that make matching cost nothing for unrelated work. Unless only their words match, two scopes that meet
 * have a `filedUnder` term of one among the `lookUp` terms of the other, or starting with its `lookBelow`.
 * Ledgers store these terms, so a change to them needs a migration that files every intent again.
 */
export function scopeTerms(scope: Scope): { filedUnder: string[]; lookUp: string[]; lookBelow?: string } {
  const { full, alias, key, owner, typeName, path } = formsOf(scope);
  const sameKey = `=${key}`;
  if (path) {
    const folders = path.base.reduce((above, name) => [...above, `${above.at(-1)}${name}/`], ["/"]);
    return { filedUnder: [sameKey, folders.at(-1)!], lookUp: [sameKey, ...folders], lookBelow: folders.at(-1) };
  }
  if (scope.kind !== "symbol") return { filedUnder: [sameKey], lookUp: [sameKey] };
  const own = [...new Set([sameKey, full, alias])], related = [owner, typeName].filter((form) => form !== undefined);
  return {
    filedUnder: [...own, ...related.map((form) => `>${form}`)],
    lookUp: [...own, ...related, `>${full}`],
  };
}
