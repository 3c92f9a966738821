import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { fillByCall, heldAs } from "../shared/calls.ts";
import { ignored, lastChild, literal, scoped } from "../shared/handlers.ts";
import { useCompared, visitMacro } from "./macros.ts";
import { CALLABLE_OR_VALUE, lastName, visitPath } from "./paths.ts";
import { bindPattern, Coverage } from "./patterns.ts";
import { POINTERS } from "./types.ts";

/** By convention, the name of a type or a variant, and not that of a function or a constant. */
const TYPE_NAME = /^[A-Z][a-z]/;

const path: Handler = (node, out) => visitPath(node, node.type === "identifier" ? SPACE.value : CALLABLE_OR_VALUE, out);
/** For an operator that takes a value out of one of some built-in types. */
const unwraps = (...types: string[]): Handler => (node, out) =>
  out.part(
    out.useAs(node, out.visit(node.children[0]), out.union(types.map((type) => out.builtIn(type)))),
    OPERATOR.result,
  );

/** Handlers for expressions and statements. Each expression gives its value. */
export const EXPRESSIONS: Handlers = {
  identifier: path,
  generic_function: path,
  self: (_, out) => out.local("self"),
  label: ignored,
  integer_literal: literal("number"),
  float_literal: literal("number"),
  string_literal: ({ text }, out) => text.startsWith('"') ? heldAs(true, out.builtIn("String"), out) : UNKNOWN,
  boolean_literal: literal("bool"),
  parenthesized_expression: lastChild,
  reference_expression: (node, out) => heldAs(true, out.visit(node.field("value")), out),
  unsafe_block: lastChild,
  else_clause: lastChild,
  unary_expression: (node, out) =>
    node.has("*") ? heldAs(false, out.visit(node.children[0]), out) : void out.operand(node.children[0]),
  try_expression: unwraps("Result", "Option"),
  await_expression: unwraps("Future"),
  while_expression: scoped,
  async_block: (node, out) => void out.inFunction(UNKNOWN, () => out.visitChildren(node)),
  type_cast_expression: (node, out) => [out.operand(node.field("value")), out.visit(node.field("type"))][1],
  tuple_expression: (node, out) => out.tuple(node.children.map((item) => out.visit(item))),
  array_expression: (node, out) => out.builtIn("Vec", node.children.map((item) => out.visit(item))[0] ?? UNKNOWN),
  field_expression: (node, out) => out.useMember(out.visit(node.field("value")), node.field("field"), SPACE.value),
  assignment_expression: (node, out) => void out.flow(node.field("right"), out.visit(node.field("left"))),
  return_expression: (node, out) => out.result(node.children[0]),
  let_condition: (node, out) => bindPattern(node.field("pattern"), out.visit(node.field("value")), out),
  call_expression: visitCall,
  macro_invocation: visitMacro,

  scoped_identifier(node, out) {
    const term = visitPath(node, CALLABLE_OR_VALUE, out);
    // A variant that is only named is a literal that sets nothing.
    const isVariant = node.role !== "function" && TYPE_NAME.test(lastName(node));
    return isVariant ? out.instance(out.refer(node, term, { use: "literal", fields: [], positional: 0 })) : term;
  },

  binary_expression(node, out) {
    if (!/^([!=]=|[<>]=?)$/.test(node.tokens[0] ?? "")) return node.children.forEach((operand) => out.operand(operand));
    useCompared(node, out.visit(node.field("left")), out.visit(node.field("right")), out);
  },

  index_expression({ children: [collection, index] }, out) {
    const of = out.operand(collection);
    out.visit(index);
    return index?.type === "range_expression" ? of : out.part(of, OPERATOR.index);
  },

  block: (node, out, expected) =>
    out.inBlock(() => {
      const tail = node.children.at(-1);
      for (const statement of node.children.slice(0, -1)) out.visit(statement);
      // An `if` or a `match` at the end is a statement to the grammar, and has no semicolon.
      const value = tail?.type === "expression_statement" && !tail.has(";") ? tail.children[0] : tail;
      return yielded(value, expected, out);
    }),

  if_expression(node, out, expected) {
    const chosen = out.inBlock(() => {
      out.flow(node.field("condition"), out.builtIn("bool"));
      return out.visit(node.field("consequence"), expected);
    });
    return out.first(chosen, out.visit(node.field("alternative"), expected));
  },

  for_expression: (node, out) =>
    out.inBlock(() => {
      bindPattern(node.field("pattern"), out.part(out.visit(node.field("value")), OPERATOR.element), out);
      out.visit(node.field("body"));
    }),

  let_declaration(node, out) {
    const declared = out.visit(node.field("type"));
    const value = out.flow(node.field("value"), declared);
    out.visit(node.field("alternative"));
    bindPattern(
      node.field("pattern"),
      isVecOfUnknown(declared, out) ? out.first(value, declared) : declared || value,
      out,
    );
  },

  match_expression(node, out, expected) {
    const subject = out.visit(node.field("value"));
    const coverage = new Coverage();
    const values = node.field("body")?.all("match_arm").map((arm) =>
      out.inBlock(() => {
        const [pattern, guard] = [arm.field("pattern")!, arm.field("pattern")!.field("condition")];
        bindPattern(pattern.children.find(({ role }) => !role), subject, out, guard ? undefined : coverage);
        out.visit(guard);
        return yielded(arm.field("value"), expected, out);
      })
    );
    if (!node.field("body")?.child("macro_invocation")) coverage.record(node, out);
    return values?.find(Boolean);
  },

  closure_expression: (node, out, expected) =>
    out.inBlock(() => {
      const list = node.field("parameters")!;
      list.children.forEach((parameter, at) => {
        const inferred = list.has("_") ? UNKNOWN : out.expected(expected, at);
        if (parameter.type === "parameter") {
          bindPattern(parameter.field("pattern"), out.visit(parameter.field("type")), out);
        } else bindPattern(parameter, inferred, out);
      });
      const declared = out.visit(node.field("return_type"));
      const seen = out.inFunction(declared, () => out.result(node.field("body")));
      return out.signature([], declared || seen.at(-1)!);
    }),

  struct_expression(node, out) {
    const type = out.instance(visitPath(node.field("name"), SPACE.type, out));
    const body = node.field("body")!;
    const fields = body.children.flatMap((item) => {
      const name = item.field("field") ??
        (item.type === "shorthand_field_initializer" ? item.child("identifier") : undefined);
      out.flow(item.field("value") ?? name ?? item, out.useMember(type, name, SPACE.value));
      return name?.text ?? [];
    });
    if (!body.child("base_field_initializer")) out.refer(node, type, { use: "literal", fields });
    return heldAs(false, type, out);
  },
};

