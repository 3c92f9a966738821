import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { Argument, FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { visitCommonJsExport } from "./imports_and_exports.ts";
import { functionValue } from "./functions.ts";
import { memo } from "../../memo.ts";
import { firstChild, ignored, literal } from "../shared/handlers.ts";
import { defineObject } from "./declarations.ts";
import { documented } from "./jsdoc.ts";
import { isFunction, isTyped, propertyName, requiredSpecifier, unquoted } from "./syntax.ts";
import { typeArguments } from "./types.ts";

const ARITHMETIC = /^([-+*/%]|\*\*|[<>]=?)$/;
const NUMERIC = /^([-*/%]|\*\*)$/;
const EQUALITY = /^[!=]==?$/;

/** The calls whose results a variable held when it was used. */
const usedResults = new WeakMap<FactsBuilder, Set<TermId>>();

const anonymousFunction: Handler = (node, out, expected) => functionValue(node, out, expected);

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  this: (_, out) => out.local("this"),
  super: (_, out) => out.local("this") && out.term({ op: "super", of: out.local("this")! }),
  number: literal("Number"),
  true: literal("Boolean"),
  false: literal("Boolean"),
  arrow_function: anonymousFunction,
  function_expression: anonymousFunction,
  generator_function: anonymousFunction,
  parenthesized_expression: firstChild,
  // Wrapping the value hides that it came straight from a call.
  non_null_expression: (node, out) => out.part(out.tuple([out.visit(node.children[0])]), 0),
  jsx_expression: firstChild,
  await_expression: (node, out) => out.part(out.visit(node.children[0]), OPERATOR.result),
  satisfies_expression: ({ children: [value, type] }, out) => out.flow(value, out.visit(type)),
  jsx_opening_element: visitElement,
  jsx_self_closing_element: visitElement,
  jsx_closing_element: ignored,
  object: visitObject,

  identifier(node, out) {
    const term = out.useName(node, SPACE.value);
    // After its first use, a variable may have been checked.
    const isFirstUse = out.termAt(term).op === "call" && !memo(usedResults, out, () => new Set()).has(term);
    if (isFirstUse) usedResults.get(out)!.add(noteUnchecked(node, term, out));
    return term;
  },

  member_expression(node, out) {
    const object = node.field("object");
    const of = out.visit(object);
    if (object?.type === "call_expression") noteUnchecked(object, of, out);
    return out.useMember(of, node.field("property"), SPACE.value);
  },

  string(node, out) {
    // Only word-like strings are likely to be members of a union.
    const isWord = isTyped(out) && /^.[\w-]{1,40}.$/.test(node.text);
    return isWord ? out.term({ op: "constant", name: unquoted(node), widens: true }) : out.builtIn("String");
  },

  template_string(node, out) {
    for (const part of node.all("template_substitution")) out.operand(part.children[0]);
    return out.builtIn("String");
  },

  as_expression({ children: [value, type] }, out, expected) {
    if (!type) return out.visit(value, expected);
    out.visit(value);
    return out.visit(type);
  },

  array(node, out, expected) {
    const items = node.children.map((item) =>
      item.type === "spread_element"
        ? out.part(out.operand(item.children[0]), OPERATOR.element)
        : out.flow(item, out.part(expected, OPERATOR.element))
    );
    return out.builtIn("Array", items.length > 8 ? items[0]! : out.union(items));
  },

  subscript_expression(node, out) {
    const of = out.operand(node.field("object"));
    const index = node.field("index");
    out.visit(index);
    return out.part(of, index?.type === "number" ? index.text : OPERATOR.index);
  },

  unary_expression(node, out) {
    const argument = node.field("argument");
    // `typeof name` is how code asks whether a name exists, and in JavaScript whether a value has a member.
    const probed = node.has("typeof") && !isTyped(out) ? argument?.field("object") : undefined;
    if (!node.has("typeof") || argument?.type !== "identifier") out.visit(probed ?? argument);
    if (probed) out.assign(probed.text, UNKNOWN);
  },

  binary_expression(node, out, expected) {
    const [left, right, operator = ""] = [node.field("left"), node.field("right"), node.tokens[0]];
    if (isTyped(out) && NUMERIC.test(operator)) {
      for (const side of [left, right]) {
        const value = out.flow(side, out.builtIn("Number"));
        if (side?.type === "call_expression") noteUnchecked(side, value, out);
      }
      return;
    }
    if (ARITHMETIC.test(operator)) return void [out.operand(left), out.operand(right)];
    if (EQUALITY.test(operator) && (right?.type === "string" || right?.type === "number")) {
      const compared = out.operand(left);
      return void (isTyped(out) && out.flow(right, compared));
    }
    const isChoice = operator === "??" || operator === "||";
    const [first, second] = [out.visit(left), out.visit(right, isChoice ? expected : UNKNOWN)];
    if (operator === "instanceof" && left) out.assign(left.text, out.instance(second));
    return isChoice ? out.first(first, second) : UNKNOWN;
  },

  ternary_expression(node, out, expected) {
    out.visit(node.field("condition"));
    return out.union([out.visit(node.field("consequence"), expected), out.visit(node.field("alternative"), expected)]);
  },

  call_expression(node, out, expected) {
    const callee = node.field("function")!;
    const imported = callee.type === "import" ? node.field("arguments")?.child("string") : requiredSpecifier(node);
    if (imported) {
      const module = isInTry(node) ? out.module(unquoted(imported)) : out.useModule(imported, unquoted(imported));
      return callee.type === "import" ? out.builtIn("Promise", module) : module;
    }
    const given = node.field("arguments");
    if (/^Object\.(assign|definePropert)/.test(callee.text)) markExtended(given?.children[0], out);
    const term = out.visit(callee);
    typeArguments(node, out);
    if (given?.type !== "arguments") return void out.visit(given);
    const [method, values] = [callee.field("property"), argumentsOf(given)];
    if (method?.text === "map" && values[0]?.contextual && expected) {
      values[0].refine = (callback) => out.signature([out.expected(callback, 0)], out.part(expected, OPERATOR.element));
    }
    const call = out.useCall(method ?? callee, term, values);
    const [member, made] = [out.termAt(term), out.termAt(call)];
    if (made.op === "call" && /^assert\.((deep)?(strict)?equal|match)$/i.test(callee.text)) {
      out.refer(node, made.arguments[0] ?? UNKNOWN, { use: "operand" });
    }
    if (method?.text === "push" && member.op === "member" && made.op === "call") {
      out.fill(
        callee.field("object")!,
        member.of,
        out.builtIn("Array", UNKNOWN),
        out.builtIn("Array", made.arguments[0] ?? UNKNOWN),
      );
    } else if (method?.text === "set" && member.op === "member" && made.op === "call") {
      out.fill(callee.field("object")!, member.of, out.builtIn("Map"), out.builtIn("Map", ...made.arguments));
    }
    return call;
  },

  new_expression(node, out) {
    const type = out.visit(node.field("constructor"));
    const call = out.useCall(node, type, argumentsOf(node.field("arguments")));
    if (node.field("type_arguments")) return out.instance(type, typeArguments(node, out));
    return node.text === "new Map()" ? out.builtIn("Map") : call;
  },

  assignment_expression(node, out) {
    const [left, right] = [node.field("left")!, node.field("right")];
    if (visitCommonJsExport(node, out)) return;
    if (isTyped(out)) {
      const target = out.visit(left);
      // A variable's term is its first value, which may be narrower than its type.
      const value = out.flow(right, left.type === "identifier" ? UNKNOWN : target);
      if (!target) out.assign(left.text, value);
      return value;
    }
    const value = out.visit(right);
    const property = left.type === "member_expression" ? left.field("property") : undefined;
    if (!property) {
      out.visit(left);
      out.assign(left.text, value);
    } else {
      // In JavaScript, assigning to a property creates it.
      out.visit(left.field("object"));
      const owner = left.field("object")!.type === "this" ? typeOfThis(out) : undefined;
      if (owner === undefined) out.markOpaque(property);
      else out.defineAssignedField(owner, property, documented(node, /^type$/, out)?.type || value);
    }
    return value;
  },

  augmented_assignment_expression(node, out) {
    out.visit(node.field("left"));
    if (!isTyped(out)) out.assign(node.field("left")!.text, UNKNOWN);
    if (node.has("+=") || node.has("-=")) out.operand(node.field("right"));
    else out.visit(node.field("right"));
  },
};

