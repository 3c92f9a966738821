import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, isType, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { underConditions } from "../c/preprocessor.ts";
import { superOf, useOverridden } from "../shared/calls.ts";
import { accessOf, templateParameters } from "./classes.ts";
import { type Declared, declared, visitParameters } from "./declarators.ts";
import { bindParts, construct } from "./expressions.ts";
import { NAMED, nameOf, overloadAt, partsOf, useQualifier, visitType } from "./names.ts";

/** Methods, and as in C what the linker sees, are also in this space. */
const LINKABLE = SPACE.value | SPACE.method;

/** Handlers for functions, variables and aliases. */
export const DECLARATIONS: Handlers = {
  declaration: visitDeclaration,
  field_declaration: visitDeclaration,
  alias_declaration: (node, out) => defineAlias(node, node.field("name"), () => out.visit(node.field("type")), out),

  function_definition(node, out) {
    const parts = declared(node.field("declarator"), out);
    if (isFunction(node, parts, out) && !out.isInFunction()) return defineFunction(node, parts, out);
    // This is a macro such as `TEST(suite, name) { ... }`, whose body may be a method of a class that it names.
    const body = node.field("body");
    out.markOpaque({ start: node.start, end: body?.start ?? node.end });
    const fixture = parts.signature?.field("parameters")?.children[0]?.text ?? "";
    const supertypes = [
      /_[FP]$/.test(parts.name?.text ?? "") ? out.instance(out.nameIn(out.scope, fixture, SPACE.type)) : UNKNOWN,
    ];
    if (out.isInFunction()) return void out.visit(body);
    out.define(node, undefined, { kind: "class", space: SPACE.none, supertypes, ...overloadAt(node, out) }, () => {
      out.bind("this", supertypes[0]!);
      out.define(node, undefined, { kind: "method", space: SPACE.none }, () => void out.visit(body));
    });
  },

  type_definition(node, out) {
    const type = visitType(node.field("type"), out);
    for (const declarator of node.fields("declarator")) {
      const { name, signature, valueFrom } = declared(declarator, out);
      // `typedef struct Node Node` adds no name.
      if (name?.text === node.field("type")?.field("name")?.text && node.field("type")?.field("body")) continue;
      defineAlias(node, name, () => signature ? UNKNOWN : valueFrom(type), out);
    }
  },
};

function defineAlias(node: SyntaxNode, name: SyntaxNode | undefined, visit: () => TermId, out: FactsBuilder): void {
  const typeParameters = templateParameters(node.parent, out).map(([parameter]) => parameter);
  const details = { kind: "alias", space: SPACE.type, visibility: accessOf(node), typeParameters } as const;
  const index = out.define(node, name, underConditions(node, { ...details, ...overloadAt(node, out) }), (alias) => {
    alias.value = visit();
  });
  if (name && out.isInFunction()) out.bind(name.text, out.definition(index), SPACE.type);
}

function specifiersOf(node: SyntaxNode): string[] {
  return node.children.filter(({ type }) => type === "storage_class_specifier" || type === "type_qualifier").map((
    { text },
  ) => text);
}

/** Only a constructor, a destructor or a conversion has no type. Anything else without one is a macro. */
function isFunction(node: SyntaxNode, { name, signature }: Declared, out: FactsBuilder): boolean {
  if (!name || !signature) return !!name && /\boperator\b/.test(name.text);
  return !!node.field("type") || name.type !== "identifier" || name.text === out.current?.name;
}

/** Whether other files are linked to what a declaration defines. */
function isLinked(node: SyntaxNode): boolean {
  for (let around = node.parent; around; around = around.parent) {
    if (around.type === "template_declaration" || (around.type === "namespace_definition" && !around.field("name"))) {
      return false;
    }
  }
  return !specifiersOf(node).some((word) => /^(static|inline|constexpr)$/.test(word));
}