/** Visits the expression that gives a block or an arm its value. Once that is checked, nothing outside need check it. */
function yielded(node: SyntaxNode | undefined, expected: TermId, out: FactsBuilder): TermId {
  const value = out.flow(node, expected);
  return expected || value;
}

/** Whether a type is written `Vec<_>`. */
function isVecOfUnknown(type: TermId, out: FactsBuilder): boolean {
  return type === out.instance(out.nameIn(out.scope, "Vec", SPACE.type), [UNKNOWN]);
}

function visitCall(node: SyntaxNode, out: FactsBuilder, expected: TermId): TermId {
  const written = node.field("function")!;
  const callee = written.type === "generic_function" && written.children[0]?.type === "field_expression"
    ? written.children[0]
    : written;
  const given = node.field("arguments")?.children.filter(({ type }) => type !== "attribute_item") ?? [];
  const values = given.map((node) => ({ node, contextual: node.type === "closure_expression" }));
  if (callee.type === "field_expression") {
    const [receiver, name] = [out.visit(callee.field("value")), callee.field("field")!];
    const turbofish = written.field("type_arguments")?.children[0];
    const asked = out.visit(turbofish) || expected;
    const result = out.useCall(name, out.useMember(receiver, name, SPACE.method), values);
    const variable = callee.field("value")!;
    const fixed = /^(identifier|self)$/.test(variable.type) && out.local(`fixed ${variable.text}`);
    if (fixed) out.refer(name, out.member(fixed, name.text, SPACE.method), { use: "borrow" });
    if (name.text === "push") fillByCall(callee.field("value")!, "Vec", result, out);
    if (name.text === "to_string") return out.first(result, heldAs(false, out.builtIn("String"), out));
    if (name.text === "parse" && turbofish) return out.first(result, out.builtIn("Result", asked));
    if (name.text === "flatten") {
      return out.builtIn("Iterator", out.part(out.part(receiver, OPERATOR.element), OPERATOR.element));
    }
    if (name.text === "collect") {
      return isVecOfUnknown(asked, out)
        ? out.builtIn("Vec", out.part(receiver, OPERATOR.element))
        : turbofish && asked || UNKNOWN;
    }
    return name.text === "clone" ? heldAs(false, receiver, out) : result;
  }
  const term = out.visit(callee);
  if (callee.text === "Vec::new") return out.builtIn("Vec", UNKNOWN);
  if (callee.text === "Some" || callee.text === "Ok") {
    return out.builtIn(callee.text === "Ok" ? "Result" : "Option", out.visit(given[0]));
  }
  const [owner, name] = [lastName(callee.field("path")), callee.field("name")?.text];
  if (POINTERS.test(owner) && (name === "new" || name === "clone") && given.length === 1) return out.visit(given[0]);
  const result = out.useCall(callee.field("name") ?? callee, term, values);
  // A tuple struct or variant can be made only while its fields are visible and have no names.
  if (result && TYPE_NAME.test(lastName(callee))) {
    out.useMember(TYPE_NAME.test(owner) ? out.instance(term) : result, callee, SPACE.value, "0");
  }
  // These may be derived, or belong to a built-in type, and then give the type itself.
  const member = out.termAt(term);
  const isConstructor = (name === "default" || name === "from" || name === "new") && member.op === "member" &&
    !/^(Default|From)$/.test(owner);
  return isConstructor ? out.first(result, heldAs(false, out.instance(member.of), out)) : result;
}