function noteUnchecked(node: SyntaxNode, result: TermId, out: FactsBuilder): TermId {
  const parent = node.parent!;
  const isOwner = node.role === "object" && !parent.child("optional_chain") && !parent.has("?.");
  const isOperand = parent.type === "binary_expression" && NUMERIC.test(parent.tokens[0] ?? "");
  const isUnchecked = isTyped(out) && (isOwner || isOperand);
  return isUnchecked ? out.refer(node, result, { use: "unchecked" }) : result;
}

function argumentsOf(list: SyntaxNode | undefined): Argument[] {
  return list?.children.map((node) => ({
    node,
    spread: node.type === "spread_element",
    contextual: isFunction(node) || node.type === "object" || node.type === "array",
  })) ?? [];
}

/** A literal must fit the type expected of it. One with no such type has only the fields that it shows. */
function visitObject(node: SyntaxNode, out: FactsBuilder, expectedType: TermId): TermId {
  if (!expectedType && isReturned(node) && out.isInFunction() && node.children.length > 0) {
    return defineObject(node, out);
  }
  const expected = isTyped(out) ? expectedType : UNKNOWN;
  const fields: string[] = [];
  const values: TermId[] = [];
  for (const item of node.children) {
    const key = item.field("key") ?? item.field("name") ?? item;
    const name = item.type === "spread_element" ? undefined : propertyName(key);
    if (name === undefined && key !== item) out.visit(key);
    const slot = expected &&
      out.first(name ? out.useMember(expected, key, SPACE.value, name) : UNKNOWN, out.part(expected, OPERATOR.index));
    if (item.type === "pair") values.push(out.flow(item.field("value"), slot));
    else if (item.type === "method_definition") values.push(functionValue(item, out, slot));
    else values.push(name ? out.useName(item, SPACE.value) : out.visit(item));
    // A computed key such as `[Status.Paid]` sets the member that it names.
    fields.push(name ?? key.child("member_expression")?.field("property")?.text ?? "");
  }
  if (!fields.includes("")) out.refer(node, expectedType, { use: "literal", fields });
  return out.term({ op: "record", fields, items: values });
}

