import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { typeOf } from "../shared/calls.ts";
import { literal } from "../shared/handlers.ts";
import { declared, visitParameters } from "./declarators.ts";
import { NAMED, nameOf, namespaceNamed, partsOf, templateArguments, usePath, visitType } from "./names.ts";
import { CALLABLE, MACROS } from "./visible_files.ts";

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  number_literal: literal("scalar"),
  string_literal: literal("scalar"),
  char_literal: literal("scalar"),
  true: literal("scalar"),
  false: literal("scalar"),
  this: (_, out) => out.local("this"),
  parenthesized_expression: (node, out) => node.children.map((part) => out.visit(part))[0],
  cast_expression: (node, out) => (out.visit(node.field("value")), out.visit(node.field("type"))),
  initializer_pair: (node, out) => void out.visit(node.field("value")),
  call_expression: visitCall,

  pointer_expression(node, out) {
    const value = out.visit(node.field("argument"));
    return node.has("*") ? out.part(value, OPERATOR.result) : value;
  },

  subscript_expression(node, out) {
    out.visit(node.field("indices"));
    return out.part(out.visit(node.field("argument")), OPERATOR.index);
  },

  field_expression(node, out) {
    const [value, field] = [out.visit(node.field("argument")), node.field("field")];
    if (!field || /qualified_identifier|destructor_name/.test(field.type)) return UNKNOWN;
    templateArguments(field, out);
    const owner = node.has("->") ? out.part(value, OPERATOR.result) : value;
    // A macro can stand for a member's name.
    return out.useMember(out.union([owner, out.module(MACROS)]), nameOf(field), SPACE.value);
  },

  new_expression(node, out) {
    out.visit(node.field("placement"));
    const type = visitType(node.field("type"), out);
    if (node.field("declarator")) return void out.visit(node.field("declarator"));
    return construct(node, type, node.field("arguments")?.children ?? [], out);
  },

  compound_literal_expression: (node, out) =>
    construct(node, visitType(node.field("type"), out), node.field("value")?.children ?? [], out),

  field_initializer({ children }, out) {
    const [name, list] = [children[0]!, children.at(-1)!];
    // A parameter often has the name of the member that it sets.
    const target = name.type === "field_identifier"
      ? out.refer(name, out.nameIn(out.scope, name.text, NAMED))
      : usePath(name, out);
    callConstructor(name, target, list.children, out);
  },

  lambda_expression: (node, out) =>
    out.inBlock(() => {
      for (const capture of node.field("captures")?.all("lambda_capture_initializer") ?? []) {
        out.bind(capture.field("left")!.text, out.visit(capture.field("right")));
      }
      visitParameters(node.field("declarator")?.field("parameters"), out);
      out.visit(node.field("body"));
    }),

  catch_clause: (node, out) =>
    out.inBlock(() => void [visitParameters(node.field("parameters"), out), out.visit(node.field("body"))]),

  for_range_loop: (node, out) =>
    out.inBlock(() => {
      out.visit(node.field("initializer"));
      const element = out.part(out.visit(node.field("right")), OPERATOR.element);
      const [type, { name }] = [node.field("type"), declared(node.field("declarator"), out)];
      if (name?.type === "structured_binding_declarator") bindParts(name, element, out);
      else if (name) out.bind(name.text, type?.type === "placeholder_type_specifier" ? element : visitType(type, out));
      out.visit(node.field("body"));
    }),
};

/** Records the making of an object, which needs a constructor that fits and no pure virtual method. */
export function construct(node: SyntaxNode, instance: TermId, given: readonly SyntaxNode[], out: FactsBuilder): TermId {
  const type = typeOf(instance, out);
  for (const pair of given.filter(({ type }) => type === "initializer_pair")) {
    out.useMember(instance, pair.field("designator")?.children[0], SPACE.value);
  }
  const isOwn = out.termAt(type).op !== "library";
  callConstructor(node, isOwn ? type : UNKNOWN, given, out);
  if (isOwn) out.refer(node, type, { use: "implement", members: [] });
  return instance;
}

/** Declares the names of a structured binding. Only a pair's are known. */
export function bindParts({ children }: SyntaxNode, value: TermId, out: FactsBuilder): void {
  children.forEach(({ text }, at) =>
    out.bind(text, children.length === 2 ? out.part(value, at ? "second" : "first") : UNKNOWN)
  );
}

function argumentsOf(given: readonly SyntaxNode[]) {
  return given.map((node) => ({ node, spread: /^(parameter_pack_expansion|initializer_pair)$/.test(node.type) }));
}

/** A single argument may be an object to copy, which needs no constructor that the class declares. */
function callConstructor(node: SyntaxNode, type: TermId, given: readonly SyntaxNode[], out: FactsBuilder): void {
  const [only] = given;
  const local = only && out.local(only.text);
  const mayBeCopy = given.length === 1 && !/_literal$|^(true|false)$/.test(only!.type) &&
    (!local || out.termAt(local).op !== "instance" || isSameName(typeOf(local, out), type, out) ||
      !!out.current?.header.includes("&&"));
  out.useCall(node, mayBeCopy ? UNKNOWN : type, argumentsOf(given));
}

/** In a class, an object of that class is copied to its bases too. */
function isSameName(one: TermId, other: TermId, out: FactsBuilder): boolean {
  const [first, second] = [out.termAt(one), out.termAt(other)];
  return "name" in first && [out.current?.name, "name" in second && second.name].includes(first.name);
}

function visitCall(node: SyntaxNode, out: FactsBuilder): TermId {
  const target = node.field("function")!;
  const given = node.field("arguments")?.children ?? [];
  const last = partsOf(target).at(-1)!;
  const name = nameOf(last);
  if (/^(std::)?make_(unique|shared)$|^(static|dynamic|reinterpret|const)_cast$/.test(name.text)) {
    const [type = UNKNOWN] = templateArguments(last, out);
    if (name.text.endsWith("_cast")) return (out.visit(node.field("arguments")), type);
    return out.builtIn("pointer", last.text.includes("[]") ? UNKNOWN : construct(node, type, given, out));
  }
  let callee = out.visit(target);
  if (out.termAt(callee).op === "name" && out.local(name.text) === undefined) {
    // The overloads of a function may be spread over this file, its headers and the namespaces of its arguments.
    const member = out.local("this") ? out.member(out.local("this")!, name.text, SPACE.value) : UNKNOWN;
    callee = out.first(member, out.member(namespaceNamed(CALLABLE, node, out), name.text, NAMED));
  }
  // A macro may quote a word or paste it into another.
  const mayQuote = /^[A-Z][A-Z\d_]+$/.test(name.text) && !/EXPECT|ASSERT|CHECK|REQUIRE/.test(name.text);
  const passed = argumentsOf(given).map((one) =>
    mayQuote && one.node.type === "identifier" ? { node: undefined } : one
  );
  return out.useCall(target.field("field") ?? name, callee, passed);
}
