import { matchNames } from "./match_scopes.ts";
import { type DeclaredScope, isDestructive, type Scope, type ScopeOperation } from "./scope.ts";

/** What a diff did to a symbol or file that existed before it. */
export interface ObservedScope extends DeclaredScope {
  observed: true;
}

/** A difference between what an intent declared and what its code does. */
export interface Drift {
  scope: Scope;
  /** Null if the intent did not mention it. */
  declared: ScopeOperation | null;
  observed: ScopeOperation;
}

/**
 * Lays what was observed over what was declared. It gives the scopes to compare other intents with, and the drift: each
 * operation that the code contradicts, and each destructive change that nothing declared covers.
 */
export function reconcile(
  declared: DeclaredScope[],
  observed: ObservedScope[],
): { scopes: DeclaredScope[]; drift: Drift[] } {
  const drift: Drift[] = [], accounted = new Set<ObservedScope>();
  const scopes = declared.map((scope): DeclaredScope => {
    const sightings = observed.filter((seen) => isSame(scope, seen));
    for (const seen of sightings) accounted.add(seen);
    const seen = sightings.find(({ operation }) => isDestructive(operation)) ?? sightings[0];
    if (!seen || !contradicts(seen.operation, scope)) return scope;
    if (!scope.inferred) drift.push({ scope: named(scope), declared: scope.operation, observed: seen.operation });
    return { ...named(scope), resolved: seen.resolved, operation: seen.operation, observed: true };
  });
  const destroyed = scopes.filter(({ operation }) => isDestructive(operation));
  for (const seen of observed) {
    if (accounted.has(seen) || destroyed.some((scope) => covers(scope, seen))) continue;
    scopes.push(seen);
    if (!isDestructive(seen.operation)) continue;
    destroyed.push(seen);
    drift.push({ scope: named(seen), declared: null, observed: seen.operation });
  }
  return { scopes, drift };
}

function named({ kind, key }: Scope): Scope {
  return { kind, key };
}

function isSame(declared: DeclaredScope, seen: ObservedScope): boolean {
  const match = declared.kind === seen.kind && matchNames(declared, seen);
  // A folder or glob covers a file without being that file.
  return !!match && match.certain && (seen.kind !== "file" || match.how === "the same scope");
}

/** A rewrite looks like any other edit in a diff, so a declared "replace" or "migrate" stands whatever is seen. */
function contradicts(seen: ScopeOperation, { operation, inferred }: DeclaredScope): boolean {
  if (operation === "replace" || operation === "migrate") return !!inferred && isDestructive(seen);
  return isDestructive(seen) !== isDestructive(operation) || !!inferred && isDestructive(seen);
}

/** Whether destroying `outer` already says that `inner` goes: it is a member of it, or lies in its files. */
function covers(outer: DeclaredScope, inner: ObservedScope): boolean {
  const file = inner.resolved?.file ?? inner.key;
  if (outer.kind === "file") return !outer.observed && !!matchNames(outer, { kind: "file", key: file })?.certain;
  return outer.resolved?.file === file && !!inner.resolved?.name.startsWith(`${outer.resolved.name}::`);
}
