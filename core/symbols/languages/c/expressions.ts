import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";

const name: Handler = (node, out) => out.useName(node, SPACE.value);
const first: Handler = (node, out) => node.children.map((part) => out.visit(part))[0];

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  identifier: name,
  null: name,
  true: name,
  false: name,
  parenthesized_expression: first,
  pointer_expression: first,
  subscript_expression: first,
  cast_expression: first,
  field_expression: (node, out) => out.useMember(out.visit(node.field("argument")), node.field("field")),
  offsetof_expression: (node, out) => void out.useMember(out.visit(node.field("type")), node.field("member")),
  binary_expression: (node, out) => node.children.map((operand) => out.operand(operand))[0],
  initializer_list: visitInitializers,

  assignment_expression(node, out) {
    out.operand(node.field("right"));
    return out.visit(node.field("left"));
  },

  compound_literal_expression(node, out) {
    const type = out.visit(node.field("type"));
    out.visit(node.field("value"), type);
    return type;
  },

  call_expression(node, out) {
    const callee = node.field("function")!;
    const given = node.field("arguments")?.children.map((node) => ({ node })) ?? [];
    return out.useCall(callee.field("field") ?? callee, out.visit(callee), given);
  },
};

/** The `expected` of an array is a tuple of its element. */
function visitInitializers(list: SyntaxNode, out: FactsBuilder, expected: TermId): void {
  const array = out.termAt(expected);
  const type = array.op === "tuple" ? array.items[0]! : expected;
  for (const item of list.children) {
    const designated = item.fields("designator").reduce((of, designator) => {
      if (designator.type === "field_designator") return out.useMember(of, designator.children[0]);
      out.visit(designator);
      return of;
    }, type);
    out.visit(
      item.field("value") ?? item,
      item.type === "initializer_pair" || array.op === "tuple" ? designated : UNKNOWN,
    );
  }
}
