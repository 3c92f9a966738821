import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, type Parameter, SPACE, type TermId, UNKNOWN, type Visibility } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { superOf, typeOf } from "../shared/calls.ts";
import { defineSetter } from "../shared/setters.ts";
import { ownInstance, visitSupertypes } from "../shared/type_declarations.ts";
import { argumentsOf, bindVariables, TAKES_LAMBDA, visitBody, visitParameters } from "./functions.ts";
import { bindTypeParameters, isTypeNode, typeIn, withReceiver } from "./types.ts";

/** Handlers for classes, functions and properties. */
export const DECLARATIONS: Handlers = {
  class_declaration: declareType,
  object_declaration: declareType,
  object_literal: declareType,
  function_declaration: declareFunction,
  property_declaration: (node, out) => isLocal(node) ? declareLocal(node, out) : declareProperty(node, out),

  companion_object(node, out) {
    const name = node.field("name") ?? node.child("identifier");
    out.define(name ?? node, name ?? "Companion", {
      kind: "export",
      space: SPACE.any,
      value: typeOf(out.local("this"), out),
    });
    if (out.current && node.child("delegation_specifiers")) out.current.open = true;
    out.visitChildren(node.child("class_body"));
  },

  secondary_constructor(node, out) {
    const details = {
      kind: "constructor",
      space: SPACE.none,
      visibility: visibilityOf(node),
      redefinition: "fails",
    } as const;
    out.define(node, out.current?.name, details, (definition) => {
      definition.parameters = visitParameters(node.child("function_value_parameters"), out);
      definition.overload = keyOf(definition.parameters);
      const call = node.child("constructor_delegation_call");
      if (call) out.useCall(call, call.has("this") ? typeOf(out.local("this"), out) : superOf(out), argumentsOf(call));
      out.visit(node.child("block"));
    });
  },

  enum_entry(node, out) {
    const value = out.local("this");
    out.define(
      node,
      node.child("identifier"),
      { kind: "variant", space: SPACE.value, value, redefinition: "fails" },
      () => {
        out.useCall(node, typeOf(value, out), argumentsOf(node));
        out.visitChildren(node.child("class_body"));
      },
    );
  },

  type_alias(node, out) {
    const details = {
      kind: "alias",
      space: SPACE.type,
      visibility: visibilityOf(node),
      redefinition: "fails",
    } as const;
    out.define(node, node.child("identifier"), details, (alias) => {
      alias.typeParameters = bindTypeParameters(node, out);
      alias.value = out.visit(typeIn(node));
    });
  },
};

function modifiersOf(node: SyntaxNode): string[] {
  return node.child("modifiers")?.children.map(({ text }) => text) ?? [];
}

function isLocal({ parent }: SyntaxNode): boolean {
  return !!parent?.parent && !parent.type.endsWith("class_body");
}

function visibilityOf(node: SyntaxNode): Visibility {
  const modifiers = modifiersOf(node);
  if (modifiers.includes("private")) return node.parent?.parent ? "private" : "file";
  return modifiers.includes("protected") ? "protected" : modifiers.includes("internal") ? "package" : "public";
}

/** A declaration without its annotations and its body, to which the grammar gives no role. */
function headerOf(node: SyntaxNode): string {
  const end = node.children.find(({ type }) => type.endsWith("_body"))?.start ?? node.end;
  const modifiers = modifiersOf(node).filter((word) => !word.startsWith("@"));
  const rest = node.text.slice((node.child("modifiers")?.end ?? node.start) - node.start, end - node.start);
  return [...modifiers, rest].join(" ").replace(/\/\*[^]*?\*\/|\s\/\/.*/g, "").replace(/\s+/g, " ").trim().slice(
    0,
    160,
  );
}

function keyOf(parameters: Parameter[]): string {
  return parameters.map(({ typeText = "", need }) => typeText.replace(/\s/g, "") + (need === "rest" ? "..." : ""))
    .join();
}

/** A platform's `actual` repeats an `expect`, and a hidden declaration may repeat any. */
function redefinitionOf(node: SyntaxNode): Definition["redefinition"] {
  return modifiersOf(node).some((word) => /^(expect|actual)$|HIDDEN|JvmName/.test(word)) ? undefined : "fails";
}

