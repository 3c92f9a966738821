import type { TermId } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";

/** What a local variable is bound under, in a language whose functions do not see the variables around them. */
export function variableKey(name: string, out: FactsBuilder): string {
  return `${name} in ${out.scope}`;
}

/** Assigns to a variable that needs no declaration. The assignment may be in a branch, so the old value still counts. */
export function assignVariable(name: string, value: TermId, out: FactsBuilder): void {
  const key = variableKey(name, out);
  const old = out.local(key);
  if (old === undefined) out.bind(key, value);
  else out.assign(key, out.union([old, value]));
}

/** Notes that a local variable was tested for a type. The test may have failed, so what it held still counts. */
export function narrowVariable(name: string, type: TermId, out: FactsBuilder): void {
  const old = out.local(name);
  if (old !== undefined) out.assign(name, out.union([out.first(type, old), out.first(old, type)]));
}
