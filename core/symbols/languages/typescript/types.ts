import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { firstChild, scoped } from "../shared/handlers.ts";
import { defineFunction, functionValue } from "./functions.ts";
import { markUsed } from "./narrowing.ts";
import { flattened, propertyMarks, propertyName, typeText, unquoted } from "./syntax.ts";

const PREDEFINED: Record<string, string> = { string: "String", number: "Number", boolean: "Boolean", void: "Void" };

/** Handlers for type annotations. Each gives a value of the type. */
export const TYPES: Handlers = {
  type_annotation: firstChild,
  parenthesized_type: firstChild,
  readonly_type: firstChild,
  // `typeof import("x")` is the module, and no promise of it.
  type_query: ({ children: [value] }, out) =>
    value?.type === "call_expression" ? out.part(out.visit(value), OPERATOR.result) : out.visit(value),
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
  type_predicate: (node, out) => out.builtIn("Guard", out.visit(node.field("type"))),
  type_predicate_annotation: firstChild,
  asserts_annotation: firstChild,
  asserts: (node, out) => out.visit(node.child("type_predicate")),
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
    if (name) {
      const member = out.useMember(of, name, SPACE.any, unquoted(name));
      // A variable of this type is not the field itself, and has a value of its own.
      markUsed(member, out);
      return member;
    }
    // These are the values of an object that stands for an enum.
    if (key?.text === `keyof ${object?.text.replace(/^\((.*)\)$/, "$1")}`) return out.part(of, OPERATOR.index);
    return out.visit(key) === out.builtIn("Number") ? out.part(of, OPERATOR.index) : UNKNOWN;
  },

  union_type(node, out) {
    const options = flattened(node).filter(({ text }) => text !== "null" && text !== "undefined");
    return out.union(options.map((option) => out.visit(option)));
  },

  intersection_type: anonymousType,

  object_type(node, out) {
    const [only, ...others] = node.children, clause = only?.child("mapped_type_clause");
    const value = only?.child("type_annotation");
    if (!clause || !value || others.length > 0 || clause.field("alias")) return anonymousType(node, out);
    // `{ [key in Keys]: Value }` is a record.
    return out.inBlock(() => out.builtIn("Record", out.visit(clause), out.visit(value)));
  },

  mapped_type_clause(node, out) {
    out.bindTypeVariable(node.field("name")!.text);
    return out.visit(node.field("type"));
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
    out.define(node, name, { ...details, ...propertyMarks(node) }, (field) => {
      field.value = out.visit(node.field("type"));
      field.typeText = typeText(node.field("type"));
    });
  },

  method_signature(node, out) {
    const callable = node.field("name")?.text === "constructor" ? "constructor" : "method";
    const kind = node.has("get") || node.has("set") ? "field" : callable;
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
  const name = node.field("name")!;
  const [type, given] = [typeName(name, out), typeArguments(node, out)];
  const [first = UNKNOWN] = given;
  if (name.text === "ReturnType") return out.resultOf(first);
  if (name.text === "Awaited") return out.part(first, OPERATOR.result);
  if (/^z\.(infer|input|output)$/.test(name.text)) return first;

  const keys = name.text === "Pick" || name.text === "Omit" ? keysIn(node.field("type_arguments")?.children[1]) : [];
  if (name.text === "Pick") { for (const key of keys) out.useMember(first, key, SPACE.any, unquoted(key)); }
  if (name.text !== "Omit" || keys.length === 0) return out.instance(type, given);
  // What is omitted is declared again as optional, which lifts the requirement.
  return defineUnnamed(node, out, (definition) => {
    definition.supertypes = [first];
    for (const key of keys) out.define(key, unquoted(key), { kind: "field", space: SPACE.none });
  });
}

/** The strings of a type that lists nothing else. */
function keysIn(type: SyntaxNode | undefined): SyntaxNode[] {
  const keys = (type?.type === "union_type" ? flattened(type) : [type]).map((key) => key?.child("string"));
  return keys.every((key) => key !== undefined) ? keys : [];
}

function anonymousType(node: SyntaxNode, out: FactsBuilder): TermId {
  return defineUnnamed(node, out, () => visitTypeBody(node, out));
}

/** Records a type without a name. It passes on the type parameters of the declaration that it is in. */
function defineUnnamed(node: SyntaxNode, out: FactsBuilder, fill: (definition: Definition) => void): TermId {
  const typeParameters = out.current?.typeParameters ??
    out.facts.definitions[out.current?.parent ?? -1]?.typeParameters;
  const index = out.define(
    node,
    undefined,
    { kind: "interface", space: SPACE.none, abstract: true, typeParameters },
    fill,
  );
  return out.instance(out.definition(index), typeParameters?.map((name) => out.local(name, SPACE.type) ?? UNKNOWN));
}

function typeName(node: SyntaxNode, out: FactsBuilder): TermId {
  if (node.type !== "nested_type_identifier") return out.useName(node, SPACE.type);
  const module = node.field("module")!;
  return out.useMember(module.type === "identifier" ? out.useName(module) : out.visit(module), node.field("name"));
}
