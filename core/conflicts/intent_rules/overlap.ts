import type { Finding } from "../conflict.ts";
import type { ScopeMatch } from "../match_scopes.ts";
import type { DeclaredScope, Scope } from "../scope.ts";
import { formsOf } from "../scope_forms.ts";

/** What the rules need to know of an intent. */
export interface Plan {
  agentName: string;
  summary: string;
  scopes: DeclaredScope[];
}

/** One agent's declaration of one scope. */
export interface Declaration extends DeclaredScope {
  agentName: string;
}

/** Two declarations that meet. The source is the intent under examination. */
export interface Overlap extends ScopeMatch {
  source: Declaration;
  target: Declaration;
  /** The match is certain and neither operation is a guess. */
  asserted: boolean;
}

/** A finding between intents. Those between the same two intents are one conflict if their `identity` is equal. */
export interface IntentFinding extends Finding {
  identity: string;
}

/** What one rule makes of an overlap. */
export type Verdict = Pick<Finding, "kind" | "severity" | "explanation" | "suggestion"> & { rule: string };

/** The identity of a finding about two scopes, the same from either side. */
export function identityOf(kind: string, one: Scope, other: Scope): string {
  return JSON.stringify([kind, ...[formsOf(one).full, formsOf(other).full].sort()]);
}

/** "ana will replace symbol:PaymentService", hedged where the operation is a guess. */
export function describe({ agentName, inferred, observed, operation, kind, key }: Declaration): string {
  return `${agentName}${observed ? "'s code does" : inferred ? " seems to" : " will"} ${operation} ${kind}:${key}`;
}

/** Both sides of an overlap in one sentence, with the reason if it is not evident. */
export function describeBoth(first: Declaration, second: Declaration, { how }: ScopeMatch): string {
  const reason = formsOf(first).full === formsOf(second).full ? "" : ` (${how})`;
  return `${describe(first)}, while ${describe(second)}${reason}.`;
}

/** Data and settings outlive the code that changes them, so for these the order of changes is what matters. */
export function migrationAdvice({ source, target }: Overlap): string | undefined {
  if (![source, target].some(({ kind }) => kind === "schema" || kind === "migration" || kind === "config")) return;
  return "Agree the migration order first, and record it by making the later intent depend on the earlier.";
}
