import { shortName } from "../symbols/index/file_summary.ts";
import { pathOverlap } from "./path_pattern.ts";
import { type DeclaredScope, isDestructive, type Scope, type ScopeOperation } from "./scope.ts";
import { formsOf } from "./scope_forms.ts";
import { jaccard, tokensOf } from "./tokens.ts";

/** The least share of words that makes two keys related. */
export const RELATED_KEYS = 0.66;

/** How two scopes meet. Only a `certain` match can prove a conflict. */
export interface ScopeMatch {
  overlap: number;
  certain: boolean;
  how: string;
}

interface ScopeTerms {
  filedUnder: string[];
  lookUp: string[];
  lookBelow?: string;
}

/** Whether two scopes name the same thing, or may: the test for claims and queries. */
export function matchNames(one: Scope, other: Scope): ScopeMatch | null {
  const a = formsOf(one), b = formsOf(other);
  if (one.resolved && other.resolved) {
    // One spelling that named one definition each time still means the same after its file has moved.
    const hasMoved = a.full === b.full && !("observed" in one || "observed" in other);
    const isSame = one.resolved.name === other.resolved.name && (one.resolved.file === other.resolved.file || hasMoved);
    return isSame
      ? { overlap: 1, certain: true, how: a.full === b.full ? "the same scope" : "one symbol in the code" }
      : null;
  }
  if (a.full === b.full) return { overlap: 1, certain: true, how: "the same scope" };
  if (a.route && a.route === b.route) return { overlap: 1, certain: true, how: "the same endpoint" };
  if (a.path && b.path) {
    const overlap = pathOverlap(a.path, b.path);
    if (overlap === "certain") return { overlap: 1, certain: true, how: "a path that the other covers" };
    return overlap && { overlap: 0.9, certain: false, how: "patterns that one file could match" };
  }
  if (a.file && b.file && !`/${a.file}`.endsWith(`/${b.file}`) && !`/${b.file}`.endsWith(`/${a.file}`)) return null;
  const sameName = a.alias === b.alias || a.typeName === b.full || b.typeName === a.full;
  return sameName ? { overlap: 0.9, certain: false, how: "the same name, perhaps in another namespace" } : null;
}

/** The strongest way in which two declarations meet, if they do. */
export function matchDeclarations(one: DeclaredScope, other: DeclaredScope): ScopeMatch | null {
  const named = matchNames(one, other);
  // A diff touches much that its author never named, so what was only observed counts only where it is certain.
  if (one.observed || other.observed) return named?.certain ? named : null;
  if (named) return named;
  const a = formsOf(one), b = formsOf(other);
  if (a.key === b.key && one.kind !== other.kind) {
    return { overlap: 0.9, certain: false, how: "the same key under two kinds" };
  }
  const similarity = similarityOf(one, other);
  if (similarity >= RELATED_KEYS) {
    return { overlap: 0.65 + 0.2 * similarity, certain: false, how: "keys made of the same words" };
  }
  const destroysHolder = holds(one, other) && isDestructive(one.operation) ||
    holds(other, one) && isDestructive(other.operation);
  const part = one.kind === "symbol" || other.kind === "symbol" ? "a symbol" : "a part";
  return destroysHolder ? { overlap: 0.75, certain: false, how: `${part} and what holds it` } : null;
}

/** The share of their words that two keys have in common, where that says anything about them. */
function similarityOf(one: Scope, other: Scope): number {
  const a = formsOf(one), b = formsOf(other);
  // Most words of two endpoints are their common prefix.
  if (a.route && b.route) return 0;
  const similarity = jaccard(a.tokens, b.tokens);
  if (!one.resolved || !other.resolved) return similarity;
  // Two definitions are not related by the words of their paths, nor by being namesakes.
  const byName = jaccard(tokensOf(one.resolved.name), tokensOf(other.resolved.name));
  return byName < 1 ? Math.min(similarity, byName) : 0;
}

function holds(outer: Scope, inner: Scope): boolean {
  const { resolved } = inner,
    { file = resolved?.file, holders, owner } = formsOf(inner),
    { full, key, route } = formsOf(outer);
  if (holders) return outer.kind === inner.kind && holders.includes(route ?? key);
  if (file && outer.kind === "file") return !!matchNames(outer, { kind: "file", key: resolved?.file ?? file })?.certain;
  if (resolved && outer.resolved) {
    return resolved.file === outer.resolved.file && resolved.name.startsWith(`${outer.resolved.name}::`);
  }
  return !!owner &&
    (owner === full || owner === (outer.resolved && formsOf({ kind: "symbol", key: outer.resolved.name }).full));
}

/** The term that files an intent under a file: one that it names, or that defines one of its symbols. */
export function fileTerm(path: string): string {
  return `/${path.normalize().toLowerCase()}/`;
}

/** The term that files an intent under the last part of a name that it destroys. */
export function destroyedTerm(name: string): string {
  return `!${name}`;
}

/**
 * Index terms that make matching cost nothing for unrelated work. Unless only their words match, two scopes that meet
 * have a `filedUnder` term of one among the `lookUp` terms of the other, or starting with its `lookBelow`.
 * Ledgers store these terms, so one may be added, but changing one needs a migration that files every intent again.
 */
export function scopeTerms(scope: Scope & { operation?: ScopeOperation }): ScopeTerms {
  const spelled = spelledTerms(scope), { resolved, operation } = scope;
  const path = resolved?.file ?? formsOf(scope).file;
  if (!path) return spelled;
  // Every spelling of a resolved symbol, its members and its file all meet under the file's terms.
  const file = spelledTerms({ kind: "file", key: path });
  // A member that does not exist yet is known only by the name of its type.
  const defined = resolved ? spelledTerms({ kind: "symbol", key: resolved.name }) : spelled;
  const destroyed = resolved && operation && isDestructive(operation) ? [destroyedTerm(shortName(resolved.name))] : [];
  return {
    filedUnder: [...new Set([...spelled.filedUnder, ...defined.filedUnder, fileTerm(path), ...destroyed])],
    lookUp: [...new Set([...spelled.lookUp, ...defined.lookUp, ...file.lookUp])],
  };
}

function spelledTerms(scope: Scope): ScopeTerms {
  const { full, alias, key, owner, typeName, path, route = key, holders = [] } = formsOf(scope);
  const sameKey = `=${key}`;
  if (path) {
    const folders = path.base.reduce((above, name) => [...above, `${above.at(-1)}${name}/`], ["/"]);
    return { filedUnder: [sameKey, folders.at(-1)!], lookUp: [sameKey, ...folders], lookBelow: folders.at(-1) };
  }
  if (scope.kind !== "symbol") {
    const spellings = [...new Set([sameKey, `=${route}`])], outer = holders.map((holder) => `=${holder}`);
    return {
      filedUnder: [...spellings, ...outer.map((term) => `>${term}`)],
      lookUp: [...spellings, ...outer, `>=${route}`],
    };
  }
  const own = [...new Set([sameKey, full, alias])], related = [owner, typeName].filter((form) => form !== undefined);
  return {
    filedUnder: [...own, ...related.map((form) => `>${form}`)],
    lookUp: [...own, ...related, `>${full}`],
  };
}
