import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import {
  type Definition,
  type Parameter,
  SPACE,
  type TermId,
  TOP_LEVEL,
  UNKNOWN,
  type Visibility,
} from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { inCallOrder, superOf, typeOf } from "../shared/calls.ts";
import { ignored } from "../shared/handlers.ts";
import { inNamespace, joinNamespace } from "../shared/namespaces.ts";
import { defineSetter } from "../shared/setters.ts";
import { ownInstance, visitSupertypes } from "../shared/type_declarations.ts";
import { DESCRIBED_TYPES } from "./library.ts";
import { bindTypeParameters, namespaceText, useTypeName, visitType } from "./types.ts";

/** The names of the types whose values are called as methods are. */
const DELEGATE = /^(System\.)?(Func|Action|Predicate)\b|(Handler|Callback|Delegate)(<.*>)?\??$/;

/** Every branch that a build may take is read, and a name in a condition is not code. */
const branch: Handler = (node, out) => {
  const isDead = node.field("condition")?.text === "false";
  for (const part of node.children) {
    if (isDead ? part.role === "alternative" : part.role !== "condition") out.visit(part);
  }
};

/** A member that has no name to be used by. */
const unnamed: Handler = (node, out) =>
  void out.define(node, undefined, { kind: "method", space: SPACE.none }, () => {
    visitParameters(node.field("parameters"), out);
    visitBody(node, visitType(node.field("type"), out), out);
  });

/** Handlers for namespaces, types and members. */
export const DECLARATIONS: Handlers = {
  preproc_if: branch,
  preproc_elif: branch,
  preproc_pragma: ignored,
  class_declaration: (node, out) => declareType(node, "class", out),
  record_declaration: (node, out) => declareType(node, "class", out),
  struct_declaration: (node, out) => declareType(node, "struct", out),
  interface_declaration: (node, out) => declareType(node, "interface", out),
  enum_declaration: (node, out) => declareType(node, "enum", out),
  method_declaration: declareMethod,
  constructor_declaration: declareMethod,
  field_declaration: declareFields,
  event_field_declaration: declareFields,
  property_declaration: (node, out) => declareValue(node, node, node.field("type"), out),
  event_declaration: (node, out) => declareValue(node, node, node.field("type"), out),
  indexer_declaration: unnamed,
  operator_declaration: unnamed,
  conversion_operator_declaration: unnamed,
  destructor_declaration: unnamed,
  // The members of an extension block are not read.
  extension_declaration: (node, out) => out.markOpaque(node),

  file_scoped_namespace_declaration(node, out) {
    out.facts.namespace = namespaceText(node.field("name")!);
  },

  namespace_declaration(node, out) {
    if (!node.field("body")?.child("namespace_declaration")) {
      out.facts.namespace ??= namespaceAt(node.field("body")!, out);
    }
    out.visit(node.field("body"));
  },

  using_directive(node, out) {
    const [alias, target] = [node.field("name"), node.children.at(-1)!];
    if (!alias && !node.has("static")) return out.wildcard(node, out.module(namespaceText(target)), "file");
    if (!alias) return out.wildcard(node, useTypeName(target, out), "file");
    const visibility = node.has("global") ? "public" : "file";
    out.define(
      node,
      alias,
      { kind: "import", space: SPACE.type, visibility, overload: inNamespace("") },
      (definition) => {
        definition.value = out.first(typeOf(visitType(target, out), out), out.module(namespaceText(target)));
      },
    );
  },

  delegate_declaration(node, out) {
    out.bind(`delegate ${node.field("name")?.text}`, UNKNOWN);
    out.define(node, node.field("name"), { kind: "alias", ...typeDetails(node, out) }, (definition) => {
      definition.typeParameters = bindTypeParameters(node, out);
      const parameters = visitParameters(node.field("parameters"), out).map(({ type }) => type);
      definition.value = out.signature(parameters, visitType(node.field("type"), out));
    });
  },

  enum_member_declaration(node, out) {
    const details = { kind: "variant", space: SPACE.value, value: out.local("this"), ...uniqueness(node) } as const;
    out.define(node, node.field("name"), details, () => void out.visit(node.field("value")));
  },
};

