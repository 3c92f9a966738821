import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, type Visibility } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { declareType, defineValue } from "./declarations.ts";
import { defineFunction } from "./functions.ts";
import { isTyped, propertyMarks, typeText } from "./syntax.ts";
import { typeArguments } from "./types.ts";

/** Handlers for classes. */
export const CLASSES: Handlers = {
  class: visitClass,
  class_declaration: visitClass,
  abstract_class_declaration: visitClass,
};

function visitClass(node: SyntaxNode, out: FactsBuilder): TermId {
  for (const decorator of node.all("decorator")) out.visit(decorator);
  const abstract = node.has("abstract");
  return declareType(
    node,
    { kind: "class", abstract, partial: true, redefinition: "fails" },
    out,
    (definition, index) => {
      const heritage = node.child("class_heritage");
      definition.supertypes = heritage?.children.flatMap((clause) => supertypesIn(clause, out));
      definition.superclasses = heritage?.has("extends") || heritage?.child("extends_clause") ? 1 : 0;
      for (const member of node.field("body")?.children ?? []) visitMember(member, out.definition(index), out);
      if (isTyped(out)) out.useSupertypes(node.field("name") ?? node);
    },
  );
}

function supertypesIn(clause: SyntaxNode, out: FactsBuilder): TermId[] {
  if (clause.type === "implements_clause") return clause.children.map((type) => out.visit(type));
  return [out.instance(out.visit(clause.field("value") ?? clause), typeArguments(clause, out))];
}

function visitMember(node: SyntaxNode, type: TermId, out: FactsBuilder): void {
  const name = node.field("name") ?? node.field("property");
  const self = node.has("static") || node.type === "class_static_block" ? type : out.instance(type);
  if (!name || node.type === "index_signature") {
    return out.inBlock(() => {
      out.bind("this", self);
      out.visit(node);
    });
  }
  for (const decorator of node.all("decorator")) out.visit(decorator);
  const accessor = ["get", "set"].find((word) => node.has(word));
  const details: DefinitionDetails = {
    kind: "field",
    space: SPACE.value,
    visibility: accessOf(node),
    required: node.has("abstract") || undefined,
    static: node.has("static") || undefined,
    overrides: !!node.child("override_modifier") || undefined,
    overload: `${node.has("static") ? "static " : ""}${accessor ?? ""}` || undefined,
    redefinition: node.type.endsWith("signature") ? undefined : isTyped(out) ? "fails" : "replaces",
  };
  if (details.overrides) out.useMember(out.term({ op: "super", of: self }), name, SPACE.value);
  if (node.type.endsWith("field_definition")) {
    return void defineValue(node, name, node.field("value"), { ...details, ...propertyMarks(node) }, out, self);
  }

  const kind = accessor ? "field" : name.text === "constructor" ? "constructor" : "method";
  const index = defineFunction(
    node,
    name,
    node,
    { ...details, kind, final: accessor === "get" || undefined },
    out,
    self,
  );
  if (kind === "constructor") defineParameterProperties(node, index, out);
}

function defineParameterProperties(constructor: SyntaxNode, index: number, out: FactsBuilder): void {
  constructor.field("parameters")?.children.forEach((parameter, at) => {
    if (!parameter.child("accessibility_modifier") && !parameter.has("readonly")) return;
    out.define(parameter, parameter.field("pattern"), {
      kind: "field",
      space: SPACE.value,
      visibility: accessOf(parameter),
      value: out.facts.definitions[index]!.parameters![at]?.type,
      typeText: typeText(parameter.field("type")),
      redefinition: "fails",
      ...propertyMarks(parameter),
    });
  });
}

function accessOf(member: SyntaxNode): Visibility {
  return member.child("accessibility_modifier")?.text as Visibility | undefined ?? "public";
}
