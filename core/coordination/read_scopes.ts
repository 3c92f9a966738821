import { inferOperation } from "../conflicts/infer_operation.ts";
import { plainKey } from "../conflicts/plain_key.ts";
import {
  type DeclaredScope,
  formatScope,
  parseDeclaration,
  parseScope,
  type Scope,
  splitOperation,
} from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { FmgError } from "../fmg_error.ts";
import { pathInWorktree } from "../git/repository.ts";
import { isDeclared } from "./intent_index.ts";
import type { Transaction } from "./workspace.ts";

/** Reads the scopes of an intent, folding repeats. Only the operator may leave an operation to be guessed. */
export function readDeclarations(tx: Transaction, given: (string | DeclaredScope)[], summary: string): DeclaredScope[] {
  const byForm = new Map<string, DeclaredScope>();
  for (const item of given) {
    const { operation, ...named } = typeof item === "string" ? parseDeclaration(item) : item;
    if (!operation && tx.workspace.caller === "agent") {
      throw new FmgError("INVALID_INPUT", `The scope "${formatScope(named)}" needs an operation, such as "modify".`);
    }
    const scope: DeclaredScope = operation
      ? { ...asCompared(named), operation }
      : { ...asCompared(named), operation: inferOperation(summary), inferred: true };
    const { full } = formsOf(scope), earlier = byForm.get(full);
    if (earlier && earlier.operation !== scope.operation) {
      throw new FmgError(
        "INVALID_INPUT",
        `The scope "${formatScope(scope)}" is given as both ${earlier.operation} and ${scope.operation}. Keep one.`,
      );
    }
    if (!earlier || earlier.inferred) byForm.set(full, scope);
  }
  return [...byForm.values()].map((scope) => tx.workspace.resolveScope?.(scope) ?? scope);
}

/** Reads scopes that take no operation, folding repeats. One that ends like a declaration would silently match nothing. */
export function readScopes(tx: Transaction, given: (string | Scope)[]): Scope[] {
  const byForm = new Map<string, Scope>();
  for (const item of given) {
    const scope = asCompared(typeof item === "string" ? parseScope(item) : item);
    const { rest, operation } = splitOperation(scope.key);
    if (operation && !isDeclared(tx.db, scope)) {
      throw new FmgError(
        "INVALID_INPUT",
        `Cannot use "${formatScope(scope)}" here: only intents take an operation. Write "${scope.kind}:${rest}".`,
      );
    }
    if (!byForm.has(formsOf(scope).full)) byForm.set(formsOf(scope).full, scope);
  }
  return [...byForm.values()];
}

/** A scope as it is stored and compared. An absolute path would differ between worktrees for one file. */
function asCompared(scope: Scope): Scope {
  const { kind } = scope, key = plainKey(scope);
  if (kind !== "file" || !key.startsWith("/")) return { kind, key };
  return { kind, key: pathInWorktree(key) ?? key };
}
