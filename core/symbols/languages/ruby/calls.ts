import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { isType, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { Argument, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { inCallOrder, superOf, typeOf } from "../shared/calls.ts";
import { assignVariable, variableKey } from "../shared/variables.ts";
import { CLASS_MACROS, markMacroArguments } from "./class_macros.ts";
import { isOnClass } from "./definitions.ts";

/** A class has its own methods, and the instance methods of the modules that extend it. */
const ON_CLASS = SPACE.value | SPACE.method;

/** Handlers for calls. Each gives the call's result. */
export const CALLS: Handlers = {
  identifier: (node, out) => out.local(variableKey(node.text, out)) ?? callOnSelf(node, [], out),

  call(node, out) {
    const result = visitCall(node, out);
    out.visit(node.field("block"));
    return result;
  },

  // With no arguments written, it passes on the method's own.
  super(node, out) {
    const parameters = out.current?.parameters?.filter(({ name }) => name !== "**") ?? [];
    const given = parameters.map(({ name, need, only }) => ({
      node: undefined,
      label: only === "name" ? name : undefined,
      spread: need.startsWith("rest"),
    }));
    callSuper(node, given, out);
  },
};

/** Records a use of a method of whatever `receiver` is. */
export function useMethod(receiver: SyntaxNode, name: SyntaxNode, out: FactsBuilder, text = name.text): TermId {
  const isClass = /^(constant|scope_resolution)$/.test(receiver.type) || receiver.text === "self.class";
  const space = isClass ? ON_CLASS : receiver.type === "self" ? spaceOfSelf(receiver, out) : SPACE.method;
  const value = receiver.text === "self.class" ? typeOf(out.local("this"), out) : out.visit(receiver);
  return text === "new" && isClass ? value : out.useMember(value, name, space, text);
}

function spaceOfSelf(node: SyntaxNode, out: FactsBuilder): number {
  return isOnClass(node) || !out.isInFunction() ? ON_CLASS : SPACE.method;
}

function visitCall(node: SyntaxNode, out: FactsBuilder): TermId | void {
  const [receiver, name] = [node.field("receiver"), node.field("method")];
  const given = node.field("arguments")?.children ?? [];
  if (!name) return out.visitChildren(node);
  if (name.type === "super") return callSuper(name, argumentsOf(given, out), out);
  if (receiver) {
    const callee = useMethod(receiver, name, out);
    if (/^(is_a|kind_of|instance_of|respond_to)\?$/.test(name.text)) narrow(receiver, out);
    if (/^(include|prepend|extend|class_eval|define_method|send)$/.test(name.text)) noteReopening(node, receiver, out);
    return out.useCall(name, callee, argumentsOf(given, out));
  }
  if (/^require(_relative)?$/.test(name.text)) return visitRequire(node, given[0], out);
  if (out.current && isType(out.current) && Object.hasOwn(CLASS_MACROS, name.text)) {
    return CLASS_MACROS[name.text]!(node, given, out);
  }
  if (
    (!out.isInFunction() && !/^(puts|print|p|raise|assert\w*)$/.test(name.text)) ||
    /^(define_|alias_method|attr_|include|extend)/.test(name.text)
  ) {
    markMacroArguments(node, out);
  }
  return callOnSelf(name, argumentsOf(given, out), out);
}

function callOnSelf(name: SyntaxNode, given: Argument[], out: FactsBuilder): TermId {
  if (out.local("this") === UNKNOWN) return out.useCall(name, UNKNOWN, given);
  const isConstruction = name.text === "new" && isOnClass(name);
  const callee = isConstruction
    ? typeOf(out.local("this"), out)
    : out.refer(name, out.nameIn(out.scope, name.text, spaceOfSelf(name, out)));
  return out.useCall(name, callee, given);
}

function callSuper(node: SyntaxNode, given: Argument[], out: FactsBuilder): TermId {
  const method = out.isInFunction() ? out.current! : undefined;
  out.useCall(node, method ? out.useMember(superOf(out), node, method.space, method.name) : UNKNOWN, given);
  return UNKNOWN;
}

function argumentsOf(given: readonly SyntaxNode[], out: FactsBuilder): Argument[] {
  for (const block of given.filter(({ type }) => type === "block_argument")) out.visit(block);
  return inCallOrder(
    given.filter(({ type }) => type !== "block_argument").map((node) => {
      const key = node.type === "pair" ? node.field("key") : undefined;
      if (key?.type === "hash_key_symbol") return { node: node.field("value"), label: key.text };
      return { node, spread: /^(pair|\w*splat_argument|forward_argument)$/.test(node.type) };
    }),
  );
}

function visitRequire(call: SyntaxNode, path: SyntaxNode | undefined, out: FactsBuilder): void {
  const name = /^['"]([^'"#]+)['"]$/.exec(path?.text ?? "")?.[1];
  if (!name) return;
  const specifier = call.field("method")!.text === "require" ? name.replace(/^\.\//, "") : `./${name}`;
  // A file that is required under a condition or a rescue may be optional.
  if (call.parent?.parent) out.module(specifier);
  else out.wildcard(call, out.useModule(call, specifier), "file");
}

/** A variable whose class is being tested may be of any. */
function narrow(receiver: SyntaxNode, out: FactsBuilder): void {
  if (out.local(variableKey(receiver.text, out))) assignVariable(receiver.text, UNKNOWN, out);
}

/** `Order.include(Totals)` and the like give a class members from outside its body. */
function noteReopening(call: SyntaxNode, receiver: SyntaxNode, out: FactsBuilder): void {
  const name = receiver.type === "constant" ? receiver : receiver.field("name");
  const isSent = call.field("method")!.text === "send";
  if (name?.type !== "constant" || (isSent && !/\(:(include|prepend|extend|define_method)\b/.test(call.text))) return;
  const details = { kind: "extension", space: SPACE.none, value: out.visit(receiver), open: true } as const;
  out.define(call, name, details);
}
