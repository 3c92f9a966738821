import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { superOf, typeOf } from "../shared/calls.ts";
import { firstChild, literal } from "../shared/handlers.ts";
import { argumentsOf, bindVariables, visitBody, visitParameters } from "./functions.ts";
import { LIST_MAKERS, PLAIN_LAMBDAS } from "./library.ts";
import { EXTENSIONS, FUNCTIONS } from "./packages.ts";
import { RECEIVER, typeIn, useQualified, withReceiver } from "./types.ts";

const VALUE = SPACE.value | SPACE.type;
const CALLED = SPACE.method | SPACE.type;
const KEYWORD = /^(null|true|false|break|continue|it|_)$/;

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  identifier: (node, out) => KEYWORD.test(node.text) ? out.local(node.text) : out.useName(node, VALUE),
  number_literal: literal("Integer"),
  float_literal: literal("Double"),
  string_literal: visitString,
  multiline_string_literal: visitString,
  this_expression: (node, out) => node.text === "this" ? out.local("this") : UNKNOWN,
  super_expression: (node, out) => node.text === "super" ? superOf(out) : UNKNOWN,
  parenthesized_expression: firstChild,
  constructor_invocation(node, out) {
    out.useCall(node, typeOf(out.visit(typeIn(node)), out), argumentsOf(node));
  },
  navigation_expression: (node, out) => useNavigation(node, node.has("::") ? SPACE.any : VALUE, out),
  call_expression: visitCall,
  lambda_literal: (node, out, expected) => visitLambda(node, out.part(expected, RECEIVER), expected, out),
  as_expression: (node, out) => narrow(node.field("left"), out.visit(node.field("right")), out),
  is_expression: (node, out) => void narrow(node.field("left"), out.visit(node.field("right")), out),

  // The grammar reads `!a.b` as `(!a).b`, so the operand's value is passed on wherever something is taken from it.
  unary_expression(node, out) {
    const value = out.visit(node.field("argument"));
    return node.has("!!") || node.parent?.type === "navigation_expression" ? value : UNKNOWN;
  },

  binary_expression(node, out) {
    const [left, right] = [out.visit(node.field("left")), out.visit(node.field("right"))];
    const leaves = /^(return|throw)_expression$/.test(node.field("right")?.type ?? "");
    return !node.has("?:") ? UNKNOWN : leaves ? left : out.union([left, right]);
  },

  callable_reference(node, out) {
    if (node.children.length === 1 && node.text.startsWith("::")) out.useName(node.children[0]);
  },

  infix_expression({ children: [left, name, right] }, out) {
    useMemberOrExtension(out.visit(left), name, SPACE.method, out);
    out.visit(right);
  },

  index_expression({ children: [collection, ...indexes] }, out) {
    for (const index of indexes) out.visit(index);
    return out.part(out.visit(collection), OPERATOR.index);
  },

  anonymous_function: (node, out) =>
    withReceiver(node, UNKNOWN, out, () => {
      visitParameters(node.child("function_value_parameters"), out);
      visitBody(node, UNKNOWN, out);
    }),
};

/** Visits a value whose type is tested. From here on, a variable or a property of that name may have that type too. */
export function narrow(tested: SyntaxNode | undefined, type: TermId, out: FactsBuilder): TermId {
  const value = out.visit(tested);
  if (tested && /^(identifier|this_expression)$/.test(tested.type)) {
    const either = out.union([type, value]);
    if (out.local(tested.text) === undefined) out.bind(tested.text, either);
    else out.assign(tested.text, either);
  }
  return type;
}

/** The grammar leaves `$name` in a string as text. */
function visitString(node: SyntaxNode, out: FactsBuilder): TermId {
  for (const part of node.children) {
    const name = part.previous?.text === "$" && /^[A-Za-z_]\w*/.exec(part.text)?.[0];
    if (part.type === "interpolation") out.visitChildren(part);
    else if (name && name !== "this" && !KEYWORD.test(name)) out.useName(part, VALUE, name);
  }
  return out.builtIn("String");
}

function useMemberOrExtension(of: TermId, name: SyntaxNode | undefined, space: number, out: FactsBuilder): TermId {
  return out.useMember(out.union([of, out.module(EXTENSIONS)]), name, space);
}

function useNavigation(node: SyntaxNode, space: number, out: FactsBuilder): TermId {
  const [receiver, name] = [node.children[0], node.children.at(-1)];
  if (name?.text === "class") {
    out.visit(receiver);
    return UNKNOWN;
  }
  const path = packagePath(node, out);
  return path ? useQualified(path, space, out) : useMemberOrExtension(out.visit(receiver), name, space, out);
}

