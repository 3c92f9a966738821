import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, isType, type Parameter, SPACE, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { inNamespace, joinNamespace, namespaceOf } from "../shared/namespaces.ts";
import { variableKey } from "../shared/variables.ts";

/** Calls and hooks that give a class members whose names are computed. */
const DYNAMIC =
  /\bdef (self\.)?(method|const)_missing\b|\b(define_(singleton_)?method|const_set|alias_method|attr_\w+)\b(?![ (]*(:\w|['"][\w?!=]+['"]))|\b(class|module)_eval\b|\bdelegate_missing_to\b|\binstance_variable_set\b/;

/** The names that a last parameter has when it takes named arguments as a hash. */
const HASH_NAME = /^_?(opts|options|attrs|attributes|params|args|kwargs|hash|h|config|settings|data|values|fields)$/;

const NEEDS: Record<string, Parameter["need"]> = {
  optional_parameter: "optional",
  splat_parameter: "rest",
  forward_parameter: "rest",
  hash_splat_parameter: "restByName",
};

/** Handlers for classes, modules and methods. */
export const DEFINITIONS: Handlers = {
  class: defineClass,
  module: defineClass,
  method: defineMethod,
  singleton_method: defineMethod,
  alias: (node, out) => void defineMember(node, node.field("name")!.text.replace(/^:/, ""), { kind: "method" }, out),

  singleton_class(node, out) {
    if (node.field("value")?.type !== "self") return out.markOpaque(node);
    out.visit(node.field("body"));
  },
};

/** Whether a node is about the class itself, and not about its instances. */
export function isOnClass(node: SyntaxNode): boolean {
  for (let around: SyntaxNode | undefined = node; around; around = around.parent) {
    if (around.type === "singleton_method" || around.type === "singleton_class") return true;
    if (around.type === "class" || around.type === "module") break;
  }
  return false;
}

/** The class or module that the walk is in. */
export function currentType(out: FactsBuilder): number {
  let index = out.scope;
  while (index !== TOP_LEVEL && !isType(out.facts.definitions[index]!)) index = out.facts.definitions[index]!.parent;
  return index;
}

/** Records a method that a statement defines. It takes the visibility of the section that it is in. */
export function defineMember(
  node: SyntaxNode,
  name: SyntaxNode | string,
  details: DefinitionDetails,
  out: FactsBuilder,
  visitInside?: (definition: Definition, index: number) => void,
): number {
  const space = isOnClass(node) ? SPACE.value : SPACE.method;
  const visibility = node.type === "singleton_method" ? "public" : sectionOf(node, out);
  return out.define(node, name, { space, visibility, parent: currentType(out), ...details }, visitInside);
}

/** Records a class, module or other constant, and lets other files find it by its namespace. */
export function defineConstant(
  node: SyntaxNode,
  path: SyntaxNode,
  details: DefinitionDetails,
  out: FactsBuilder,
  visitInside: (definition: Definition, index: number) => void,
): void {
  const name = path.field("name") ?? path;
  const outer = out.facts.definitions[currentType(out)];
  const around = outer && !path.text.startsWith("::") ? fullName(outer, out) : "";
  const overload = inNamespace(joinNamespace("::", around, path.field("scope")?.text.replace(/^::/, "") ?? ""));
  out.visit(path.field("scope"));
  const scope = path.field("scope");
  const define = () => {
    const value = out.definition(out.define(node, name, { space: SPACE.type, overload, ...details }, visitInside));
    if (outer || scope) {
      out.define(name, name, { kind: "export", parent: TOP_LEVEL, space: SPACE.type, overload, value });
    }
  };
  // `class Shop::Cart` adds to `Shop` as `module Shop` would.
  if (scope) out.define(node, scope.field("name") ?? scope, { kind: "extension", space: SPACE.none }, define);
  else define();
}

/** Records a class or module whose members are in `body`. `fill` may give it more. */
export function defineType(
  node: SyntaxNode,
  path: SyntaxNode,
  body: SyntaxNode | undefined,
  out: FactsBuilder,
  fill: (definition: Definition) => void,
): void {
  const isModule = node.type === "module";
  const own = body?.children.filter(({ type }) => type !== "class" && type !== "module") ?? [];
  const open = own.some(({ text }) => DYNAMIC.test(text)) || undefined;
  const details = { kind: isModule ? "interface" : "class", partial: true, abstract: isModule, open } as const;
  defineConstant(node, path, { ...details, supertypes: [] }, out, (definition, index) => {
    out.bind("this", out.instance(out.definition(index)));
    out.wildcard(path, out.module(`::${fullName(definition, out)}`), "importers");
    fill(definition);
    out.visit(body);
    definition.superclasses = definition.supertypes!.length;
    if (!definition.abstract) out.useSupertypes(path);
  });
}

/** Gives a list of parameters, and declares them as variables. */
export function visitParameters(list: SyntaxNode | undefined, out: FactsBuilder, method?: number): Parameter[] {
  return (list?.children ?? []).flatMap((node, at): Parameter[] => {
    const name = (node.field("name") ?? node).text;
    const initial = out.visit(node.field("value"));
    const passed = method === undefined || node.type.includes("splat")
      ? UNKNOWN
      : out.term({ op: "passed", index: method, at });
    for (const word of name.match(/\w+/g) ?? []) out.bind(variableKey(word, out), out.first(initial, passed));
    if (node.type === "block_parameter" || node.type === "hash_splat_nil") return [];
    const isNamed = node.type === "keyword_parameter";
    const need = NEEDS[node.type] ?? (node.field("value") ? "optional" : "required");
    return [{ name, type: UNKNOWN, need, only: isNamed ? "name" : "position" }];
  });
}

const redefinesOnPurpose = new WeakMap<FactsBuilder, boolean>();

/** Whether a definition is made whenever its file is loaded, so that a second one replaces it by mistake. */
export function redefinitionOf({ parent }: SyntaxNode, out: FactsBuilder): Definition["redefinition"] {
  const isCertain = !parent?.parent || /^(class|module|singleton_class)$/.test(parent.parent.type);
  const redefines = () => /\b(alias|remove_method|undef)/.test(out.tree.source);
  return isCertain && !memo(redefinesOnPurpose, out, redefines) ? "replaces" : undefined;
}

function fullName(type: Definition, out: FactsBuilder): string {
  return joinNamespace("::", namespaceOf(type, out.facts), type.name);
}

/** The sections of a class body, which a bare `private` or `public` starts. */
const sections = new WeakMap<SyntaxNode, Definition["visibility"]>();

function sectionOf(node: SyntaxNode, out: FactsBuilder): Definition["visibility"] {
  if (!sections.has(node) && out.scope !== TOP_LEVEL) {
    let current: Definition["visibility"] = "public";
    for (const statement of node.parent?.children ?? []) {
      const word = statement.type === "identifier" ? statement.text : "";
      if (word === "private" || word === "protected" || word === "public") current = word;
      else if (word === "module_function") current = "public";
      sections.set(statement, current);
    }
  }
  return sections.get(node) ?? "public";
}

function defineClass(node: SyntaxNode, out: FactsBuilder): void {
  const superclass = node.field("superclass")?.children[0];
  const inherited = out.visit(superclass);
  const [name, owner] = [node.field("name")!, out.current];
  // A concern gives these methods to the classes that include it.
  if (name.text === "ClassMethods") owner?.supertypes?.push(out.instance(out.definition(out.facts.definitions.length)));
  defineType(node, name, node.field("body"), out, (definition) => {
    if (superclass) definition.supertypes!.push(superclass.type === "call" ? UNKNOWN : out.instance(inherited));
    if (superclass?.type === "call") out.markOpaque(superclass);
  });
}

function defineMethod(node: SyntaxNode, out: FactsBuilder): void {
  const [name, body, object] = [node.field("name")!, node.field("body"), node.field("object")];
  const owner = out.facts.definitions[currentType(out)];
  const isElsewhere = object ? object.type !== "self" && object.text !== owner?.name : isInBlock(node);
  if (isElsewhere) out.markOpaque({ start: name.start, end: name.end });
  if (isElsewhere && name.type !== "identifier") out.facts.opaqueWords.push(name.text);
  const kind = !owner ? "function" : name.text === "initialize" ? "constructor" : "method";
  const isStub = /^(raise|fail)[ (]+NotImplementedError\b/.test(body?.text ?? "") || undefined;
  const details: DefinitionDetails = isElsewhere
    ? { kind: "method", space: SPACE.none }
    : { kind, redefinition: redefinitionOf(node, out), required: isStub, stub: isStub };
  if (details.required && owner) owner.abstract = true;
  // With its own `new`, a class takes whatever that takes.
  if (name.text === "new" && isOnClass(node)) out.define(name, "", { kind: "constructor", space: SPACE.none });
  defineMember(node, name, details, out, (definition, index) => {
    if (isElsewhere) out.bind("this", UNKNOWN);
    definition.parameters = withHashFallback(visitParameters(node.field("parameters"), out, index));
    const returned = out.inFunction(UNKNOWN, () => out.result(body));
    definition.value = out.union(returned);
  });
}

/** A block may be run on any object, so a method in it is not known to be the class's. */
function isInBlock({ parent }: SyntaxNode): boolean {
  const call = parent?.parent?.parent;
  return /block$/.test(parent?.parent?.type ?? "") &&
    !/^(Struct\.new|Data\.define)\b/.test(call?.text.slice(0, 12) ?? "");
}

/** A method with no named parameters gets named arguments as a hash, in its last position. */
function withHashFallback(parameters: Parameter[]): Parameter[] {
  if (parameters.some(({ only, need }) => only === "name" || need === "restByName")) return parameters;
  const last = parameters.at(-1);
  if (last?.need === "required" && HASH_NAME.test(last.name)) last.need = "unproved";
  return [...parameters, { name: "**", type: UNKNOWN, need: "restByName" }];
}