function declareType(node: SyntaxNode, out: FactsBuilder): TermId {
  const [name, modifiers] = [node.field("name"), modifiersOf(node)];
  const kind = node.has("interface") ? "interface" : modifiers.includes("enum") ? "enum" : "class";
  const isNamed = name && !isLocal(node);
  out.visit(node.child("modifiers"));
  if (name && !isNamed) out.bind(name.text, out.definition(out.facts.definitions.length), SPACE.type);
  const index = out.define(node, name, {
    kind,
    header: headerOf(node),
    visibility: visibilityOf(node),
    abstract: kind === "interface" || modifiers.some((word) => /^(abstract|sealed|expect)$/.test(word)),
    open: modifiers.includes("expect") || undefined,
    ...isNamed ? { space: SPACE.type, redefinition: redefinitionOf(node) } : { space: SPACE.none },
  }, (definition) => {
    definition.typeParameters = bindTypeParameters(node, out);
    const specifiers = node.child("delegation_specifiers")?.children.map(({ children }) => children.at(-1)!) ?? [];
    const superclass = specifiers.find(({ type }) => type === "constructor_invocation");
    const ordered = superclass ? [superclass, ...specifiers.filter((one) => one !== superclass)] : specifiers;
    definition.supertypes = visitSupertypes(ordered, (one) => out.visit(isTypeNode(one) ? one : typeIn(one)), out);
    const body = node.child("class_body") ?? node.child("enum_class_body");
    const hasSecondary = !!body?.child("secondary_constructor");
    definition.superclasses = superclass ? 1 : hasSecondary ? ordered.length : 0;
    out.bind("this", ownInstance(out));

    const primary = node.child("primary_constructor");
    if (primary) declarePrimaryConstructor(primary, name, out);
    else if (!hasSecondary && kind !== "interface") definition.parameters = [];
    if (name && hasFactory(node, name.text, out)) {
      out.define(name, undefined, { kind: "constructor", space: SPACE.none });
    }
    if (superclass) out.useCall(superclass, typeOf(definition.supertypes[0], out), argumentsOf(superclass));
    const delegations = specifiers.filter(({ type }) => type === "explicit_delegation");
    for (const delegation of delegations) out.visit(delegation.children.at(-1));
    visitMembers(body, primary, out);
    // A delegate, or each entry of an enum, may implement what the class does not.
    if (delegations.length === 0 && !body?.all("enum_entry").some((entry) => entry.child("class_body"))) {
      out.useSupertypes(name ?? node);
    }
  });
  return out.instance(out.definition(index));
}

/** A function with the class's name, or a companion's `invoke`, is called as a constructor is. */
function hasFactory(type: SyntaxNode, name: string, out: FactsBuilder): boolean {
  const isFactory = (one: SyntaxNode) => one.type === "function_declaration" && one.field("name")?.text === name;
  const companion = type.child("class_body")?.child("companion_object");
  return /\bfun invoke\b/.test(companion?.text ?? "") || out.tree.root.children.some(isFactory);
}