/** The parts of a name that is written with its package, if that starts as the file's own does. */
function packagePath(node: SyntaxNode, out: FactsBuilder): SyntaxNode[] | undefined {
  const names: SyntaxNode[] = [];
  let part = node;
  for (; part.type === "navigation_expression" && part.has("."); part = part.children[0]!) {
    names.unshift(part.children.at(-1)!);
  }
  const isPackage = part.type === "identifier" && part.text === out.facts.namespace?.split(".")[0] &&
    out.local(part.text) === undefined && !out.facts.definitions.some(({ name }) => name === part.text);
  return isPackage ? [part, ...names] : undefined;
}

function visitCall(node: SyntaxNode, out: FactsBuilder): TermId {
  const lambda = node.child("annotated_lambda")?.child("lambda_literal");
  // The grammar reads `f(x) { }` as a call of `f(x)`.
  const first = node.children[0]!;
  const call = lambda && !node.child("value_arguments") && first.type === "call_expression" ? first : node;
  const target = call.children[0]!;
  const name = target.type === "navigation_expression" ? target.children.at(-1)! : target;
  const typeArguments = call.child("type_arguments")?.children.map((type) => out.visit(type)) ?? [];
  const given = argumentsOf(call);
  if (lambda && /^(let|also|apply|run|takeIf|takeUnless|use|with)$/.test(name.text)) {
    const subject = name.text === "with" ? given[0]?.node : name === target ? undefined : target.children[0];
    return visitScopeFunction(name.text, subject ? out.visit(subject) : out.local("this") ?? UNKNOWN, lambda, out);
  }
  const callee = calleeOf(target, out);
  const result = out.useCall(name, callee, given);
  if (lambda) {
    const expected = out.expected(callee, given.length, [], given.length);
    const value = visitLambda(
      lambda,
      PLAIN_LAMBDAS.has(name.text) ? undefined : out.part(expected, RECEIVER),
      expected,
      out,
    );
    if (/^map(NotNull)?$/.test(name.text) && callee) return out.term({ op: "call", of: callee, arguments: [value] });
  }
  if (name !== target || !LIST_MAKERS.has(name.text)) return result;
  const made = out.termAt(result);
  return out.builtIn("Iterable", typeArguments[0] ?? (made.op === "call" ? out.union(made.arguments) : UNKNOWN));
}

function calleeOf(target: SyntaxNode, out: FactsBuilder): TermId {
  if (target.type === "navigation_expression") return useNavigation(target, CALLED, out);
  // The grammar also reads `!f(x)` as `(!f)(x)`.
  const name = target.type === "unary_expression" && !target.has("!!") ? target.field("argument")! : target;
  if (name.type !== "identifier") return name === target ? out.visit(target) : calleeOf(name, out);
  const local = out.local(`${name.text}()`) ?? out.local(name.text);
  if (local !== undefined) return local;
  const callee = out.useName(name, CALLED);
  if (/^\p{Lu}/u.test(name.text)) return callee;
  // The nearest function of that name does not hide the others, which may be the ones that the arguments fit.
  const self = out.local("this");
  const owners = out.union([...self === undefined ? [] : [self], out.module(FUNCTIONS)]);
  return out.first(owners && out.member(owners, name.text, SPACE.method), callee);
}

function visitScopeFunction(name: string, subject: TermId, lambda: SyntaxNode, out: FactsBuilder): TermId {
  const hasReceiver = /^(apply|run|with)$/.test(name);
  const value = out.termAt(
    visitLambda(lambda, hasReceiver ? subject : undefined, out.signature([subject], UNKNOWN), out, hasReceiver),
  );
  return /^(let|run|use|with)$/.test(name) ? value.op === "signature" ? value.returns : UNKNOWN : subject;
}

/** `receiver` is undefined if the lambda is known to have none, and `takesNothing` if it is known to have no `it`. */
function visitLambda(
  node: SyntaxNode,
  receiver: TermId | undefined,
  expected: TermId,
  out: FactsBuilder,
  takesNothing = false,
): TermId {
  const visit = () => {
    const list = node.child("lambda_parameters");
    if (list) list.children.forEach((parameter, at) => bindVariables(parameter, out.expected(expected, at), out));
    else if (!takesNothing) out.bind("it", out.expected(expected, 0));
    const values = node.children.filter((one) => one !== list).map((statement) => out.visit(statement));
    return out.signature([], /\breturn@/.test(node.text) ? UNKNOWN : values.at(-1) ?? UNKNOWN);
  };
  return receiver === undefined ? out.inBlock(visit) : withReceiver(node, receiver, out, visit);
}
