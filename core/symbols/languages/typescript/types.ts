import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { firstChild, ignored, scoped } from "../shared/handlers.ts";
import { defineFunction, functionValue } from "./functions.ts";
import { propertyName, typeText, unquoted } from "./syntax.ts";

const PREDEFINED: Record<string, string> = { string: "String", number: "Number", boolean: "Boolean", void: "Void" };

/** Handlers for type annotations. Each gives a value of the type. */
export const TYPES: Handlers = {
  type_annotation: firstChild,
  parenthesized_type: firstChild,
  readonly_type: firstChild,
  type_query: firstChild,
  type_identifier: (node, out) => out.instance(typeName(node, out)),
  nested_type_identifier: (node, out) => out.instance(typeName(node, out)),
  nested_identifier: (node, out) => out.useMember(out.visit(node.children[0]), node.children[1]),
  generic_type: visitGeneric,
  predefined_type: (node, out) => PREDEFINED[node.text] ? out.builtIn(PREDEFINED[node.text]!) : UNKNOWN,
  this_type: (_, out) => out.local("this"),
  array_type: (node, out) => out.builtIn("Array", out.visit(node.children[0])),
  tuple_type: (node, out) => out.tuple(node.children.map((item) => out.visit(item))),
  function_type: (node, out) =>
    out.definition(defineFunction(node, undefined, node, { kind: "function", space: SPACE.none }, out)),
  constructor_type: (node, out) => void functionValue(node, out, UNKNOWN),
  call_signature: (node, out) => void defineFunction(node, OPERATOR.call, node, { kind: "method" }, out),
  construct_signature: (node, out) => void functionValue(node, out, UNKNOWN),
  type_predicate: (node, out) => void out.visit(node.field("type")),
  asserts: ignored,
  required_parameter: (node, out) => out.visit(node.field("type")),
  optional_parameter: (node, out) => void out.visit(node.field("type")),
  infer_type: (node, out) => void out.bindTypeVariable(node.children[0]!.text),
  conditional_type: scoped,

  literal_type({ children: [literal] }, out) {
    return literal?.type === "string" ? out.term({ op: "constant", name: unquoted(literal) }) : UNKNOWN;
  },

  lookup_type({ children: [object, key] }, out) {
    const of = out.visit(object);
    const name = key?.child("string");
    if (name) return out.useMember(of, name, SPACE.any, unquoted(name));
    return out.visit(key) === out.builtIn("Number") ? out.part(of, OPERATOR.index) : UNKNOWN;
  },

  union_type(node, out) {
    const options = flattened(node).filter(({ text }) => text !== "null" && text !== "undefined");
    return out.union(options.map((option) => out.visit(option)));
  },

  intersection_type: anonymousType,
  object_type: anonymousType,

  mapped_type_clause(node, out) {
    out.bindTypeVariable(node.field("name")!.text);
    out.visit(node.field("type"));
  },

  index_signature(node, out) {
    if (out.current) out.current.open = true;
    const types = node.children.filter(({ role }) => role !== "name").map((child) => out.visit(child));
    out.define(node, OPERATOR.index, { kind: "field", value: types.at(-1) });
  },

  property_signature(node, out) {
    const name = node.field("name");
    if (propertyName(name) === undefined) return out.visitChildren(node);
    const details = { kind: "field", name: unquoted(name!), required: !node.has("?"), redefinition: "fails" } as const;
    out.define(node, name, details, (field) => {
      field.value = out.visit(node.field("type"));
      field.typeText = typeText(node.field("type"));
    });
  },

  method_signature(node, out) {
    const kind = node.has("get") || node.has("set")
      ? "field"
      : node.field("name")?.text === "constructor"
      ? "constructor"
      : "method";
    const required = !node.has("?") && node.parent?.type !== "class_body";
    defineFunction(node, node.field("name"), node, { kind, required }, out, out.local("this"));
  },
};

/** The type arguments of a generic type, a call or a supertype. */
export function typeArguments(node: SyntaxNode, out: FactsBuilder): TermId[] {
  return node.field("type_arguments")?.children.map((argument) => out.visit(argument)) ?? [];
}

/** Visits an object type or an intersection as the members and supertypes of the definition being visited. */
export function visitTypeBody(node: SyntaxNode, out: FactsBuilder): void {
  const definition = out.current!;
  for (const part of node.type === "intersection_type" ? flattened(node) : [node]) {
    if (part.type === "object_type") out.visitChildren(part);
    else (definition.supertypes ??= []).push(out.visit(part));
  }
}

function visitGeneric(node: SyntaxNode, out: FactsBuilder): TermId {
  const [type, given] = [typeName(node.field("name")!, out), typeArguments(node, out)];
  const keys = node.field("name")!.text === "Omit" ? node.field("type_arguments")?.children[1] : undefined;
  const omitted = keys?.type === "union_type" ? flattened(keys) : keys ? [keys] : [];
  if (!keys || !omitted.every((key) => key.child("string"))) return out.instance(type, given);
  // What is omitted is declared again as optional, which lifts the requirement.
  const details: DefinitionDetails = { kind: "interface", space: SPACE.none, abstract: true, supertypes: [given[0]!] };
  return out.instance(out.definition(out.define(node, undefined, details, () => {
    for (const key of omitted) out.define(key, unquoted(key.child("string")!), { kind: "field", space: SPACE.none });
  })));
}

function anonymousType(node: SyntaxNode, out: FactsBuilder): TermId {
  const details = { kind: "interface", space: SPACE.none, abstract: true } as const;
  return out.instance(out.definition(out.define(node, undefined, details, () => visitTypeBody(node, out))));
}

function typeName(node: SyntaxNode, out: FactsBuilder): TermId {
  if (node.type !== "nested_type_identifier") return out.useName(node, SPACE.type);
  const module = node.field("module")!;
  return out.useMember(module.type === "identifier" ? out.useName(module) : out.visit(module), node.field("name"));
}

/** The grammar nests `A | B | C` to the left. */
function flattened(node: SyntaxNode): SyntaxNode[] {
  return node.children.flatMap((child) => child.type === node.type ? flattened(child) : [child]);
}
