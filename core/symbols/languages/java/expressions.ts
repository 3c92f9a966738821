import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { superOf, typeOf } from "../shared/calls.ts";
import { firstChild, literal } from "../shared/handlers.ts";
import { anonymousClass, argumentsOf, ELEMENTWISE, visitParameters } from "./declarations.ts";
import { dottedName, withDimensions } from "./types.ts";

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  identifier: (node, out) => out.useName(node, SPACE.value),
  this: (_, out) => out.local("this"),
  super: (_, out) => superOf(out),
  decimal_integer_literal: ({ text }, out) => out.builtIn(/l$/i.test(text) ? "Long" : "Integer"),
  decimal_floating_point_literal: ({ text }, out) => out.builtIn(/f$/i.test(text) ? "Float" : "Double"),
  string_literal: literal("String"),
  true: literal("Boolean"),
  false: literal("Boolean"),
  parenthesized_expression: firstChild,

  field_access(node, out) {
    if (/^(com|org|net|io|javax?)(\.[a-z]\w*)+\.[A-Z]\w*$/.test(node.text)) return dottedName(node, out);
    const [of, field] = [receiverOf(node, out), node.field("field")];
    return field?.type === "this" ? out.instance(of) : out.useMember(of, field, SPACE.value | SPACE.type);
  },

  method_invocation(node, out, expected) {
    const name = node.field("name")!;
    const callee = node.field("object")
      ? out.useMember(receiverOf(node, out), name, SPACE.method)
      : out.useName(name, SPACE.method);
    out.visit(node.field("type_arguments"));
    const refine = expected && ELEMENTWISE.test(name.text)
      ? () => out.signature([out.expected(expected, 0)], UNKNOWN)
      : undefined;
    const call = out.useCall(name, callee, argumentsOf(node).map((argument) => ({ ...argument, refine })));
    return out.first(call, undeclaredResult(node, callee, out));
  },

  method_reference(node, out) {
    const owner = valueOrType(node.children[0], out);
    return node.has("new")
      ? out.signature([], out.instance(owner))
      : out.first(out.useMember(owner, node.children.at(-1), SPACE.method), out.signature([], UNKNOWN));
  },

  object_creation_expression(node, out) {
    if (node.children[0]?.role === null) out.visit(node.children[0]);
    const instance = out.visit(node.field("type"));
    out.useCall(node, typeOf(instance, out), argumentsOf(node));
    const body = node.child("class_body");
    if (body) anonymousClass(body, instance, out);
    else out.refer(node, typeOf(instance, out), { use: "construct" });
    return instance;
  },

  explicit_constructor_invocation(node, out) {
    const isOwn = node.field("constructor")?.type === "this";
    out.useCall(node, isOwn ? typeOf(out.local("this"), out) : superOf(out), argumentsOf(node));
  },

  array_creation_expression(node, out) {
    const type = withDimensions(out.visit(node.field("type")), node, out);
    for (const part of node.children) if (part.role !== "type") out.visit(part, type);
    return type;
  },

  array_initializer(node, out, expected) {
    for (const item of node.children) out.flow(item, out.part(expected, OPERATOR.element));
  },

  array_access(node, out) {
    out.visit(node.field("index"));
    return out.part(out.operand(node.field("array")), OPERATOR.index);
  },

  cast_expression(node, out) {
    const [type] = node.fields("type").map((one) => out.visit(one));
    out.visit(node.field("value"), type);
    return type;
  },

  assignment_expression(node, out) {
    const left = node.field("left")!, target = out.visit(left);
    if (left.type === "field_access" && left.field("object")?.type !== "this") {
      out.refer(left, target, { use: "assign" });
    }
    out.flow(node.field("right"), node.has("=") ? target : UNKNOWN);
    return target;
  },

  binary_expression(node, out) {
    // Anything can be compared, or added to a string.
    if (node.has("+") || node.has("==") || node.has("!=")) out.visitChildren(node);
    else if (/^[-*/%<>]=?$/.test(node.tokens[0] ?? "")) {
      for (const operand of node.children) out.flow(operand, out.builtIn("Double"));
    } else for (const operand of node.children) out.operand(operand);
  },

  ternary_expression(node, out, expected) {
    out.visit(node.field("condition"));
    return out.union([out.visit(node.field("consequence"), expected), out.visit(node.field("alternative"), expected)]);
  },

  lambda_expression: (node, out, expected) =>
    out.inBlock(() => {
      const [list, body] = [node.field("parameters")!, node.field("body")!];
      const names = list.type === "identifier" ? [list] : list.children;
      if (list.type === "formal_parameters") visitParameters(list, out);
      else names.forEach(({ text }, at) => out.bind(text, out.expected(expected, at)));
      const seen = out.inFunction(UNKNOWN, () => body.type === "block" ? out.visit(body) : out.result(body));
      return out.signature(names.map(() => UNKNOWN), out.union(seen));
    }),
};

/** What a call gives where no declaration in view says: an enum's own methods, and collecting a stream. */
function undeclaredResult(call: SyntaxNode, callee: TermId, out: FactsBuilder): TermId {
  const method = out.termAt(callee);
  if (method.op !== "member") return UNKNOWN;
  const collector = method.name === "collect" ? call.field("arguments")!.children[0] : undefined;
  if (collector) {
    // The library declares the plain collectors as methods of a stream.
    const name = collector.field("name")?.text ?? "";
    const isPlain = /^(toList|toSet|groupingBy)$/.test(name) && collector.field("arguments")!.children.length < 2;
    return isPlain ? out.resultOf(out.part(method.of, name)) : UNKNOWN;
  }
  if (!/^(\w+\.)*[A-Z]\w*[a-z]\w*$/.test(call.field("object")!.text)) return UNKNOWN;
  const constant = out.instance(method.of);
  return method.name === "valueOf" ? constant : method.name === "values" ? out.builtIn("array", constant) : UNKNOWN;
}

function receiverOf(node: SyntaxNode, out: FactsBuilder): TermId {
  const of = valueOrType(node.field("object"), out);
  // In `Parent.super.method()`, the method is an instance's.
  return node.children.some(({ type, role }) => type === "super" && !role) ? out.instance(of) : of;
}

function valueOrType(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  return node?.type === "identifier" ? out.useName(node, SPACE.value | SPACE.type) : out.visit(node);
}
