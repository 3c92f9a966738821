// The steps of declaring a type that several languages take.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";

/** Declares type parameters, and gives their names. A bound may name any of them. */
export function bindTypeVariables(
  declared: readonly SyntaxNode[] | undefined,
  nameOf: (parameter: SyntaxNode) => SyntaxNode | undefined,
  visitBound: (parameter: SyntaxNode) => TermId,
  out: FactsBuilder,
): string[] | undefined {
  for (const parameter of declared ?? []) out.bindTypeVariable(nameOf(parameter)?.text ?? "");
  return declared?.map((parameter) => out.bindTypeVariable(nameOf(parameter)?.text ?? "", visitBound(parameter)));
}

/** Visits the current type's supertypes. Their names are looked up outside it, or finding one would need them all. */
export function visitSupertypes(
  nodes: readonly SyntaxNode[],
  visit: (node: SyntaxNode) => TermId,
  out: FactsBuilder,
): TermId[] {
  const { scope } = out;
  out.scope = out.current!.parent;
  const supertypes = nodes.map(visit);
  out.scope = scope;
  return supertypes;
}

/** A value of the current type, with its own type parameters as its type arguments. */
export function ownInstance(out: FactsBuilder): TermId {
  const variables = out.current!.typeParameters?.map((name) => out.local(name, SPACE.type)!);
  return out.instance(out.definition(out.scope), variables);
}