/** Visits a definition such as `Cart::total`. It adds to no lookup, since the class or namespace declares it too. */
function outOfLine(node: SyntaxNode, path: SyntaxNode, out: FactsBuilder, define: (name: SyntaxNode) => void): void {
  const parts = partsOf(path);
  const name = nameOf(parts.pop()!);
  const owner = useQualifier(path, parts, out) ?? UNKNOWN;
  const ownerName = parts.length > 0 ? nameOf(parts.at(-1)!) : undefined;
  const self = out.instance(owner);
  const details = {
    kind: "extension",
    space: SPACE.none,
    value: owner,
    supertypes: [self],
  } satisfies DefinitionDetails;
  out.define(node, ownerName, { ...details, ...overloadAt(node, out) }, () => {
    out.bind("this", self);
    if (name.type === "identifier" && name.text !== ownerName?.text) out.useMember(owner, name, NAMED);
    define(name);
  });
}

function defineFunction(node: SyntaxNode, parts: Declared, out: FactsBuilder): void {
  const path = parts.name!;
  if (path.type === "qualified_identifier") {
    return outOfLine(
      node,
      path,
      out,
      (name) => defineNamed(node, name, parts, { kind: "method", space: SPACE.none }, out),
    );
  }
  const [name, owner] = [nameOf(path), out.current];
  if (!owner || !isType(owner)) {
    const space = node.field("body") && isLinked(node) ? LINKABLE : SPACE.value;
    return defineNamed(node, name, parts, { kind: "function", space }, out);
  }
  const required = node.field("default_value")?.text === "0" || !!node.child("pure_virtual_clause") || undefined;
  const overrides = !!parts.signature?.child("virtual_specifier") || undefined;
  const isSpecial = name.text === owner.name || name.type === "destructor_name";
  // Copies and moves are never checked, so their constructors are not among those that a call must fit.
  const isCopy = new RegExp(`^\\((const )?${owner.name}\\b[^,]*&`).test(
    parts.signature?.field("parameters")?.text ?? "",
  );
  const kind = name.text === owner.name && !isCopy ? "constructor" : "method";
  const details = {
    kind,
    space: isSpecial ? SPACE.none : LINKABLE,
    visibility: accessOf(node),
    redefinition: "fails",
  } as const;
  defineNamed(node, name, parts, { ...details, overrides, required: isSpecial ? undefined : required }, out);
}

function defineNamed(
  node: SyntaxNode,
  name: SyntaxNode,
  { signature }: Declared,
  details: DefinitionDetails,
  out: FactsBuilder,
): void {
  const body = node.field("body") ?? node.child("try_statement");
  const template = node.parent?.type === "template_declaration" ? node.parent : undefined;
  const redefinition: Definition["redefinition"] = template ? undefined : body ? "fails" : details.redefinition;
  const place = overloadAt(node, out).overload;
  const typeNode = signature?.child("trailing_return_type")?.children[0] ?? node.field("type");
  const inherited = superOf(out);
  out.define(
    node,
    name,
    underConditions(node, { ...details, redefinition, typeText: typeNode?.text }),
    (definition) => {
      if (template) definition.typeParameters = templateParameters(template, out).map(([parameter]) => parameter);
      definition.value = visitType(typeNode, out);
      definition.parameters = visitParameters(signature?.field("parameters"), out);
      const qualifiers = signature?.children.filter(({ type }) => /^(type|ref)_qualifier$/.test(type)).map(({ text }) =>
        text
      );
      definition.overload = `${place}${definition.parameters.map(({ typeText }) => typeText)} ${qualifiers}`;
      if (details.overrides && details.space) {
        out.useMember(inherited, name, SPACE.method);
        useOverridden(name, inherited, definition.parameters, out);
      }
      out.visit(node.child("field_initializer_list"));
      out.inFunction(UNKNOWN, () => out.visit(body));
    },
  );
}