/** The arguments of a call. */
export function argumentsOf(list: SyntaxNode | undefined) {
  return inCallOrder((list?.all("argument") ?? []).map((argument) => {
    const node = argument.children.findLast(({ role }) => role !== "name");
    const contextual = /^(lambda|implicit_object_creation|declaration)_expression$/.test(node?.type ?? "");
    return { node, label: argument.field("name")?.text, contextual };
  }));
}

/** Visits a list of parameters and declares them as locals. */
export function visitParameters(list: SyntaxNode | undefined, out: FactsBuilder): Parameter[] {
  // The grammar puts the parts of a `params` parameter directly in the list.
  const nodes = [...list?.all("parameter") ?? [], ...list?.field("name") ? [list] : []];
  return nodes.map((node) => {
    const [name, typeNode] = [node.field("name")?.text ?? "", node.field("type")];
    const type = visitType(typeNode, out);
    if (node.has("=")) out.visit(node.children.at(-1));
    out.bind(name, type);
    const modifiers = modifiersOf(node);
    const passing = modifiers.some((word) => /^(ref|out|in)$/.test(word)) ? "ref " : "";
    const isOptional = node.has("=") || /\bOptional\b/.test(node.child("attribute_list")?.text ?? "");
    const need = node === list || modifiers.includes("params") ? "rest" : isOptional ? "optional" : "required";
    return { name, type, typeText: passing + typeNode?.text, need };
  });
}

/** Visits the code of a method, a property or a function. An async one returns the result of its type. */
export function visitBody(node: SyntaxNode, result: TermId, out: FactsBuilder): void {
  out.inFunction(modifiersOf(node).includes("async") ? UNKNOWN : result, () => {
    const code = node.field("body") ?? node.field("value");
    if (code?.type === "block") out.visit(code);
    else out.result(code?.type === "arrow_expression_clause" ? code.children[0] : code);
    for (const accessor of node.field("accessors")?.children ?? []) {
      out.inBlock(() => {
        if (!/^\w*\s*get\b/.test(accessor.text)) out.bind("value", result);
        visitBody(accessor, UNKNOWN, out);
      });
    }
  });
}

function modifiersOf(node: SyntaxNode): string[] {
  return node.all("modifier").map(({ text }) => text);
}

function visibilityOf(node: SyntaxNode, out: FactsBuilder): Visibility {
  const modifiers = modifiersOf(node);
  const has = (word: string) => modifiers.includes(word);
  if (has("public") || (has("protected") && has("internal"))) return "public";
  const declared = has("internal") ? "package" : (["protected", "private", "file"] as const).find(has);
  return declared ?? (!out.current ? "package" : out.current.kind === "interface" ? "public" : "private");
}

function namespaceAt(node: SyntaxNode, out: FactsBuilder): string {
  const names = [];
  for (let around = node.parent; around; around = around.parent) {
    if (around.type === "namespace_declaration") names.unshift(namespaceText(around.field("name")!));
  }
  return out.tree.root.child("file_scoped_namespace_declaration")
    ? out.facts.namespace ?? ""
    : joinNamespace(".", ...names);
}

/** What is partial, or under `#if`, may be declared again. */
function uniqueness(node: SyntaxNode): Pick<Definition, "conditional" | "redefinition"> {
  for (let around = node.parent; around; around = around.parent) {
    const isWholeFile = !around.parent?.parent && !around.field("alternative") && node.parent !== around;
    if (around.type.startsWith("preproc_") && !isWholeFile) return { conditional: true };
  }
  return modifiersOf(node).includes("partial") ? {} : { redefinition: "fails" };
}

function typeDetails(node: SyntaxNode, out: FactsBuilder): Partial<Definition> {
  const arity = node.child("type_parameter_list")?.children.length ?? 0;
  const overload = inNamespace(out.current ? "" : namespaceAt(node, out), String(arity));
  // The types of the built-in library are always looked for in the type space.
  const isDescribed = DESCRIBED_TYPES.has(node.field("name")?.text ?? "");
  return {
    space: !arity ? SPACE.type : isDescribed ? SPACE.type | SPACE.method : SPACE.method,
    visibility: visibilityOf(node, out),
    overload,
    ...uniqueness(node),
  };
}

