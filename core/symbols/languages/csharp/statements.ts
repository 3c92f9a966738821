import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { ignored, scoped } from "../shared/handlers.ts";
import { visitBody, visitParameters } from "./declarations.ts";
import { bindTypeParameters, visitType } from "./types.ts";

/** A pattern or a `catch`, which may name a type, test members of it and declare a variable. */
const pattern: Handler = (node, out) => {
  const type = visitType(node.field("type"), out);
  for (const part of node.children) {
    if (part.role === "name" || part.type === "parenthesized_variable_designation") declareAll(part, type, out);
    else if (part.type === "property_pattern_clause") testMembers(part, type, out);
    else if (part.role !== "type") out.visit(part);
  }
};

/** Handlers for statements and patterns. */
export const STATEMENTS: Handlers = {
  for_statement: scoped,
  using_statement: scoped,
  catch_clause: scoped,
  switch_expression_arm: scoped,
  catch_declaration: pattern,
  declaration_pattern: pattern,
  recursive_pattern: pattern,
  var_pattern: pattern,
  type_pattern: pattern,
  list_pattern: pattern,
  goto_statement: ignored,
  subpattern: (node, out) => void out.visit(node.children.at(-1)),
  labeled_statement: (node, out) => void out.visit(node.children[1]),
  return_statement: (node, out) => out.result(node.children[0]),
  compilation_unit: scoped,

  block: (node, out) =>
    out.inBlock(() => {
      // A local function can be called above its declaration.
      for (const local of node.all("local_function_statement")) out.bind(local.field("name")!.text, UNKNOWN);
      out.visitChildren(node);
    }),

  local_function_statement(node, out) {
    out.bind(node.field("name")!.text, UNKNOWN);
    out.inBlock(() => {
      bindTypeParameters(node, out);
      visitParameters(node.field("parameters"), out);
      visitBody(node, visitType(node.field("type"), out), out);
    });
  },

  variable_declaration(node, out) {
    const declared = visitType(node.field("type"), out);
    for (const declarator of node.all("variable_declarator")) {
      const initial = declarator.has("=") && declarator.children.length > 1 ? declarator.children.at(-1) : undefined;
      const value = out.flow(initial, declared);
      declareAll(declarator.children[0]!, node.field("type")?.type === "implicit_type" ? value : declared, out);
    }
  },

  foreach_statement: (node, out) =>
    out.inBlock(() => {
      const type = node.field("type");
      const element = out.part(out.visit(node.field("right")), OPERATOR.element);
      declareAll(node.field("left")!, type?.type === "implicit_type" ? element : visitType(type, out), out);
      out.visit(node.field("body"));
    }),

  switch_expression(node, out) {
    const subject = out.visit(node.children[0]);
    const arms = node.all("switch_expression_arm");
    for (const arm of arms) out.visit(arm);
    const labels = arms.map(({ children }) => children[0]!.text);
    // The compiler only warns of a case that is left out.
    if (labels.every((label) => /^\w+\.[\w.\s]+$/.test(label))) {
      out.refer(node, subject, { use: "match", covered: labels.join(" ").split(/\W+/), lenient: true });
    }
  },
};

/** Declares a variable, or every variable of a pattern that takes a value apart. */
function declareAll(target: SyntaxNode, value: TermId, out: FactsBuilder): void {
  if (target.type === "identifier") out.bind(target.text, value);
  else for (const part of target.children) declareAll(part, UNKNOWN, out);
}

function testMembers(clause: SyntaxNode, type: TermId, out: FactsBuilder): void {
  for (const { children } of clause.children) {
    if (children.length > 1 && children[0]!.type === "identifier") out.useMember(type, children[0], SPACE.value);
    out.visit(children.at(-1));
  }
}