function visitDeclaration(node: SyntaxNode, out: FactsBuilder): void {
  const declarators = node.fields("declarator").map((one) => [one, declared(one, out)] as const);
  const isLocal = out.isInFunction() || isInLambda(node);
  const typeNode = node.field("type");
  const isAllFunctions = !isLocal && declarators.length > 0 && declarators.every(([, { signature }]) => signature);
  const type = isAllFunctions ? UNKNOWN : visitType(typeNode, out);
  // The members of a struct or union without a name are its parent's.
  if (declarators.length === 0 && typeNode?.field("body") && !typeNode.field("name")) {
    out.current?.supertypes?.push(type);
  }
  for (const [declarator, parts] of declarators) {
    if (!parts.name) continue;
    if (isLocal) declareLocal(node, declarator, parts, type, out);
    else if (isFunction(node, parts, out)) defineFunction(node, parts, out);
    else if (parts.signature) out.markOpaque(node);
    else defineVariable(node, declarator, parts, type, out);
  }
}

function isInLambda(node: SyntaxNode): boolean {
  let around = node.parent;
  while (around && !/^(compound_statement|field_declaration_list)$/.test(around.type)) around = around.parent;
  return around?.type === "compound_statement";
}

/** Visits what a variable starts with, and gives that value. */
function initialize(
  node: SyntaxNode,
  declarator: SyntaxNode,
  parts: Declared,
  type: TermId,
  out: FactsBuilder,
): TermId {
  const initial = declarator.field("value") ?? node.field("default_value") ?? node.field("value");
  const isList = initial?.type === "argument_list" || initial?.type === "initializer_list";
  const isMade = !parts.isIndirect && !specifiersOf(node).includes("extern");
  if (isMade && (isList || (!initial && node.type === "declaration"))) {
    return construct(declarator, type, initial?.children ?? [], out);
  }
  return out.visit(initial);
}

function declareLocal(
  node: SyntaxNode,
  declarator: SyntaxNode,
  parts: Declared,
  type: TermId,
  out: FactsBuilder,
): void {
  const { name, signature, valueFrom, isIndirect } = parts;
  if (name!.type === "structured_binding_declarator") {
    bindParts(name!, out.visit(declarator.field("value")), out);
  } else if (signature) {
    // The grammar takes `Cart cart(owner)` for the declaration of a function.
    const given = signature.field("parameters")?.children ?? [];
    const isObject = given.length > 0 && !isIndirect &&
      given.every((one) => one.children.length === 1 && one.field("type")?.type !== "primitive_type");
    if (isObject) construct(declarator, type, given.map((one) => one.field("type")!), out);
    out.bind(name!.text, given.length > 0 && !isIndirect ? type : UNKNOWN);
  } else {
    const initial = initialize(node, declarator, parts, type, out);
    out.bind(name!.text, node.field("type")?.type === "placeholder_type_specifier" ? initial : valueFrom(type));
  }
}

function defineVariable(
  node: SyntaxNode,
  declarator: SyntaxNode,
  parts: Declared,
  type: TermId,
  out: FactsBuilder,
): void {
  const name = parts.name!;
  if (name.type === "qualified_identifier") {
    return outOfLine(node, name, out, () => void out.visit(declarator.field("value")));
  }
  const specifiers = specifiersOf(node);
  const isField = !!out.current;
  const isDefinition = !specifiers.includes("extern") && node.parent?.type !== "template_declaration";
  const details: DefinitionDetails = {
    kind: isField ? "field" : "variable",
    space: !isField && isDefinition && isLinked(node) && !specifiers.includes("const") ? LINKABLE : SPACE.value,
    visibility: accessOf(node),
    value: parts.valueFrom(type),
    typeText: node.field("type")?.field("body") ? undefined : node.field("type")?.text,
    redefinition: isDefinition ? "fails" : undefined,
    ...overloadAt(node, out),
  };
  out.define(
    node,
    nameOf(name),
    underConditions(node, details),
    () => void initialize(node, declarator, parts, type, out),
  );
}
