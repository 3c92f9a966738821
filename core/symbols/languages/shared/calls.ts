import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { Argument, FactsBuilder } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";

/** What `heldAs` has given, since most parameters and references ask for it. */
const heldTerms = new WeakMap<FactsBuilder, Map<TermId, TermId>>();

/** The instance that `this` is, seen as its supertypes. */
export function superOf(out: FactsBuilder): TermId {
  const self = out.local("this");
  return self ? out.term({ op: "super", of: self }) : UNKNOWN;
}

/** The type of which a term is a value. */
export function typeOf(instance: TermId | undefined, out: FactsBuilder): TermId {
  const term = out.termAt(instance ?? UNKNOWN);
  return term.op === "instance" ? term.of : UNKNOWN;
}

/** Calls keep their named arguments last. Where a positional one follows a named one, the call is left unchecked. */
export function inCallOrder(given: Argument[]): Argument[] {
  const isMixed = given.some(({ label }, at) => !label && given[at - 1]?.label);
  return isMixed ? given.map(({ node }) => ({ node, spread: true })) : given;
}

/** Records that an override must have every parameter of the inherited method, as a call of that method would. */
export function useOverridden(name: SyntaxNode, inherited: TermId, parameters: Parameter[], out: FactsBuilder): void {
  const [of, spread] = [out.member(inherited, name.text, SPACE.method), parameters.some(({ need }) => need === "rest")];
  out.refer(name, out.term({ op: "call", of, arguments: parameters.map(({ type }) => type), spread }), { use: "call" });
}

/** Gives a collection that began as an empty `type` the types of what a call of one of its methods puts into it. */
export function fillByCall(collection: SyntaxNode, type: string, call: TermId, out: FactsBuilder): void {
  const made = out.termAt(call);
  const method = made.op === "call" && out.termAt(made.of);
  if (!method || method.op !== "member") return;
  const empty = out.builtIn(type, ...made.arguments.map(() => UNKNOWN));
  out.fill(collection, method.of, empty, out.builtIn(type, ...made.arguments));
}

/** The same value, known to be held through a pointer or a reference, or known not to be. */
export function heldAs(pointer: boolean, value: TermId, out: FactsBuilder): TermId {
  const term = out.termAt(value);
  const held = () =>
    out.term(term.op === "instance" ? { ...term, pointer } : { op: "instance", of: value, arguments: [], pointer });
  return value && memo(memo(heldTerms, out, () => new Map()), pointer ? value : -value, held);
}