function declareType(node: SyntaxNode, kind: "class" | "struct" | "interface" | "enum", out: FactsBuilder): void {
  const [name, body, modifiers] = [node.field("name")!, node.field("body"), modifiersOf(node)];
  const partial = modifiers.includes("partial") || undefined;
  const abstract = kind === "interface" || modifiers.includes("abstract");
  out.define(node, name, {
    kind,
    partial,
    abstract,
    final: modifiers.includes("sealed") || undefined,
    ...typeDetails(node, out),
  }, (definition, index) => {
    for (const attributes of node.all("attribute_list")) out.visit(attributes);
    definition.typeParameters = bindTypeParameters(node, out);
    const list = kind === "enum" ? undefined : node.child("base_list");
    const bases = list?.children.filter(({ type }) => type !== "argument_list") ?? [];
    definition.supertypes = visitSupertypes(bases, (base) => visitType(base, out), out);
    definition.superclasses = kind === "class" && bases[0] && !/^([\w.]+\.)?I[A-Z]/.test(bases[0].text) ? 1 : 0;
    definition.wrappers = partial && generatorsOf(node);
    definition.convertible = body?.children.some((member) => member.has("implicit")) || undefined;
    out.bind("this", ownInstance(out));

    const primary = node.child("parameter_list");
    if (primary) declarePrimaryConstructor(node, primary, out);
    const passed = list?.child("argument_list") ?? bases[0]?.child("argument_list");
    if (passed) out.useCall(name, superOf(out), argumentsOf(passed));
    out.visitChildren(body);
    const isConstructor = (one: Definition) => one.parent === index && one.kind === "constructor";
    const hasConstructor = out.facts.definitions.slice(index).some(isConstructor);
    // Another part may have further constructors, and a struct always has one that takes nothing.
    if (hasConstructor && (partial || kind === "struct")) {
      out.define(name, undefined, { kind: "constructor", space: SPACE.none, parameters: partial ? undefined : [] });
    } else if (!hasConstructor && !partial && kind !== "interface") {
      definition.parameters = [];
      if (definition.superclasses) out.useCall(name, superOf(out), []);
    }
    out.useSupertypes(name);
  });
}

/** Attributes in a partial type can have a generator write members. */
function generatorsOf(type: SyntaxNode): string | undefined {
  const members = type.field("body")?.children ?? [];
  const marked = [type, ...members.filter(({ type }) => type === "field_declaration")];
  return marked.flatMap((one) => one.all("attribute_list")).map(({ text }) => text).join(" ") || undefined;
}

/** A record's parameters are also its properties. Those of any other type stay in scope, as locals do. */
function declarePrimaryConstructor(type: SyntaxNode, list: SyntaxNode, out: FactsBuilder): void {
  const isRecord = type.type === "record_declaration";
  const parameters = isRecord ? out.inBlock(() => visitParameters(list, out)) : visitParameters(list, out);
  out.define(list, type.field("name"), {
    kind: "constructor",
    space: SPACE.none,
    parameters,
    overload: keyOf(parameters),
  });
  for (const [at, node] of isRecord ? list.all("parameter").entries() : []) {
    const { type: value, typeText } = parameters[at]!;
    defineSetter(
      node,
      out.define(node, node.field("name"), { kind: "field", space: SPACE.value, value, typeText }),
      "public",
      out,
    );
  }
}

function keyOf(parameters: Parameter[]): string {
  return parameters.map(({ typeText = "" }) => typeText.replace(/\s/g, "")).join();
}

/** What methods, fields and properties have in common. An explicit implementation cannot be used by its name. */
function memberDetails(node: SyntaxNode, hasCode: boolean, space: number, out: FactsBuilder): Partial<Definition> {
  const modifiers = modifiersOf(node);
  const explicit = node.child("explicit_interface_specifier")?.text;
  const isPromised = out.current?.kind === "interface" && !hasCode &&
    !modifiers.some((word) => /static|const/.test(word));
  return {
    space: explicit ? SPACE.none : space,
    visibility: visibilityOf(node, out),
    required: isPromised || modifiers.includes("abstract") || undefined,
    overrides: modifiers.includes("override") || undefined,
    overload: explicit,
    ...uniqueness(node),
  };
}

function declareFields(node: SyntaxNode, out: FactsBuilder): void {
  const declaration = node.child("variable_declaration")!;
  for (const declarator of declaration.all("variable_declarator")) {
    declareValue(node, declarator, declaration.field("type"), out);
  }
}