/** The parameters stay bound, for the initialisers. */
function declarePrimaryConstructor(primary: SyntaxNode, name: SyntaxNode | undefined, out: FactsBuilder): void {
  const list = primary.child("class_parameters");
  const parameters = out.inBlock(() => visitParameters(list, out));
  const details = { kind: "constructor", space: SPACE.none, visibility: visibilityOf(primary) } as const;
  const header = headerOf(primary).replace(/^\(/, "constructor(");
  out.define(primary, name, { ...details, header, parameters, overload: keyOf(parameters) });
  list?.all("class_parameter").forEach((node, at) => {
    if (!node.has("val") && !node.has("var")) return;
    const { type, typeText, need } = parameters[at]!;
    const value = need === "rest" ? UNKNOWN : type;
    const index = out.define(node, node.child("identifier"), {
      header: headerOf(node),
      ...valueDetails(node, typeText ?? "", out),
      value,
      typeText,
    });
    defineSetter(node, index, setterVisibility(node), out);
  });
}

/** Initialisers also see the constructor's plain parameters. */
function visitMembers(body: SyntaxNode | undefined, primary: SyntaxNode | undefined, out: FactsBuilder): void {
  const plain = primary?.child("class_parameters")?.children.filter((one) => !one.has("val") && !one.has("var")) ?? [];
  const bound = plain.map((one) => [one.child("identifier")?.text ?? "", out.visit(typeIn(one))] as const);
  for (const member of body?.children ?? []) {
    out.inBlock(() => {
      if (/^(property_declaration|anonymous_initializer)$/.test(member.type)) {
        bound.forEach(([name, type]) => out.bind(name, type));
      }
      out.visit(member);
    });
  }
}

/** What functions and properties have in common. */
function memberDetails(node: SyntaxNode, name: SyntaxNode | undefined, space: number, out: FactsBuilder) {
  const modifiers = modifiersOf(node);
  out.visit(node.child("modifiers"));
  const overrides = modifiers.includes("override") || undefined;
  if (overrides && node.parent?.parent?.type !== "enum_entry") out.useMember(superOf(out), name, space);
  const isInCompanion = node.parent?.parent?.type === "companion_object";
  const hasCode = node.has("=") ||
    node.children.some(({ type }) => /^(function_body|getter|property_delegate)$/.test(type));
  const isPromised = out.current?.kind === "interface" && !hasCode && !isInCompanion;
  return {
    space,
    overrides,
    visibility: visibilityOf(node),
    required: isPromised || modifiers.includes("abstract") || undefined,
    redefinition: redefinitionOf(node),
    overload: isInCompanion ? "companion " : "",
  };
}

/** A property that holds a function is called as a method is. */
function valueDetails(node: SyntaxNode, typeText: string, out: FactsBuilder): DefinitionDetails {
  const isCallable = TAKES_LAMBDA.test(typeText) || !!node.child("lambda_literal") ||
    !!node.child("callable_reference");
  const name = (node.child("variable_declaration") ?? node).child("identifier");
  const space = isCallable ? SPACE.value | SPACE.method : SPACE.value;
  return { kind: out.current ? "field" : "variable", ...memberDetails(node, name, space, out) };
}

/** Visits a declaration's code, with the members of the type that it extends in scope. */
function visitAsExtension(
  node: SyntaxNode,
  name: SyntaxNode,
  definition: Definition,
  out: FactsBuilder,
  visit: () => TermId,
) {
  const extended = node.children.find((one) => isTypeNode(one) && one.end <= name.start);
  if (!extended) return visit();
  definition.receiver = !out.facts.definitions[definition.parent] || undefined;
  definition.overload = `${extended.text}.${definition.overload}`;
  return withReceiver(name, out.visit(extended), out, visit);
}

/** Visits a property's initialiser or delegate. Of the delegates, only `lazy` is known to give its lambda's value. */
function startingValue(property: SyntaxNode, declared: TermId, out: FactsBuilder): TermId {
  if (property.has("=")) return out.flow(property.children.findLast(({ type }) => !/^[gs]etter$/.test(type)), declared);
  const delegate = property.child("property_delegate")?.children[0];
  const lambda = delegate?.children[0]?.text === "lazy" && delegate.child("annotated_lambda")?.child("lambda_literal");
  const value = out.visit(lambda || delegate);
  return lambda ? out.resultOf(value) : UNKNOWN;
}

function declareLocal(node: SyntaxNode, out: FactsBuilder): void {
  const variable = node.child("variable_declaration") ?? node.child("multi_variable_declaration");
  bindVariables(variable, startingValue(node, out.visit(typeIn(variable)), out), out);
}

function declareProperty(node: SyntaxNode, out: FactsBuilder): void {
  const variable = node.child("variable_declaration");
  const [name, type] = [variable?.child("identifier"), typeIn(variable)];
  if (!name) return;
  const index = out.define(
    node,
    name,
    { ...valueDetails(node, type?.text ?? "", out), typeText: type?.text },
    (property) => {
      bindTypeParameters(node, out);
      const declared = out.visit(type);
      const inferred = visitAsExtension(node, name, property, out, () => {
        const initial = startingValue(node, declared, out);
        const [getter, setter] = [node.child("getter"), node.child("setter")];
        out.bind("field", declared || initial);
        const got = getter && visitBody(getter, declared, out);
        if (setter) out.bind(setter.child("identifier")?.text ?? "", declared);
        if (setter) visitBody(setter, UNKNOWN, out);
        return initial || got || UNKNOWN;
      });
      property.value = type ? declared : inferred;
    },
  );
  defineSetter(name, index, setterVisibility(node), out);
}

function setterVisibility(property: SyntaxNode): Visibility {
  const setter = property.child("setter");
  return property.has("val") ? "private" : visibilityOf(setter?.child("modifiers") ? setter : property);
}

function declareFunction(node: SyntaxNode, out: FactsBuilder): void {
  const name = node.field("name")!;
  const result = node.children.find((one) => isTypeNode(one) && one.start > name.start);
  if (isLocal(node)) out.bind(`${name.text}()`, UNKNOWN);
  const details = isLocal(node) ? { space: SPACE.none } : memberDetails(node, name, SPACE.method, out);
  const kind = out.current && !isLocal(node) ? "method" : "function";
  out.define(node, name, { kind, header: headerOf(node), typeText: result?.text, ...details }, (definition) => {
    definition.typeParameters = bindTypeParameters(node, out);
    definition.parameters = visitParameters(node.child("function_value_parameters"), out);
    definition.overload = `${definition.overload}${node.child("type_parameters")?.text ?? ""}${
      keyOf(definition.parameters)
    }`;
    const declared = out.visit(result);
    const inferred = visitAsExtension(node, name, definition, out, () => visitBody(node, declared, out));
    definition.value = result ? declared : inferred;
  });
}
