import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { scoped } from "../shared/handlers.ts";
import { useSetter } from "../shared/setters.ts";
import { narrow } from "./expressions.ts";
import { bindVariables } from "./functions.ts";
import { typeIn, withReceiver } from "./types.ts";

/** Handlers for statements and the expressions that branch. */
export const STATEMENTS: Handlers = {
  block: scoped,
  // The condition sees the body's variables.
  do_while_statement: (node, out) =>
    out.inBlock(() =>
      node.children.forEach((part) => part.type === "block" ? out.visitChildren(part) : out.visit(part))
    ),
  labeled_expression: (node, out) => /^(break|continue)@/.test(node.text) ? UNKNOWN : out.visit(node.children.at(-1)),
  when_expression: (node, out) => out.inBlock(() => visitWhen(node, out)),

  assignment(node, out) {
    const target = out.visit(node.field("left"));
    if (node.has("=") && node.field("left")?.type === "navigation_expression") useSetter(node, target, out);
    out.visit(node.field("right"), target);
  },

  return_expression(node, out) {
    const value = node.children.find(({ role }) => role !== "label");
    if (node.field("label")) out.visit(value);
    else out.result(value);
  },

  for_statement: (node, out) =>
    out.inBlock(() => {
      const [variable, items, ...body] = node.children.filter(({ type }) => type !== "label" && type !== "annotation");
      bindVariables(variable, out.part(out.visit(items), OPERATOR.element), out);
      for (const statement of body) out.visit(statement);
    }),

  catch_block: (node, out) =>
    out.inBlock(() => {
      out.bind(node.child("identifier")?.text ?? "", out.visit(typeIn(node)));
      out.visit(node.child("block"));
    }),
};

function visitWhen(node: SyntaxNode, out: FactsBuilder): void {
  const head = node.child("when_subject");
  const [variable, tested] = [head?.child("variable_declaration"), head?.children.at(-1)];
  const subject = out.visit(tested);
  bindVariables(variable, subject, out);
  const entries = node.all("when_entry");
  for (const entry of entries) visitEntry(entry, variable?.child("identifier") ?? tested, subject, out);
  const conditions = entries.flatMap((entry) => entry.fields("condition"));
  const isOpen = entries.some((entry) => entry.has("else")) || conditions.some(({ text }) => /^!|^in\b/.test(text));
  const covered = conditions.map(({ text }) => /(\w+)(<.*>)?\??$/.exec(text)?.[1] ?? "");
  if (!isOpen) out.refer(node, subject, { use: "match", covered });
}

function visitEntry(entry: SyntaxNode, tested: SyntaxNode | undefined, subject: TermId, out: FactsBuilder): void {
  out.inBlock(() => {
    const types = entry.fields("condition").map((condition) =>
      condition.type === "type_test" ? out.visit(typeIn(condition)) : void out.visit(condition)
    );
    const type = types.length === 1 ? types[0] : undefined;
    const visit = () => entry.children.forEach((part) => part.role === "condition" || out.visit(part));
    if (type === undefined || !tested) return visit();
    if (tested.text === "this") return withReceiver(entry, type, out, visit);
    // Bound again here, the variable gets its own type back after the entry.
    if (out.local(tested.text) !== undefined) out.bind(tested.text, subject);
    narrow(tested, type, out);
    visit();
  });
}
