import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { superOf } from "../shared/calls.ts";
import { firstChild, literal } from "../shared/handlers.ts";
import { narrowVariable } from "../shared/variables.ts";
import { functionValue } from "./functions.ts";
import { visitCommonJsExport } from "./imports_and_exports.ts";
import { documented } from "./jsdoc.ts";
import { isTestedFor, markUsed, noteUse, testFor } from "./narrowing.ts";
import { isTyped, NUMERIC, unquoted } from "./syntax.ts";

const ARITHMETIC = /^([-+*/%]|\*\*|[<>]=?)$/;
const EQUALITY = /^[!=]==?$/;

const anonymousFunction: Handler = (node, out, expected) => functionValue(node, out, expected);

/** Handlers for expressions. Each gives the expression's value. */
export const EXPRESSIONS: Handlers = {
  this: (_, out) => out.local("this"),
  super: (_, out) => superOf(out),
  number: literal("Number"),
  true: literal("Boolean"),
  false: literal("Boolean"),
  arrow_function: anonymousFunction,
  function_expression: anonymousFunction,
  generator_function: anonymousFunction,
  parenthesized_expression: (node, out, expected) => noteUse(node, out.visit(node.children[0], expected), out),
  // Wrapping the value hides that it came straight from a call.
  non_null_expression: (node, out) => out.part(out.tuple([out.visit(node.children[0])]), 0),
  jsx_expression: firstChild,
  await_expression: (node, out) => out.part(out.visit(node.children[0]), OPERATOR.result),
  satisfies_expression: ({ children: [value, type] }, out) => out.flow(value, out.visit(type)),
  identifier: (node, out) => noteUse(node, out.useName(node, SPACE.value), out),

  member_expression(node, out) {
    const [of, property] = [out.visit(node.field("object")), node.field("property")];
    if (property && isTestedFor(node, property.text, out)) return out.member(of, property.text, SPACE.value);
    return noteUse(node, out.useMember(of, property, SPACE.value), out);
  },

  string(node, out) {
    // Only word-like strings are likely to be members of a union.
    const isWord = isTyped(out) && /^.[\w-]{1,40}.$/.test(node.text);
    if (!isWord) return out.builtIn("String");
    const isConst = node.parent!.type === "array" && node.parent!.parent!.has("const");
    return out.term({ op: "constant", name: unquoted(node), widens: isConst ? undefined : true });
  },

  template_string(node, out) {
    // A tag gets the values as they are.
    if (node.role === "arguments") return out.visitChildren(node);
    for (const part of node.all("template_substitution")) out.operand(part.children[0]);
    return out.builtIn("String");
  },

  as_expression({ children: [value, type] }, out, expected) {
    if (!type) return out.visit(value, expected);
    out.visit(value);
    return out.visit(type);
  },

  subscript_expression(node, out) {
    const of = out.operand(node.field("object"));
    const index = node.field("index");
    out.visit(index);
    // Testing `row["note"]` narrows `row.note` too.
    if (index?.type === "string") markUsed(out.member(of, unquoted(index), SPACE.value), out);
    return out.part(of, index?.type === "number" ? index.text : OPERATOR.index);
  },

  unary_expression(node, out) {
    const argument = node.field("argument");
    if (node.has("!")) return void out.operand(argument);
    // `typeof name` is how code asks whether a name exists, and in JavaScript whether a value has a member.
    const probed = node.has("typeof") && !isTyped(out) ? argument?.field("object") : undefined;
    if (!node.has("typeof") || argument?.type !== "identifier") out.visit(probed ?? argument);
    if (probed) out.assign(probed.text, UNKNOWN);
  },

  binary_expression(node, out, expected) {
    const [left, right, operator = ""] = [node.field("left"), node.field("right"), node.tokens[0]];
    if (isTyped(out) && NUMERIC.test(operator)) {
      return void [out.flow(left, out.builtIn("Number")), out.flow(right, out.builtIn("Number"))];
    }
    if (ARITHMETIC.test(operator)) return void [out.operand(left), out.operand(right)];
    if (EQUALITY.test(operator) && (right?.type === "string" || right?.type === "number")) {
      const compared = out.operand(left);
      return void (isTyped(out) && out.flow(right, compared));
    }
    if (operator === "&&") return void [out.operand(left), out.visit(right)];
    if (operator === "in" && left?.type === "string") testFor(unquoted(left), out);
    const isChoice = operator === "??" || operator === "||";
    const [first, second] = [out.visit(left), out.visit(right, isChoice ? expected : UNKNOWN)];
    if (operator === "instanceof" && left) narrowVariable(left.text, out.instance(second), out);
    return isChoice ? out.first(first, second) : UNKNOWN;
  },

  ternary_expression(node, out, expected) {
    out.operand(node.field("condition"));
    return out.union([out.visit(node.field("consequence"), expected), out.visit(node.field("alternative"), expected)]);
  },

  assignment_expression(node, out) {
    const [left, right] = [node.field("left")!, node.field("right")];
    if (visitCommonJsExport(node, out)) return;
    if (isTyped(out)) {
      const target = visitTarget(left, out);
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
      const owner = left.field("object")!.type === "this"
        ? out.definitionBehind(out.local("this") ?? UNKNOWN)
        : undefined;
      if (owner === undefined) out.markOpaque(property);
      else out.defineAssignedField(owner, property, documented(node, /^type$/, out)?.type || value);
    }
    return value;
  },

  augmented_assignment_expression(node, out) {
    visitTarget(node.field("left")!, out);
    if (!isTyped(out)) out.assign(node.field("left")!.text, UNKNOWN);
    if (node.has("+=") || node.has("-=")) out.operand(node.field("right"));
    else out.visit(node.field("right"));
  },
};

/** Visits what is assigned to. A class may set its own read-only fields. */
function visitTarget(node: SyntaxNode, out: FactsBuilder): TermId {
  const target = out.visit(node);
  const isOthersMember = node.type === "member_expression" && node.field("object")?.type !== "this";
  return isOthersMember ? out.refer(node, target, { use: "assign" }) : target;
}
