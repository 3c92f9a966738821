import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { bindTypeParameters, defineFunction, functionValue } from "./functions.ts";
import { destructure } from "./patterns.ts";
import {
  isFunction,
  isTopLevel,
  isTyped,
  propertyName,
  requiredSpecifier,
  typeText,
  unquoted,
  visibilityOf,
} from "./syntax.ts";
import { visitTypeBody } from "./types.ts";

/** Handlers for declarations of functions, variables, namespaces and types other than classes. */
export const DECLARATIONS: Handlers = {
  function_declaration: declareFunction,
  generator_function_declaration: declareFunction,
  function_signature: declareFunction,
  lexical_declaration: declareVariables,
  variable_declaration: declareVariables,

  interface_declaration(node, out) {
    declareType(node, { kind: "interface", space: SPACE.type, abstract: true, partial: true }, out, (definition) => {
      definition.supertypes = node.child("extends_type_clause")?.children.map((type) => out.visit(type));
      out.visitChildren(node.field("body"));
    });
  },

  type_alias_declaration(node, out) {
    const value = node.field("value");
    const hasMembers = value?.type === "object_type" || value?.type === "intersection_type";
    const kind = hasMembers ? "interface" : "alias";
    declareType(node, { kind, space: SPACE.type, abstract: true, redefinition: "fails" }, out, (definition) => {
      if (hasMembers) visitTypeBody(value, out);
      else Object.assign(definition, { value: out.visit(value), typeText: typeText(value) });
    });
  },

  enum_declaration(node, out) {
    declareType(node, { kind: "enum", redefinition: "fails" }, out, (_, index) => {
      const value = out.instance(out.definition(index));
      for (const member of node.field("body")?.children ?? []) {
        const name = member.field("name") ?? member;
        // A member that equals another is no further case.
        const kind = /^(identifier|member_expression)$/.test(member.field("value")?.type ?? "") ? "field" : "variant";
        out.define(member, name, { kind, name: unquoted(name), value, redefinition: "fails" });
        out.bind(name.text, value);
        out.visit(member.field("value"));
      }
    });
  },

  internal_module(node, out) {
    const details = { kind: "module", visibility: visibilityOf(node), partial: true } as const;
    out.define(node, node.field("name"), details, () => out.visitChildren(node.field("body")));
  },

  // `declare module` and `declare global` add names to other files.
  module: (node, out) => out.markOpaque(node),
  ambient_declaration: (node, out) => node.has("global") ? out.markOpaque(node) : out.visitChildren(node),
};

/** Records a named type. One inside a block is found only through a local name. */
export function declareType(
  node: SyntaxNode,
  details: DefinitionDetails,
  out: FactsBuilder,
  visitInside: (definition: Definition, index: number) => void,
): TermId {
  const name = node.field("name");
  const term = out.definition(out.facts.definitions.length);
  const isLocal = !isTopLevel(node);
  if (isLocal && name) { for (const space of [SPACE.type, SPACE.value]) out.bind(name.text, term, space); }
  const placed = isLocal ? { space: SPACE.none, redefinition: undefined } : {};
  out.define(node, name, { visibility: visibilityOf(node), ...details, ...placed }, (definition, index) => {
    definition.typeParameters = bindTypeParameters(node, out);
    visitInside(definition, index);
  });
  return term;
}

/** Records a name that is given a value: a function, an object whose members are followed, or a plain variable. */
export function defineValue(
  declaration: SyntaxNode,
  name: SyntaxNode | string,
  value: SyntaxNode | undefined,
  details: DefinitionDetails,
  out: FactsBuilder,
  self?: TermId,
): number {
  const annotation = declaration.field("type");
  if (value && isFunction(value) && !annotation) {
    const kind = details.kind === "field" ? "method" : "function";
    return defineFunction(declaration, name, value, { ...details, kind }, out, self);
  }
  return out.define(declaration, name, { ...details, typeText: typeText(annotation) }, (definition) => {
    if (self) out.bind("this", self);
    const object = annotation ? undefined : objectIn(value);
    const declared = out.visit(annotation);
    if (object) out.visit(value?.field("function"));
    const initial = object ? defineObject(object, out) : out.flow(value, declared);
    if (object && value!.has("const") && standsForEnum(name, out)) markAsEnum(initial, out);
    // A schema also has the methods of Zod.
    if (object && value!.text.startsWith("z.")) out.facts.definitions[out.definitionBehind(initial)!]!.wrappers = "Zod";
    definition.value = annotation ? declared : initial;
  });
}

