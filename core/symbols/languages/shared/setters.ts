// A property can be readable from more places than it is writable, so writing it uses a second name, `name=`.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, type Visibility } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";

/** Says who may assign to the property that was defined at `index`. */
export function defineSetter(node: SyntaxNode, index: number, visibility: Visibility, out: FactsBuilder): void {
  const { name, space } = out.facts.definitions[index]!;
  if (space) {
    out.define(node, `${name}=`, { kind: "export", space: SPACE.value, visibility, value: out.definition(index) });
  }
}

/** Records an assignment to a term, if that is a member of something. */
export function useSetter(node: SyntaxNode, target: TermId, out: FactsBuilder): void {
  const term = out.termAt(target);
  if (term.op === "member") out.useMember(term.of, node, SPACE.value, `${term.name}=`);
}