function declareValue(node: SyntaxNode, named: SyntaxNode, type: SyntaxNode | undefined, out: FactsBuilder): void {
  const hasCode = !!node.field("value") || !!node.field("accessors")?.children.some((one) => one.field("body"));
  const isCallable = node.has("event") || DELEGATE.test(type?.text ?? "") ||
    out.local(`delegate ${type?.text}`) !== undefined;
  const details = memberDetails(node, hasCode, isCallable ? SPACE.value | SPACE.method : SPACE.value, out);
  if (details.overrides) out.useMember(superOf(out), named.field("name"), SPACE.value);
  const mustBeSet = modifiersOf(node).includes("required") && !out.tree.source.includes("SetsRequiredMembers");
  if (mustBeSet) details.required = true;
  const index = out.define(node, named.field("name"), { kind: "field", typeText: type?.text, ...details }, (field) => {
    for (const attributes of node.all("attribute_list")) out.visit(attributes);
    field.value = visitType(type, out);
    if (named === node) visitBody(node, field.value, out);
    else if (named.has("=")) out.flow(named.children.at(-1), field.value);
  });
  const { name, value = UNKNOWN } = out.facts.definitions[index]!;
  out.bind(`field ${name}`, value);
  defineSetter(named.field("name")!, index, setterVisibility(node, out), out);
  // Each literal must set it, but a subclass need not define it again.
  if (mustBeSet) out.define(named.field("name")!, named.field("name"), { kind: "export", space: SPACE.none });
}

/** What has no setter, or is read-only, can be assigned to only by its own type. */
function setterVisibility(node: SyntaxNode, out: FactsBuilder): Visibility {
  const setter = node.field("accessors")?.children.find(({ tokens }) =>
    tokens.some((word) => /^(set|init|add)$/.test(word))
  );
  const isFixed = node.type === "property_declaration"
    ? !setter && node.field("type")?.type !== "ref_type" && !modifiersOf(node).includes("override")
    : modifiersOf(node).includes("readonly");
  return isFixed ? "private" : visibilityOf(setter?.child("modifier") ? setter : node, out);
}

function declareMethod(node: SyntaxNode, out: FactsBuilder): void {
  const [name, list, owner] = [node.field("name")!, node.field("parameters"), out.current];
  const isStatic = modifiersOf(node).includes("static");
  const isConstructor = node.type === "constructor_declaration";
  const details: DefinitionDetails = {
    kind: isConstructor && !isStatic ? "constructor" : "method",
    typeText: node.field("returns")?.text,
    async: modifiersOf(node).includes("async") || undefined,
    receiver: (list?.children[0] && modifiersOf(list.children[0]).includes("this")) || undefined,
    ...memberDetails(node, !!node.field("body"), isConstructor ? SPACE.none : SPACE.method, out),
  };
  if (details.overrides) out.useMember(superOf(out), name, SPACE.method);
  out.define(node, name, details, (method) => {
    for (const attributes of node.all("attribute_list")) out.visit(attributes);
    method.typeParameters = bindTypeParameters(node, out);
    method.value = visitType(node.field("returns"), out);
    const parameters = visitParameters(list, out);
    method.parameters = parameters.slice(method.receiver ? 1 : 0);
    method.overload = `${method.overload ?? ""}${method.typeParameters?.length ?? 0}(${keyOf(parameters)})`;
    const initializer = node.child("constructor_initializer");
    if (initializer || (method.kind === "constructor" && owner?.superclasses)) {
      const callee = initializer?.has("this") ? typeOf(out.local("this"), out) : superOf(out);
      out.useCall(initializer ?? name, callee, argumentsOf(initializer?.child("argument_list")));
    }
    visitBody(node, method.value, out);
  });
  if (details.receiver && owner) offerExtension(name, owner, out);
}

/** An extension method is found by its namespace. Where several classes have one of that name, any may be meant. */
function offerExtension(name: SyntaxNode, { overload }: Definition, out: FactsBuilder): void {
  const value = out.member(out.local("this")!, name.text, SPACE.method);
  if (out.local(`extension ${name.text}`) === value) return;
  out.bind(`extension ${name.text}`, value);
  const details = { kind: "export", parent: TOP_LEVEL, space: SPACE.method, conditional: true } as const;
  out.define(name, name, { ...details, overload, value });
}