/** Records each property of an object literal as a member of the definition being visited. */
function defineProperties(
  object: SyntaxNode,
  kind: "field" | "variable",
  out: FactsBuilder,
  self?: TermId,
): void {
  for (const item of object.children) {
    const key = item.field("key") ?? item.field("name") ?? item;
    const name = item.type === "spread_element" ? undefined : propertyName(key);
    const details = { kind, name, space: SPACE.value, redefinition: isTyped(out) ? "fails" : "replaces" } as const;
    if (name === undefined) {
      (out.current ?? out.facts).open = true;
      if (item.type === "method_definition") functionValue(item, out, 0);
      else out.visit(item);
    } else if (item.type === "method_definition") {
      const overload = ["get", "set"].find((word) => item.has(word));
      defineFunction(item, key, item, { ...details, kind: overload ? kind : "method", overload }, out, self);
    } else if (item.type === "pair") defineValue(item, key, item.field("value"), details, out, self);
    else out.define(item, item, { ...details, value: out.useName(item, SPACE.value) });
  }
}

/** Records an object literal as a type without a name, and gives a value of it. */
export function defineObject(object: SyntaxNode, out: FactsBuilder): TermId {
  const self = out.instance(out.definition(out.facts.definitions.length));
  out.define(
    object,
    undefined,
    { kind: "struct", space: SPACE.none },
    () => defineProperties(object, "field", out, self),
  );
  return self;
}

/** Whether the file makes a type of an object's values, as in `typeof Color[keyof typeof Color]`. */
function standsForEnum(name: SyntaxNode | string, out: FactsBuilder): boolean {
  return typeof name === "object" && out.tree.source.includes(`keyof typeof ${name.text}]`);
}

/** Makes the fields of the object that was just recorded its variants, if all of them are strings. */
function markAsEnum(object: TermId, out: FactsBuilder): void {
  const [type, ...fields] = out.facts.definitions.slice(out.definitionBehind(object));
  if (fields.length === 0 || !fields.every(({ value = UNKNOWN }) => out.termAt(value).op === "constant")) return;
  Object.assign(type!, { kind: "enum", supertypes: [out.builtIn("String")] });
  for (const field of fields) Object.assign(field, { kind: "variant", value: object });
  out.facts.definitions.push({ ...fields[0]!, name: OPERATOR.index, kind: "field", hash: 0 });
}

/** The literal in `{...}`, `{...} as const`, `Object.freeze({...})` or Zod's `z.object({...})`. */
function objectIn(value: SyntaxNode | undefined): SyntaxNode | undefined {
  if (value?.type === "as_expression" && value.has("const")) return objectIn(value.children[0]);
  if (/^(Object\.freeze|z\.object)$/.test(value?.field("function")?.text ?? "")) {
    return objectIn(value!.field("arguments")?.children[0]);
  }
  return value?.type === "object" ? value : undefined;
}

function declareFunction(node: SyntaxNode, out: FactsBuilder): void {
  const name = node.field("name")!;
  if (!isTopLevel(node)) {
    return out.bind(
      name.text,
      isHandedOut(node, name) ? defineClosure(node, name, node, out) : functionValue(node, out, 0),
    );
  }
  const { root } = out.tree;
  const isModule = isTyped(out) || root.child("import_statement") || root.child("export_statement");
  const redefinition = !node.field("body") ? undefined : isModule ? "fails" : "replaces";
  defineFunction(node, name, node, {
    kind: "function",
    space: SPACE.value,
    visibility: visibilityOf(node),
    redefinition,
  }, out);
}

function declareVariables(node: SyntaxNode, out: FactsBuilder): void {
  for (const declarator of node.all("variable_declarator")) {
    const [pattern, annotation, value] = [
      declarator.field("name")!,
      declarator.field("type"),
      declarator.field("value"),
    ];
    const isImport = !!requiredSpecifier(value?.field("object") ?? value);
    const details: DefinitionDetails = {
      kind: isImport ? "import" : "variable",
      space: isImport ? SPACE.any : SPACE.value,
      visibility: visibilityOf(node),
      redefinition: node.type === "lexical_declaration" ? "fails" : undefined,
    };
    if (isTopLevel(node) && pattern.type === "identifier") {
      defineValue(declarator, pattern, value, details, out);
      continue;
    }
    if (isFunction(value) && !annotation && isHandedOut(node, pattern)) {
      out.bind(pattern.text, defineClosure(declarator, pattern, value!, out));
      continue;
    }
    const declared = out.visit(annotation);
    const initial = out.flow(value, declared);
    const define = (name: SyntaxNode, part: TermId) => void out.define(name, name, { ...details, value: part });
    destructure(pattern, annotation ? declared : initial, out, isTopLevel(node) ? define : undefined);
  }
}

/** Whether a local is in the object that its function returns, as the methods of a factory or a hook are. */
function isHandedOut(declaration: SyntaxNode, name: SyntaxNode): boolean {
  const returned = declaration.parent!.child("return_statement")?.child("object");
  return !!returned?.all("shorthand_property_identifier").some(({ text }) => text === name.text);
}

function defineClosure(declaration: SyntaxNode, name: SyntaxNode, node: SyntaxNode, out: FactsBuilder): TermId {
  return out.definition(defineFunction(declaration, name, node, { kind: "function", space: SPACE.none }, out));
}
