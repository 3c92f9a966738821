import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { ignored } from "../shared/handlers.ts";
import { DESCRIBED_TYPES } from "./library.ts";

const PRIMITIVES: Record<string, string> = { string: "text", bool: "boolean", void: "nothing" };

const named: Handler = (node, out) => visitType(node, out);

/** Handlers for types that cannot be mistaken for expressions. */
export const TYPES: Handlers = {
  qualified_name: named,
  predefined_type: named,
  nullable_type: named,
  array_type: named,
  tuple_type: named,
  type_argument_list: (node, out) => void typeArguments(node.parent!, out),
  typeof_expression: (node, out) => void visitType(node.field("type"), out),
  type_parameter_constraints_clause: ignored,

  attribute(node, out) {
    const name = node.field("name")!;
    if (name.type === "identifier") out.useName(name, SPACE.type, name.text.replace(/(Attribute)?$/, "Attribute"));
    for (const argument of node.child("attribute_argument_list")?.children ?? []) out.visit(argument.children.at(-1));
  },
};

/** Records the uses in a type, and gives a value of it. */
export function visitType(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  switch (node?.type) {
    case undefined:
    case "implicit_type":
      return UNKNOWN;
    case "predefined_type":
      return node.text === "object" ? UNKNOWN : out.builtIn(PRIMITIVES[node.text] ?? "number");
    case "array_type":
      return out.builtIn("array", visitType(node.field("type"), out));
    case "tuple_type":
      for (const element of node.children) visitType(element.field("type"), out);
      return UNKNOWN;
    case "identifier":
    case "generic_name":
    case "qualified_name":
    case "alias_qualified_name":
      return visitNamedType(node, out);
    default:
      return visitType(node!.field("type"), out);
  }
}

/** The identifier of a simple or generic name. */
export function identifierOf(name: SyntaxNode): SyntaxNode {
  return name.type === "generic_name" ? name.children[0]! : name;
}

/** The space of the types that a simple or generic name can mean. */
export function typeSpaceOf(name: SyntaxNode): number {
  return name.type === "generic_name" ? SPACE.method : SPACE.type;
}

/** Visits the type arguments of a name. */
export function typeArguments(name: SyntaxNode, out: FactsBuilder): TermId[] {
  return name.child("type_argument_list")?.children.map((argument) => visitType(argument, out)) ?? [];
}

/** Records the use of a type's name, and gives the type. */
export function useTypeName(node: SyntaxNode, out: FactsBuilder): TermId {
  const name = node.field("name") ?? node;
  const qualifier = node.field("qualifier");
  if (node.type === "alias_qualified_name") return out.useMember(out.module(""), identifierOf(name), typeSpaceOf(name));
  if (!qualifier) return out.useName(identifierOf(name), typeSpaceOf(name));
  const outer = out.first(useTypeName(qualifier, out), out.module(namespaceText(qualifier)));
  return out.useMember(outer, identifierOf(name), typeSpaceOf(name));
}

/** A dotted name as the specifier of a namespace. */
export function namespaceText(node: SyntaxNode): string {
  return node.text.replace(/^global::|\s/g, "");
}

/** Declares the type parameters of a type or a method. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const names = node.child("type_parameter_list")?.children.map((parameter) => parameter.field("name")?.text ?? "");
  for (const name of names ?? []) out.bindTypeVariable(name);
  for (const clause of node.all("type_parameter_constraints_clause")) {
    const bounds = clause.all("type_parameter_constraint").flatMap((constraint) => constraint.field("type") ?? []);
    out.bindTypeVariable(clause.children[0]!.text, out.union(bounds.map((bound) => visitType(bound, out))));
  }
  return names;
}

function visitNamedType(node: SyntaxNode, out: FactsBuilder): TermId {
  if (node.text === "dynamic") return UNKNOWN;
  const name = node.field("name") ?? node;
  const [type, given] = [useTypeName(node, out), typeArguments(name, out)];
  const { text } = identifierOf(name);
  if (given.length > 0 && DESCRIBED_TYPES.has(text)) return out.builtIn(text, ...given);
  if (given.length > 0 && text === "Func") return out.signature(given.slice(0, -1), given.at(-1)!);
  return given.length > 0 && text === "Action" ? out.signature(given, UNKNOWN) : out.instance(type, given);
}
