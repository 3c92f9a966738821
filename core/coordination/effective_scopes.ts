import { type ObservedScope, reconcile } from "../conflicts/drift.ts";
import type { DeclaredScope } from "../conflicts/scope.ts";
import { latestChangeset } from "./changesets.ts";
import { type Intent, statusesThrough } from "./intents.ts";
import type { Transaction } from "./workspace.ts";

/** The scopes that an intent is compared by: what it declared, corrected by what its ChangeSet was seen to do. */
export function effectiveScopes(tx: Transaction, intent: Intent): DeclaredScope[] {
  if (statusesThrough("IN_PROGRESS").includes(intent.status)) return intent.scopes;
  const observed = observedScopes(tx, intent);
  return observed.length > 0 ? reconcile(intent.scopes, observed).scopes : intent.scopes;
}

/** What an intent's published code was seen to do. */
export function observedScopes(tx: Transaction, intent: Intent): ObservedScope[] {
  return (intent.origin ? intent : latestChangeset(tx, intent.id))?.observed ?? [];
}
