import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder } from "../../facts_builder.ts";
import { words } from "../../language.ts";

const SEQUENCES = /^(pattern_list|tuple_pattern|list_pattern|tuple|list|expression_list)$/;
const OWN_SCOPES = words(`function_definition class_definition lambda generator_expression list_comprehension
  set_comprehension dictionary_comprehension`);

/** Whether a statement runs only under some condition, within its own function, class or file. */
export function isConditional(node: SyntaxNode): boolean {
  let around = node.parent;
  while (around && around.type !== "block") around = around.parent;
  return !!around && around.parent?.type !== "class_definition";
}

/** Gives a name a value: as a local inside a function, and as a definition elsewhere. */
export function declare(node: SyntaxNode, name: SyntaxNode, details: DefinitionDetails, out: FactsBuilder): void {
  if (out.local(name.text) !== undefined) return out.assign(name.text, details.value ?? UNKNOWN);
  if (out.isInFunction()) {
    // A global that starts as `None` holds what a function gives it.
    const global = out.facts.definitions.find((one) => one.name === name.text && one.parent === TOP_LEVEL);
    if (global?.kind === "variable") global.value ||= details.value;
    return;
  }
  const conditional = isConditional(node) || undefined;
  out.define(node, name, { ...details, conditional, ...conditional && { redefinition: undefined } });
}

/** Assigns a value to a name, an attribute or a pattern of them. */
export function assignTo(target: SyntaxNode | undefined, value: TermId, out: FactsBuilder, typeText?: string): void {
  if (!target) return;
  if (target.type === "identifier") {
    const owner = out.current?.kind;
    const isVariant = owner === "enum" && !target.text.startsWith("_") && out.termAt(value).op !== "name";
    // A plain variable of a module may be meant to change.
    const isConstant = owner ? !target.text.startsWith("__") : /^_?[A-Z]/.test(target.text);
    return declare(target.parent!, target, {
      kind: isVariant ? "variant" : owner ? "field" : "variable",
      value: isVariant ? out.instance(out.definition(out.scope)) : value,
      typeText,
      redefinition: isVariant ? "fails" : isConstant ? "replaces" : undefined,
    }, out);
  }
  if (target.type === "attribute") {
    const [object, name] = [out.visit(target.field("object")), target.field("attribute")!];
    const owner = out.definitionBehind(object);
    // Assigning to an attribute creates it.
    if (owner !== undefined) return out.defineAssignedField(owner, name, value);
    out.markOpaque(name);
    out.refer(name, out.part(object, name.text), { use: "assign" });
  } else if (SEQUENCES.test(target.type)) {
    const hasRest = target.children.some(({ type }) => type.includes("splat"));
    if (!hasRest) out.refer(target, value, { use: "unpack", count: target.children.length });
    target.children.forEach((item, at) => assignTo(item, hasRest ? UNKNOWN : out.part(value, at), out));
  } else if (/splat|as_pattern_target|parenthesized/.test(target.type)) assignTo(target.children[0], value, out);
  else if (target.type === "subscript") {
    const collection = target.field("value")!;
    if (collection.text === "sys.modules") out.facts.open = true;
    const filled = out.builtIn("dict", out.visit(target.field("subscript")), value);
    out.fill(collection, out.visit(collection), out.builtIn("dict", UNKNOWN, UNKNOWN), filled);
  } else out.visit(target);
}

/** What looping over a value gives. */
export function elementOf(collection: TermId, out: FactsBuilder): TermId {
  const iterator = out.resultOf(out.part(collection, "__iter__"));
  return out.first(out.part(collection, OPERATOR.element), out.part(iterator, OPERATOR.element));
}

/** Declares every name that a pattern assigns to as a local. */
export function bindTargets(target: SyntaxNode | undefined, out: FactsBuilder): void {
  if (target?.type === "identifier") out.bind(target.text, UNKNOWN);
  else if (target && target.type !== "attribute" && target.type !== "subscript") {
    for (const child of target.children) bindTargets(child, out);
  }
}

/** A name that is assigned anywhere in a function is local throughout it. */
export function bindLocals(body: SyntaxNode | undefined, out: FactsBuilder): void {
  const globals = new Set<string>();
  // Without `:=`, no expression assigns, and most of a body need not be looked into.
  const hasWalrus = body?.text.includes(":=");
  body?.descend((node) => {
    const { type } = node;
    if (type === "global_statement") { for (const { text } of node.children) globals.add(text); }
    if (type === "assignment" || type === "for_statement") {
      if (!globals.has(node.field("left")?.text ?? "")) bindTargets(node.field("left"), out);
    } else if (type === "as_pattern_target") bindTargets(node, out);
    else if (type === "named_expression" || type.endsWith("_definition")) bindTargets(node.field("name"), out);
    else if (type === "import_statement" || type === "import_from_statement") {
      for (const name of node.fields("name")) bindTargets(name.field("alias") ?? name.child("identifier"), out);
    }
    return !OWN_SCOPES.has(type) && (hasWalrus || (type !== "call" && type !== "return_statement"));
  });
}
