import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import type { LocalFault } from "../../language.ts";
import { conditional, scoped } from "../shared/handlers.ts";
import { repeats } from "../shared/repeats.ts";

/** The type of a variable that starts as a literal. */
const DEFAULT_TYPES: Record<string, string> = {
  int_literal: "int",
  float_literal: "float64",
  interpreted_string_literal: "string",
};

const declaration: Handler = (node, out) => {
  const names = node.field("left")?.children ?? [];
  if (names.length === 0) return out.visitChildren(node);
  const values = valuesFor(names.map(() => UNKNOWN), node.field("right"), out);
  names.forEach(({ text }, at) => {
    const type = DEFAULT_TYPES[node.field("right")?.children[at]?.type ?? ""];
    out.bind(text, type ? out.builtIn(type) : values[at] ?? UNKNOWN);
  });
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

  if_statement: (node, out) => out.inBlock(() => conditional(node, out, UNKNOWN)),

  send_statement(node, out) {
    out.flow(node.field("value"), out.part(out.visit(node.field("channel")), OPERATOR.result));
  },

  assignment_statement(node, out) {
    const targets = node.field("left")?.children.map((target) => target.text === "_" ? UNKNOWN : out.visit(target)) ??
      [];
    // A shift may be by a number of any type.
    valuesFor(node.has("<<=") || node.has(">>=") ? [UNKNOWN] : targets, node.field("right"), out);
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

/** Go refuses a repeated case or key, a declaration that brings nothing new, and a variable that is never used. */
export function localFaults(node: SyntaxNode): LocalFault[] {
  // Only constants must differ, and a switch with no subject tests conditions.
  const constants = (nodes: (SyntaxNode | undefined)[]) =>
    nodes.filter((one) => /^([\w.]+|".*")$/.test(one?.text ?? ""));
  if (node.type === "expression_switch_statement") {
    return repeats("case", constants(node.all("expression_case").flatMap((one) => one.field("value")?.children ?? [])));
  }
  if (node.type === "literal_value") return repeats("key", constants(node.children.map((one) => one.field("key"))));
  if (node.type !== "statement_list") return [];
  // Among several names, an old one may be assigned to again.
  const names = node.children.flatMap((statement) => {
    const declared = statement.type === "short_var_declaration"
      ? statement.field("left")!.children
      : statement.child("var_spec")?.fields("name");
    return declared?.length === 1 ? declared : [];
  });
  const uses = new Set<string>();
  node.descend((inner) => void (inner.type.endsWith("identifier") && !names.includes(inner) && uses.add(inner.text)));
  const unused = names.filter(({ text }) => text !== "_" && !uses.has(text));
  return [
    ...repeats("local", names),
    ...unused.map((name) => ({ problem: "unused" as const, what: "local", nodes: [name] })),
  ];
}
