import { FmgError } from "../fmg_error.ts";

/** The kinds of thing that work can touch. */
export const SCOPE_KINDS = [
  "symbol",
  "api",
  "schema",
  "config",
  "infra",
  "test",
  "migration",
  "env",
  "file",
  "component",
  "contract",
  "domain",
] as const;

/** One thing that work touches, spelled as its author spelled it. */
export interface Scope {
  kind: typeof SCOPE_KINDS[number];
  key: string;
  /** For a symbol, the one definition in the code that the key names. */
  resolved?: { name: string; file: string };
}

/** What work does to a scope. The last four destroy what others may build on. */
export const SCOPE_OPERATIONS = ["add", "extend", "modify", "replace", "remove", "rename", "migrate"] as const;

/** One of {@link SCOPE_OPERATIONS}. */
export type ScopeOperation = typeof SCOPE_OPERATIONS[number];

/** A scope with what its intent does to it. `inferred` marks an operation that was guessed from the summary. */
export interface DeclaredScope extends Scope {
  operation: ScopeOperation;
  inferred?: true;
  /** The operation was seen in a ChangeSet's diff, and not declared. */
  observed?: true;
}

/** Whether code written against the scope may stop working. */
export function isDestructive(operation: ScopeOperation): boolean {
  return operation !== "add" && operation !== "extend" && operation !== "modify";
}

/** `KIND:KEY`, as people type it. */
export function formatScope(scope: Scope): string {
  return `${scope.kind}:${scope.key}`;
}

const LONGEST_KEY = 1024;

/** Reads `KIND:KEY`. An "=" stays part of the key. */
export function parseScope(text: string): Scope {
  const colon = text.indexOf(":");
  if (colon < 0) throw unreadable(text, "it has no kind. Write KIND:KEY, as in symbol:PaymentService");
  const kind = SCOPE_KINDS.find((known) => known === text.slice(0, colon).trim().toLowerCase());
  const key = text.slice(colon + 1).trim();
  if (!kind) throw unreadable(text, `its kind is unknown. Use one of ${SCOPE_KINDS.join(", ")}`);
  if (!key) throw unreadable(text, "its key is empty");
  if (key.length > LONGEST_KEY) {
    throw unreadable(`${text.slice(0, 40)}…`, `it is longer than ${LONGEST_KEY} characters`);
  }
  return { kind, key };
}

/** Splits `KIND:KEY=OPERATION` at its last "=". `operation` is undefined if no operation is named there. */
export function splitOperation(text: string): { rest: string; operation?: ScopeOperation } {
  const equals = text.lastIndexOf("=");
  const operation = SCOPE_OPERATIONS.find((known) => known === text.slice(equals + 1).trim().toLowerCase());
  return equals < 0 || !operation ? { rest: text } : { rest: text.slice(0, equals), operation };
}

/** Reads `KIND:KEY` or `KIND:KEY=OPERATION`. */
export function parseDeclaration(text: string): Scope & { operation?: ScopeOperation } {
  const { rest, operation } = splitOperation(text);
  if (operation || !text.includes("=")) return { ...parseScope(rest), operation };
  throw unreadable(text, `what follows its last "=" is no operation. End it with =${SCOPE_OPERATIONS.join(", =")}`);
}

function unreadable(text: string, why: string): FmgError {
  return new FmgError("INVALID_INPUT", `Cannot read the scope "${text}": ${why}.`);
}
