import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { superOf, typeOf } from "../shared/calls.ts";
import { lastChild, literal } from "../shared/handlers.ts";
import { useSetter } from "../shared/setters.ts";
import { argumentsOf, visitParameters } from "./declarations.ts";
import { LINQ_METHODS } from "./library.ts";
import { EXTENSIONS } from "./namespaces.ts";
import { identifierOf, namespaceText, typeArguments, typeSpaceOf, useTypeName, visitType } from "./types.ts";

const named: Handler = (node, out) => useExpression(node, SPACE.any, out);

const closure: Handler = (node, out, expected) =>
  out.inBlock(() => {
    const [list, body] = [node.field("parameters"), node.field("body") ?? node.child("block")];
    const parameters = list?.type === "implicit_parameter"
      ? [{ name: list.text, type: UNKNOWN }]
      : visitParameters(list, out);
    parameters.forEach(({ name, type }, at) => out.bind(name, type || out.expected(expected, at)));
    const seen = out.inFunction(UNKNOWN, () => body?.type === "block" ? out.visit(body) : out.result(body));
    return out.signature([], out.union(seen));
  });

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  identifier: named,
  generic_name: named,
  member_access_expression: named,
  conditional_access_expression: named,
  alias_qualified_name: (node, out) => useTypeName(node, out),
  integer_literal: literal("number"),
  real_literal: literal("number"),
  string_literal: literal("text"),
  interpolated_string_expression: literal("text"),
  boolean_literal: literal("boolean"),
  argument: (node, out) => valueOf(node.children.at(-1), node, out),
  parenthesized_expression: lastChild,
  postfix_unary_expression: lastChild,
  lambda_expression: closure,
  anonymous_method_expression: closure,
  default_expression: (node, out) => visitType(node.field("type"), out),
  await_expression: (node, out) => out.part(out.visit(node.children[0]), OPERATOR.result),
  cast_expression: (node, out) => (out.visit(node.field("value")), visitType(node.field("type"), out)),
  as_expression: (node, out) => (out.visit(node.field("left")), visitType(node.field("right"), out)),
  is_expression: (node, out) => void [out.visit(node.field("left")), visitType(node.field("right"), out)],
  object_creation_expression: (node, out) => construct(node, visitType(node.field("type"), out), out),
  implicit_object_creation_expression: (node, out, expected) => construct(node, expected, out),

  invocation_expression(node, out) {
    const callee = node.field("function")!;
    const name = callee.field("name") ?? callee.child("member_binding_expression") ?? callee;
    return out.useCall(name, useExpression(callee, SPACE.method, out), argumentsOf(node.field("arguments")));
  },

  element_access_expression(node, out) {
    out.visit(node.field("subscript"));
    return out.part(out.visit(node.field("expression")), OPERATOR.index);
  },

  assignment_expression(node, out) {
    const target = out.visit(node.field("left"));
    if (node.field("left")?.type === "member_access_expression") useSetter(node, target, out);
    out.flow(node.field("right"), node.has("=") ? target : UNKNOWN);
    return target;
  },

  declaration_expression(node, out, expected) {
    out.bind(node.field("name")?.text ?? "", visitType(node.field("type"), out) || expected);
  },

  with_expression({ children: [original, ...changes] }, out) {
    const value = out.visit(original);
    for (const { children: [name, given] } of changes) out.flow(given, out.useMember(value, name, SPACE.value));
    return value;
  },

  anonymous_object_creation_expression(node, out) {
    const isLabel = ({ end }: SyntaxNode) => /^\s*=/.test(out.tree.source.slice(end, end + 40));
    for (const part of node.children) if (!isLabel(part)) out.visit(part);
  },

  // What a range variable holds is not worked out.
  query_expression: (node, out) =>
    out.inBlock(() => {
      for (
        const [, name] of node.text.matchAll(/\b(?:let|into|(?:from|join)(?:\s+\S+)??(?=\s+\w+\s+in\b))\s+(\w+)/g)
      ) out.bind(name!, UNKNOWN);
      out.visitChildren(node);
    }),
};

