import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, UNKNOWN } from "../../facts.ts";
import type { Argument, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { fillByCall } from "../shared/calls.ts";
import { narrowByGuard, noteGuard, noteUse } from "./narrowing.ts";
import { isFunction, isTyped, requiredSpecifier, unquoted } from "./syntax.ts";
import { typeArguments } from "./types.ts";

/** Handlers for calls. Each gives the call's result. */
export const CALLS: Handlers = {
  call_expression(node, out, expected) {
    const isDynamicImport = node.field("function")!.type === "import";
    const imported = isDynamicImport ? node.field("arguments")?.child("string") : requiredSpecifier(node);
    if (!imported) return noteUse(node, visitCall(node, out, expected), out);
    const module = isInTry(node) ? out.module(unquoted(imported)) : out.useModule(imported, unquoted(imported));
    return isDynamicImport ? out.builtIn("Promise", module) : module;
  },

  new_expression(node, out) {
    const type = out.visit(node.field("constructor"));
    const call = out.useCall(node, type, argumentsOf(node.field("arguments")));
    if (isTyped(out)) out.refer(node, type, { use: "construct" });
    if (node.field("type_arguments")) return out.instance(type, typeArguments(node, out));
    return node.text === "new Map()" ? out.builtIn("Map", UNKNOWN, UNKNOWN) : call;
  },
};

function visitCall(node: SyntaxNode, out: FactsBuilder, expected: TermId): TermId {
  // The grammar reads `await load<User>()` as a call of `await load`.
  const written = node.field("function")!, isAwaited = written.type === "await_expression";
  const callee = isAwaited ? written.children[0]! : written, list = node.field("arguments");
  const [owner, method] = [callee.field("object"), callee.field("property")];
  const name = (method ?? callee).text, ownerName = owner?.type === "identifier" ? owner.text : "";
  const term = out.visit(callee);
  const spelled = node.field("type_arguments") && typeArguments(node, out);
  if (list?.type !== "arguments") return out.visit(list) && UNKNOWN;

  const [first] = list.children, given = argumentsOf(list);
  if (ownerName === "Promise" && name === "all" && first?.type === "array" && !first.child("spread_element")) {
    return out.builtIn("Promise", out.tuple(first.children.map((item) => out.part(out.visit(item), OPERATOR.result))));
  }
  if (ownerName === "Object" && /^(assign|definePropert)/.test(name)) markExtended(first, out);
  if (name === "map" && given[0]?.contextual && expected) {
    given[0].refine = (callback) => out.signature([out.expected(callback, 0)], out.part(expected, OPERATOR.element));
  }
  const call = out.useCall(method ?? callee, term, given, spelled);
  const [member, made] = [out.termAt(term), out.termAt(call)];
  const value = made.op === "call" && made.arguments[0] || UNKNOWN;
  if (isTyped(out)) {
    narrowByGuard(name, first, call, out);
    noteGuard(node, name, call, out);
  }
  if (ownerName === "assert" && /^((deep)?(strict)?equal|match)$/i.test(name)) {
    out.refer(node, value, { use: "operand" });
  }
  if (owner && (name === "push" || name === "set")) fillByCall(owner, name === "push" ? "Array" : "Map", call, out);
  if (ownerName === "Promise" && name === "all") {
    return out.builtIn("Promise", out.builtIn("Array", out.part(out.part(value, OPERATOR.element), OPERATOR.result)));
  }
  // A Zod schema stands for the objects that it accepts.
  if (name === "parse" && /schema$/i.test(ownerName) && member.op === "member") return out.first(call, member.of);
  return isAwaited ? out.part(call, OPERATOR.result) : call;
}

function argumentsOf(list: SyntaxNode | undefined): Argument[] {
  return list?.children.map((node) => ({
    node,
    spread: node.type === "spread_element",
    contextual: isFunction(node) || node.type === "object" || node.type === "array",
  })) ?? [];
}

/** Notes that `Object.assign` or the like adds members which the source does not list. */
function markExtended(target: SyntaxNode | undefined, out: FactsBuilder): void {
  const name = target?.text.replace(/\.prototype$/, "");
  if (name === "exports" || name === "module.exports") out.facts.open = true;
  const { definitions } = out.facts;
  const named = definitions.find((one) => one.name === name);
  const extended = name === "this"
    ? definitions[out.definitionBehind(out.local("this") ?? UNKNOWN) ?? -1]
    : definitions[out.definitionBehind(named?.value ?? UNKNOWN) ?? -1] ?? named;
  if (extended) extended.wrappers = "Object.assign";
}

/** Code that loads a module inside `try` copes with its absence. */
function isInTry(node: SyntaxNode): boolean {
  for (let around = node.parent; around && !isFunction(around); around = around.parent) {
    if (around.type === "try_statement") return true;
  }
  return false;
}