/** An object that a function returns is the type of its result, with members that callers use. */
function isReturned({ parent }: SyntaxNode): boolean {
  return parent?.type === "return_statement" || (parent?.type === "parenthesized_expression" && parent.role === "body");
}

function visitElement(node: SyntaxNode, out: FactsBuilder): void {
  const tag = node.field("name");
  const component = tag && (tag.type !== "identifier" || /^[A-Z]/.test(tag.text)) ? out.visit(tag) : UNKNOWN;
  const props = isTyped(out) ? out.expected(component, 0) : UNKNOWN;
  const fields = node.type === "jsx_opening_element" ? ["children"] : [];
  for (const { children: [name, value] } of node.all("jsx_attribute")) {
    const isProp = props && !/^(key|ref)$|[-:]/.test(name!.text);
    out.flow(value, isProp ? out.useMember(props, name, SPACE.value) : UNKNOWN);
    fields.push(name!.text);
  }
  const spreads = node.all("jsx_expression");
  for (const spread of spreads) out.visit(spread);
  if (spreads.length === 0) out.refer(node, props, { use: "literal", fields });
}

function typeOfThis(out: FactsBuilder): number | undefined {
  return out.definitionBehind(out.local("this") ?? UNKNOWN);
}

/** Notes that `Object.assign` or the like adds members which the source does not list. */
function markExtended(target: SyntaxNode | undefined, out: FactsBuilder): void {
  const name = target?.text.replace(/\.prototype$/, "");
  if (name === "exports" || name === "module.exports") out.facts.open = true;
  const { definitions } = out.facts;
  const named = definitions.find((one) => one.name === name);
  const extended = name === "this"
    ? definitions[typeOfThis(out) ?? -1]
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
