import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, SPACE, type TermId, TOP_LEVEL, UNKNOWN, type Visibility } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { superOf, useOverridden } from "../shared/calls.ts";
import { inNamespace } from "../shared/namespaces.ts";
import { variableKey } from "../shared/variables.ts";
import { documentedType } from "./doc_types.ts";
import { currentNamespace, useClass } from "./names.ts";

/** PHP ignores arguments that a function has no parameter for. */
const SURPLUS: Parameter = { name: "...", type: UNKNOWN, need: "rest" };

/** Handlers for classes, functions and members. */
export const DECLARATIONS: Handlers = {
  class_declaration: (node, out) => declareType(node, "class", out),
  trait_declaration: (node, out) => declareType(node, "class", out),
  interface_declaration: (node, out) => declareType(node, "interface", out),
  enum_declaration: (node, out) => declareType(node, "enum", out),
  anonymous_class: (node, out) => declareType(node, "class", out),

  function_definition: (node, out) =>
    declareFunction(node, { kind: "function", space: SPACE.method, ...placed(node, out) }, out),

  method_declaration(node, out) {
    const name = node.field("name")!;
    const kind = name.text.toLowerCase() === "__construct" ? "constructor" : "method";
    const [required, visibility] = [!node.field("body") || undefined, visibilityOf(node)];
    for (const promoted of node.field("parameters")?.all("property_promotion_parameter") ?? []) {
      declareProperty(promoted, promoted, out);
    }
    const details = { kind, space: SPACE.method, visibility, required, redefinition: "fails" } as const;
    const { parameters = [] } = out.facts.definitions[declareFunction(node, details, out)]!;
    if (kind === "method" && visibility !== "private" && out.current?.supertypes?.length) {
      useOverridden(name, superOf(out), parameters.filter((one) => one !== SURPLUS), out);
    }
  },

  property_declaration(node, out) {
    for (const element of node.all("property_element")) declareProperty(node, element, out);
  },

  const_declaration(node, out) {
    const details: DefinitionDetails = out.current
      ? { kind: "field", space: SPACE.type, visibility: visibilityOf(node), redefinition: "fails" }
      : { kind: "variable", space: SPACE.value, ...placed(node, out) };
    for (const element of node.all("const_element")) {
      out.define(element, element.children[0], details, (constant) => {
        constant.value = out.visit(element.children[1]);
      });
    }
  },

  enum_case(node, out) {
    const value = out.local("this");
    out.define(node, node.field("name"), { kind: "variant", space: SPACE.type, value, redefinition: "fails" });
  },

  // The traits themselves are among the class's supertypes. An alias is a further method.
  use_declaration(node, out) {
    for (const clause of node.child("use_list")?.all("use_as_clause") ?? []) {
      const alias = clause.children.slice(1).find(({ type }) => type === "name");
      const name = alias ?? clause.children[0]!.children.at(-1) ?? clause.children[0];
      out.define(clause, name, { kind: "method", space: SPACE.method });
    }
  },
};

/** Visits a list of parameters and declares them as variables. */
export function visitParameters(list: SyntaxNode | undefined, out: FactsBuilder, index?: number): Parameter[] {
  return (list?.children ?? []).map((node, at) => {
    const name = node.field("name")?.text.replace(/^[&$\s]+/, "") ?? "";
    const [type, isRest] = [out.visit(node.field("type")), node.type === "variadic_parameter"];
    out.visit(node.field("default_value"));
    const passed = node.field("type") || index === undefined ? UNKNOWN : out.term({ op: "passed", index, at });
    const value = out.first(type, documentedType(list!.parent!, "@param", out, name), passed);
    out.bind(variableKey(name, out), isRest && value ? out.tuple([value]) : value);
    const need = isRest ? "rest" : node.field("default_value") ? "optional" : "required";
    return { name, type, typeText: node.field("type")?.text, need };
  });
}

function visibilityOf(node: SyntaxNode): Visibility {
  const declared = node.all("visibility_modifier").map(({ text }) => text.toLowerCase());
  return (["protected", "private"] as const).find((word) => declared.includes(word)) ?? "public";
}

