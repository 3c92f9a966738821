import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { scoped } from "../shared/handlers.ts";

const declaration: Handler = (node, out) => {
  const names = node.field("left")?.children ?? [];
  if (names.length === 0) return out.visitChildren(node);
  const values = valuesFor(names.map(() => UNKNOWN), node.field("right"), out);
  names.forEach(({ text }, at) => out.bind(text, values[at] ?? UNKNOWN));
};

/** Handlers for statements. */
export const STATEMENTS: Handlers = {
  block: scoped,
  for_statement: scoped,
  expression_switch_statement: scoped,
  expression_case: scoped,
  default_case: scoped,
  communication_case: scoped,
  short_var_declaration: declaration,
  receive_statement: declaration,

  if_statement: (node, out) =>
    out.inBlock(() => {
      for (const part of node.children) part.role === "condition" ? out.operand(part) : out.visit(part);
    }),

  send_statement(node, out) {
    out.flow(node.field("value"), out.part(out.visit(node.field("channel")), OPERATOR.result));
  },

  assignment_statement(node, out) {
    const targets = node.field("left")?.children.map((target) => target.text === "_" ? UNKNOWN : out.visit(target)) ??
      [];
    valuesFor(targets, node.field("right"), out);
  },

  range_clause(node, out) {
    const collection = out.operand(node.field("right"));
    node.field("left")?.children.forEach(({ text }, at) => {
      out.bind(text, out.part(collection, at === 0 ? OPERATOR.key : OPERATOR.element));
    });
  },

  return_statement({ children: [list] }, out) {
    const expected = out.termAt(out.results.expected);
    if (list) valuesFor(expected.op === "tuple" ? expected.items : [out.results.expected], list, out);
  },

  type_switch_statement: (node, out) =>
    out.inBlock(() => {
      out.visit(node.field("initializer"));
      const value = out.visit(node.field("value"));
      for (const clause of node.children.filter(({ role }) => !role)) {
        const types = clause.fields("type").map((type) => out.visit(type));
        out.inBlock(() => {
          out.bind(node.field("alias")?.text ?? "_", types.length === 1 ? types[0]! : value);
          out.visit(clause.child("statement_list"));
        });
      }
    }),
};

/** Visits the right side of an assignment to places of the `expected` types, and gives each place's value. */
export function valuesFor(expected: TermId[], list: SyntaxNode | undefined, out: FactsBuilder): TermId[] {
  const given = list?.type === "expression_list" ? list.children : list ? [list] : [];
  const [only] = given;
  if (given.length !== 1 || only!.type !== "call_expression") {
    return expected.map((type, at) => out.flow(given[at], type));
  }
  const result = out.refer(only!, out.visit(only), { use: "unpack", count: expected.length });
  return expected.map((type, at) => out.useAs(only!, expected.length > 1 ? out.part(result, at) : result, type));
}
