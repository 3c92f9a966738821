import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { heldAs } from "../shared/calls.ts";
import { firstChild, literal } from "../shared/handlers.ts";
import { declaredType } from "./types.ts";

const converted: Handler = (node, out) => {
  out.visit(node.field("operand"));
  return out.visit(node.field("type"));
};

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  identifier: (node, out) => out.useName(node),
  int_literal: literal("number"),
  float_literal: literal("number"),
  interpreted_string_literal: literal("text"),
  raw_string_literal: literal("text"),
  parenthesized_expression: firstChild,
  literal_element: firstChild,
  selector_expression: (node, out) => out.useMember(out.visit(node.field("operand")), node.field("field")),
  composite_literal: (node, out) => visitLiteral(node.field("body")!, out, declaredType(node.field("type"), out)),
  literal_value: visitLiteral,
  type_assertion_expression: converted,
  slice_expression: (node, out) => node.children.map((part) => out.visit(part))[0],

  // The grammar cannot tell a conversion to `Set[int]` from a call of `Last[int]` or of `handlers[name]`.
  type_conversion_expression(node, out, expected) {
    const type = node.field("type")!;
    if (type.type !== "generic_type") return converted(node, out, expected);
    const name = type.field("type")!;
    const indexed = name.type === "qualified_type"
      ? out.useMember(out.useName(name.field("package")), name.field("name"))
      : out.useName(name);
    const spelled = type.field("type_arguments")?.children.map((argument) => out.visit(argument));
    return out.useCall(
      name.field("name") ?? name,
      indexedCallee(indexed, out),
      [{ node: node.field("operand") }],
      spelled,
    );
  },

  index_expression(node, out) {
    out.visit(node.field("index"));
    return out.part(out.operand(node.field("operand")), OPERATOR.index);
  },

  unary_expression(node, out) {
    const operand = out.operand(node.field("operand"));
    // In `(*T)(value)`, the star belongs to a type.
    if (node.has("&") || (node.has("*") && node.parent?.role !== "function")) {
      return heldAs(node.has("&"), operand, out);
    }
    return node.has("<-") ? out.part(operand, OPERATOR.result) : operand;
  },

  binary_expression(node, out) {
    const [left, right] = [node.field("left"), node.field("right")!];
    const [first, second] = [out.operand(left), out.operand(right)];
    if (right.type.endsWith("_literal") && right.type !== "composite_literal") out.useAs(right, second, first);
  },

  call_expression(node, out) {
    const callee = node.field("function")!;
    const given = node.field("arguments")?.children ?? [];
    if (
      callee.type === "identifier" && /^(make|new|append)$/.test(callee.text) && out.local(callee.text) === undefined
    ) {
      const first = out.instance(out.visit(given[0]));
      for (const item of given.slice(1)) {
        const value = out.flow(item, callee.text === "append" ? out.part(first, OPERATOR.element) : UNKNOWN);
        // Only the slice's own type says whether its elements are pointers.
        if (value && callee.text === "append") out.useAs(item, out.builtIn("slice", value), first);
      }
      return first;
    }
    const spelled = node.field("type_arguments")?.children.map((type) => out.visit(type));
    const values = given.map((node) => ({ node, spread: node.type === "variadic_argument" }));
    if (callee.type !== "index_expression") {
      return out.useCall(callee.field("field") ?? callee, out.visit(callee), values, spelled);
    }
    const index = out.instance(out.visit(callee.field("index")));
    return out.useCall(callee, indexedCallee(out.operand(callee.field("operand")), out), values, [index]);
  },
};

/** What `name[x](...)` calls: an element of a collection, or else a generic function that is given its type. */
function indexedCallee(indexed: TermId, out: FactsBuilder): TermId {
  return out.first(out.part(indexed, OPERATOR.index), indexed);
}

function visitLiteral(body: SyntaxNode, out: FactsBuilder, type: TermId): TermId {
  const term = out.termAt(type);
  const isCollection = term.op === "instance" && out.termAt(term.of).op === "library";
  // The type of an element is taken from the term where it can be, to tell a nested collection from a struct.
  const element = isCollection ? term.arguments.at(-1)! : out.part(type, OPERATOR.element);
  const fields: string[] = [];
  for (const item of body.children) {
    const key = item.field("key")?.children[0];
    const isField = !isCollection && key?.type === "identifier";
    if (isField) fields.push(key.text);
    else out.visit(key);
    out.flow(item.field("value") ?? item, isField ? out.first(out.useMember(type, key), element) : element);
  }
  const positional = body.all("literal_element").length || undefined;
  if (!isCollection && body.children.length > 0) out.refer(body, type, { use: "literal", fields, positional });
  return type;
}
