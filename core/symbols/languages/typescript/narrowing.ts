// What code has found out about a value before it uses it. Control flow is not followed, so in doubt it has checked.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import type { TermId } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { narrowVariable } from "../shared/variables.ts";
import { isTyped, NUMERIC } from "./syntax.ts";

/** The member of a type guard's result that is what it found its argument to be. */
const NARROWED = "__narrowed";

/** The results and members that a file has used so far, and so may have checked. */
const usedValues = new WeakMap<FactsBuilder, Set<TermId | string>>();

/** The values that a file has so far put through what may be a type guard. */
const guardedValues = new WeakMap<FactsBuilder, Set<TermId>>();

/** How functions that assert a type, and guards whose answer is kept for later, are named. */
const ASSERTION = /^(assert|ensure|require|check|validate|verify|must|is[A-Z]|has[A-Z])/;

/** Records a use of a result or a member that needs it to be there, if it is the first use. Gives the term back. */
export function noteUse(node: SyntaxNode, term: TermId, out: FactsBuilder): TermId {
  const { op } = out.termAt(term);
  if (op !== "call" && op !== "member" || !isTyped(out)) return term;
  const parent = node.parent!;
  const isCall = node.type === "call_expression";
  // Giving a value a name is no use of it, and calling a function again may give another.
  if (parent.type === "variable_declarator" || (!isCall && markUsed(identityOf(node, term, out), out))) return term;
  const isOwner = node.role === "object" && !parent.child("optional_chain") && !parent.has("?.");
  const isOperand = parent.type === "binary_expression" && NUMERIC.test(parent.tokens[0] ?? "");
  const isUnchecked = (isOwner || isOperand) && (isCall || !mayBeNarrowed(term, out));
  return isUnchecked ? out.refer(node, term, { use: "unchecked" }) : term;
}

/** Notes the values of which a call may prove more than their types say: what it tests, asserts or picks out. */
export function noteGuard(node: SyntaxNode, name: string, call: TermId, out: FactsBuilder): void {
  const made = out.termAt(call);
  if (made.op !== "call") return;
  const [first] = node.field("arguments")!.children;
  const isTest = node.role === "condition" || /^(parenthesized|unary|binary)_expression$/.test(node.parent!.type);
  const picks = /^(filter|find|findLast)$/.test(name) && (!first?.field("body") || !!first.field("return_type"));
  const mayAssert = ASSERTION.test(name) ||
    (node.parent!.type === "expression_statement" && node.field("function")!.type === "identifier");
  const guarded = memo(guardedValues, out, () => new Set());
  if (picks) guarded.add(call);
  else if (isTest || mayAssert) {
    const callee = out.termAt(made.of);
    guarded.add(made.arguments[0] ?? (callee.op === "member" ? callee.of : call));
  }
}

function mayBeNarrowed(id: TermId, out: FactsBuilder): boolean {
  const term = out.termAt(id);
  return "of" in term && (!!guardedValues.get(out)?.has(term.of) || mayBeNarrowed(term.of, out));
}

/** Notes that a value may have been checked from here on, and tells whether that was so already. */
export function markUsed(value: TermId | string, out: FactsBuilder): boolean {
  const used = memo(usedValues, out, () => new Set());
  return used.size === used.add(value).size;
}

/** What is reached from a name of the file has another term in each definition, so it goes by its spelling. */
function identityOf(node: SyntaxNode, term: TermId, out: FactsBuilder): TermId | string {
  let root = node;
  while (root.type === "member_expression") root = root.field("object")!;
  return root.type === "identifier" && out.local(root.text) === undefined ? node.text : term;
}

/** After a call that is named like a type guard, a variable may be what that says it is. */
export function narrowByGuard(name: string, argument: SyntaxNode | undefined, call: TermId, out: FactsBuilder): void {
  const isGuard = argument?.type === "identifier" && /^(is|has|assert)[A-Z]/.test(name);
  if (isGuard) narrowVariable(argument.text, out.part(call, NARROWED), out);
}

/** Notes that the rest of the block copes with the absence of members of that name. */
export function testFor(name: string, out: FactsBuilder): void {
  out.bind(`?${name}`, 0);
}

/** Whether the code asks if a member is there, here or earlier in the block. */
export function isTestedFor(member: SyntaxNode, name: string, out: FactsBuilder): boolean {
  if (!isTyped(out) && probes(member)) testFor(name, out);
  return out.local(`?${name}`) !== undefined;
}

/** `a.run?.()`, `a.run || a.start`, or a test of `a.run` around a call of it. */
function probes(member: SyntaxNode): boolean {
  const node = member.parent!.type === "parenthesized_expression" ? member.parent! : member;
  const parent = node.parent!;
  if (node.role === "function") return !!parent.child("optional_chain");
  if (parent.has("||") || parent.has("??")) {
    return parent.field("left")?.field("object")?.text === parent.field("right")?.field("object")?.text;
  }
  const isTest = node.role === "condition" || (node.role === "left" && parent.has("&&"));
  return isTest && parent.text.includes(`${member.text}(`);
}
