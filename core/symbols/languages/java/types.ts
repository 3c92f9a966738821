import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { bindTypeVariables } from "../shared/type_declarations.ts";

const BOXES: Record<string, string> = { int: "Integer", char: "Character", void: "NoResult" };

const primitive: Handler = ({ text }, out) => out.builtIn(BOXES[text] ?? text[0]!.toUpperCase() + text.slice(1));
const named: Handler = (node, out) => out.instance(typeName(node, out));
const annotation: Handler = (node, out) => {
  const type = out.instance(typeName(node.field("name")!, out));
  for (const argument of node.field("arguments")?.children ?? []) {
    out.useMember(type, argument.field("key"), SPACE.method);
    out.visit(argument.field("value") ?? argument);
  }
};

/** Handlers for types and annotations. Each type gives a value of that type. */
export const TYPES: Handlers = {
  integral_type: primitive,
  floating_point_type: primitive,
  boolean_type: primitive,
  void_type: primitive,
  type_identifier: (node, out) => node.text === "var" || node.text === "val" ? UNKNOWN : named(node, out, UNKNOWN),
  scoped_type_identifier: named,
  annotated_type: (node, out) => node.children.map((part) => out.visit(part)).at(-1),
  wildcard: (node, out) => node.children.map((part) => part.type === "super" ? UNKNOWN : out.visit(part)).at(-1),
  array_type: (node, out) => withDimensions(out.visit(node.field("element")), node, out),
  generic_type: ({ children: [name, given] }, out) =>
    out.instance(typeName(name!, out), given?.children.map((argument) => out.visit(argument))),
  annotation,
  marker_annotation: annotation,
};

/** Wraps a type in an array for each `[]` that a node has. */
export function withDimensions(type: TermId, node: SyntaxNode, out: FactsBuilder): TermId {
  const count = node.fields("dimensions").reduce(
    (sum, { type, tokens }) => sum + (type === "dimensions" ? tokens.length / 2 : 1),
    0,
  );
  return Array.from({ length: count }).reduce((element: TermId) => out.builtIn("array", element), type);
}

/** Declares the type parameters of a class or a method. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const visitBound = (parameter: SyntaxNode) =>
    out.union(parameter.child("type_bound")?.children.map((bound) => out.visit(bound)) ?? []);
  const declared = node.field("type_parameters")?.children;
  return bindTypeVariables(declared, (one) => one.child("type_identifier"), visitBound, out);
}

/** Records the uses in a dotted name. By convention, its package is what comes before the first capital. */
export function dottedName(node: SyntaxNode, out: FactsBuilder, lastSpace: number = SPACE.type): TermId {
  const names = node.text.replace(/\s+/g, "").split(".");
  const firstType = names.findIndex((name) => /^\p{Lu}/u.test(name));
  const split = firstType === 0 ? 1 : firstType > 0 ? firstType : names.length - 1;
  const start = firstType === 0 || split === 0
    ? out.useName(node, SPACE.type, names[0])
    : out.module(names.slice(0, split).join("."));
  const members = names.slice(Math.max(split, 1));
  return members.reduce(
    (of, name, at) => out.useMember(of, node, at === members.length - 1 ? lastSpace : SPACE.type, name),
    start,
  );
}

function typeName(node: SyntaxNode, out: FactsBuilder): TermId {
  if (node.children.length === 0) return out.useName(node, SPACE.type);
  if (/^[\w$.]+$/.test(node.text)) return dottedName(node, out);
  return out.useMember(out.visit(node.children[0]), node.children.at(-1), SPACE.type);
}
