import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { firstChild, literal } from "../shared/handlers.ts";
import { annotated } from "./annotations.ts";
import { assignTo, bindTargets, elementOf } from "./targets.ts";

const tuple: Handler = (node, out) => {
  const items = node.children.map((item) => out.visit(item));
  return node.child("list_splat") ? UNKNOWN : out.tuple(items);
};
const list: Handler = (node, out) => out.builtIn("list", node.children.map((item) => out.visit(item))[0] ?? UNKNOWN);
const operands: Handler = (node, out) => node.children.forEach((operand) => out.operand(operand));

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  identifier: (node, out) => out.useName(node),
  attribute: (node, out) => out.useMember(out.visit(node.field("object")), node.field("attribute")),
  parenthesized_expression: firstChild,
  type: (node, out) => annotated(node, out),
  integer: literal("int"),
  float: literal("float"),
  keyword_argument: (node, out) => out.visit(node.field("value")),
  interpolation: (node, out) => void [out.operand(node.field("expression")), out.visit(node.field("format_specifier"))],
  binary_operator: operands,
  comparison_operator: (node, out) =>
    node.has("is") || node.has("is not") ? out.visitChildren(node) : operands(node, out, 0),
  tuple,
  expression_list: tuple,
  list,
  set: list,
  list_comprehension: visitComprehension,
  set_comprehension: visitComprehension,
  generator_expression: visitComprehension,
  dictionary_comprehension: visitComprehension,
  not_operator: operands,

  await(node, out) {
    const value = out.visit(node.children[0]);
    if (value) out.useMember(value, node, SPACE.any, "__await__");
    return out.part(value, OPERATOR.result);
  },

  string(node, out) {
    out.visitChildren(node);
    return out.builtIn("str");
  },

  pair: (node, out) => out.tuple([out.visit(node.field("key")), out.visit(node.field("value"))]),

  dictionary(node, out) {
    const [first = UNKNOWN] = node.children.map((item) => out.visit(item));
    return out.builtIn("dict", out.part(first, 0), out.part(first, 1));
  },

  subscript(node, out) {
    const of = out.operand(node.field("value"));
    const [index, ...others] = node.fields("subscript");
    for (const item of [index, ...others]) out.visit(item);
    const item = out.part(of, index?.type === "integer" ? index.text : OPERATOR.index);
    return index?.type === "slice" ? of : out.first(item, out.resultOf(out.part(of, "__getitem__")));
  },

  boolean_operator(node, out) {
    const [left, right] = [out.operand(node.field("left")), out.visit(node.field("right"))];
    return node.has("or") ? out.first(right, left) : UNKNOWN;
  },

  conditional_expression({ children: [chosen, condition, otherwise] }, out) {
    out.operand(condition);
    return out.union([chosen, otherwise].filter((one) => one?.type !== "none").map((one) => out.visit(one)));
  },

  named_expression(node, out) {
    const value = out.visit(node.field("value"));
    out.bind(node.field("name")!.text, value);
    return value;
  },

  lambda: (node, out, expected) =>
    out.inBlock(() => {
      node.field("parameters")?.children.forEach((parameter, at) => {
        out.visit(parameter.field("value"));
        bindTargets(parameter.field("name") ?? parameter, out);
        out.assign(parameter.text, out.expected(expected, at));
      });
      return out.signature([], out.visit(node.field("body")));
    }),
};

function visitComprehension(node: SyntaxNode, out: FactsBuilder): TermId {
  return out.inBlock(() => {
    for (const clause of node.children.slice(1)) {
      const element = elementOf(out.operand(clause.field("right")), out);
      if (clause.type !== "for_in_clause") out.visit(clause);
      bindTargets(clause.field("left"), out);
      assignTo(clause.field("left"), element, out);
    }
    const item = out.visit(node.field("body"));
    const isDictionary = node.type === "dictionary_comprehension";
    return isDictionary ? out.builtIn("dict", out.part(item, 0), out.part(item, 1)) : out.builtIn("list", item);
  });
}