/** Classes and functions belong to the namespace wherever they are written, but in a block only if that is run. */
function placed({ parent }: SyntaxNode, out: FactsBuilder): Partial<DefinitionDetails> {
  const isCertain = !parent?.parent || parent.parent.type === "namespace_definition";
  const place = { parent: TOP_LEVEL, overload: inNamespace(currentNamespace(out)) };
  return isCertain ? { ...place, redefinition: "fails" } : { ...place, conditional: true };
}

function declareType(node: SyntaxNode, kind: "class" | "interface" | "enum", out: FactsBuilder): TermId {
  const [name, body] = [node.field("name"), node.field("body")!];
  const isTrait = node.type === "trait_declaration";
  const methods = body.all("method_declaration").map((method) => method.field("name")?.text ?? "");
  out.visit(node.field("attributes"));
  const index = out.define(node, name, {
    kind,
    abstract: kind === "interface" || isTrait || !!node.child("abstract_modifier"),
    final: !!node.child("final_modifier") || undefined,
    open: methods.some((method) => /^__(call|callStatic|get|set)$/i.test(method)) || undefined,
    ...name ? { space: SPACE.type, ...placed(node, out) } : { space: SPACE.none },
  }, (definition, index) => {
    const traits = body.all("use_declaration").flatMap(({ children }) =>
      children.filter(({ type }) => type !== "use_list")
    );
    const classes = [...traits, ...node.child("base_clause")?.children ?? []];
    const all = [...classes, ...node.child("class_interface_clause")?.children ?? []];
    definition.supertypes = all.map((supertype) => out.instance(useClass(supertype, out)));
    definition.superclasses = classes.length;
    // In a trait, `$this` also has the members of whatever class uses it.
    out.bind("this", isTrait ? UNKNOWN : out.instance(out.definition(index)));
    const isConstructor = (member: SyntaxNode) => member.field("name")?.text === "__construct";
    // Properties come first, so that an assignment in a method is not taken for the declaration of one.
    const rank = (member: SyntaxNode) => member.type !== "method_declaration" ? 0 : isConstructor(member) ? 1 : 2;
    for (const member of body.children.toSorted((a, b) => rank(a) - rank(b))) out.visit(member);
    out.useSupertypes(name ?? node);
  });
  return out.definition(index);
}

function declareProperty(declaration: SyntaxNode, element: SyntaxNode, out: FactsBuilder): void {
  const variable = element.field("name");
  const type = declaration.field("type");
  const visibility = visibilityOf(declaration);
  const details = {
    kind: "field",
    space: SPACE.value,
    visibility,
    final: !!declaration.child("readonly_modifier") || undefined,
    typeText: type?.text,
    redefinition: "fails",
  } as const;
  const name = (variable?.child("variable_name") ?? variable)?.child("name");
  out.define(declaration, name, details, (property) => {
    const isPromoted = declaration === element;
    property.value = out.visit(type) || documentedType(declaration, "@var", out) ||
      (isPromoted ? documentedType(declaration.parent!.parent!, "@param", out, name?.text) : UNKNOWN);
    out.visit(element.field("default_value"));
  });
}

function declareFunction(node: SyntaxNode, details: DefinitionDetails, out: FactsBuilder): number {
  const result = node.field("return_type");
  return out.define(node, node.field("name"), { ...details, typeText: result?.text }, (definition, index) => {
    out.visit(node.field("attributes"));
    const parameters = visitParameters(node.field("parameters"), out, index);
    const isVariadic = parameters.at(-1)?.need === "rest";
    definition.parameters = [...parameters, isVariadic ? { ...SURPLUS, need: "restByName" } : SURPLUS];
    const declared = out.visit(result) || documentedType(node, "@return", out);
    const returned = out.inFunction(UNKNOWN, () => out.visit(node.field("body")));
    definition.value = result || declared ? declared : /\byield\b/.test(node.text) ? UNKNOWN : out.union(returned);
  });
}