/** `this` and `base` are keywords of the node around them, and not nodes. */
function valueOf(node: SyntaxNode | undefined, around: SyntaxNode, out: FactsBuilder): TermId {
  if (node) return useExpression(node, SPACE.value | SPACE.type, out);
  return around.has("base") ? superOf(out) : out.local("this") ?? UNKNOWN;
}

/** Visits an expression that, if it is a name, is one in `space`. */
function useExpression(node: SyntaxNode, space: number, out: FactsBuilder): TermId {
  const binding = node.child("member_binding_expression");
  if (node.type === "identifier" || node.type === "generic_name") {
    typeArguments(node, out);
    const wanted = node.type === "generic_name" ? typeSpaceOf(node) : space;
    return out.local(identifierOf(node).text) ?? out.useName(identifierOf(node), wanted);
  }
  if (node.type !== "member_access_expression" && !binding) {
    if (node.type !== "conditional_access_expression") return out.visit(node);
    out.visitChildren(node);
    return UNKNOWN;
  }
  const name = (binding ?? node).field("name")!;
  const receiver = node.field("expression") ?? node.field("condition");
  const value = valueOf(receiver, node, out);
  const owner = receiver && mayBeNamespace(receiver, out)
    ? out.first(value, out.module(namespaceText(receiver)))
    : value;
  typeArguments(name, out);
  const isCall = space === SPACE.method;
  if (isCall && LINQ_METHODS.has(name.text) && isSequence(owner, out)) out.useName(name, SPACE.method, `.${name.text}`);
  const searched = isCall ? out.union([owner, out.module(EXTENSIONS)]) : owner;
  return out.useMember(searched, identifierOf(name), name.type === "generic_name" ? SPACE.method : space);
}

/** Whether a value is declared in this file as an array or a standard list. */
function isSequence(value: TermId, out: FactsBuilder): boolean {
  const term = out.termAt(value);
  const type = out.termAt(typeOf(term.op === "name" ? out.local(`field ${term.name}`) : value, out));
  return type.op === "library" && /^(array|I?(ReadOnly)?(List|Collection)|IEnumerable)$/.test(type.name);
}

/** Whether a dotted name starts as the file's own namespace, or one that it uses, does. */
function mayBeNamespace({ start, end }: SyntaxNode, out: FactsBuilder): boolean {
  const first = end - start < 200 && /^(?:global::)?([A-Z]\w*)(\.\w+)*$/.exec(out.tree.source.slice(start, end))?.[1];
  if (!first) return false;
  const used = out.facts.wildcards.map(({ from }) => out.termAt(from)).map((term) =>
    term.op === "module" ? term.name : ""
  );
  return [out.facts.namespace, ...used].some((namespace) => namespace?.split(".")[0] === first);
}

function construct(node: SyntaxNode, instance: TermId, out: FactsBuilder): TermId {
  out.useCall(node, typeOf(instance, out), argumentsOf(node.child("argument_list")));
  out.refer(node, typeOf(instance, out), { use: "construct" });
  const list = node.child("initializer_expression");
  initialize(list, instance, out);
  const fields = list?.children.flatMap((item) => item.field("left")?.text ?? []) ?? [];
  return out.refer(node, instance, { use: "literal", fields });
}

function initialize(list: SyntaxNode | undefined, instance: TermId, out: FactsBuilder): void {
  for (const item of list?.children ?? []) {
    const [name, given] = [item.field("left"), item.field("right")];
    if (item.type !== "assignment_expression" || name?.type !== "identifier") out.visit(item);
    else if (given?.type === "initializer_expression") {
      initialize(given, out.useMember(instance, name, SPACE.value), out);
    } else {
      const target = out.useMember(instance, name, SPACE.value);
      useSetter(name, target, out);
      out.flow(given, target);
    }
  }
}
