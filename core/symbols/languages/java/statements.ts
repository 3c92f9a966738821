import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import type { LocalFault } from "../../language.ts";
import { ignored, scoped } from "../shared/handlers.ts";
import { repeats } from "../shared/repeats.ts";
import { withDimensions } from "./types.ts";

const STATEMENT_PLACES =
  /^(block|constructor_body|switch_block_statement_group|(if|for|enhanced_for|while|labeled|expression)_statement)$/;

/** A type followed by the name of a new local. */
const typedName: Handler = ({ children }, out) => {
  const name = children.at(-1)!;
  const type = children.slice(0, -1).map((part) => out.visit(part)).at(-1);
  if (name.type === "identifier") out.bind(name.text, type ?? UNKNOWN);
  else out.visit(name);
};

/** Handlers for statements and patterns. */
export const STATEMENTS: Handlers = {
  block: scoped,
  constructor_body: scoped,
  for_statement: scoped,
  catch_clause: scoped,
  try_with_resources_statement: scoped,
  if_statement(node, out) {
    out.flow(node.field("condition"), out.builtIn("Boolean"));
    for (const branch of node.children.slice(1)) out.visit(branch);
  },
  break_statement: ignored,
  continue_statement: ignored,
  labeled_statement: (node, out) => void out.visit(node.children[1]),
  return_statement: (node, out) => out.result(node.children[0]),
  catch_type: (node, out) => out.union(node.children.map((type) => out.visit(type))),
  catch_formal_parameter: typedName,
  type_pattern: typedName,
  record_pattern_component: typedName,
  record_pattern: ({ children: [name, body] }, out) => void [out.useName(name, SPACE.type), out.visit(body)],
  instanceof_expression: (node, out) => node.field("name") ? typedName(node, out, UNKNOWN) : out.visitChildren(node),
  resource: (node, out) =>
    node.field("name") ? declare(node, out.visit(node.field("type")), out) : out.visitChildren(node),

  local_variable_declaration(node, out) {
    out.visit(node.child("modifiers"));
    const type = out.visit(node.field("type"));
    for (const declarator of node.fields("declarator")) declare(declarator, type, out);
  },

  enhanced_for_statement: (node, out) =>
    out.inBlock(() => {
      const value = node.field("value")!;
      const declared = out.visit(node.field("type"));
      const element = out.useAs(value, out.part(out.operand(value), OPERATOR.element), declared);
      out.bind(node.field("name")!.text, declared || element);
      out.visit(node.field("body"));
    }),

  switch_expression: (node, out) => out.inBlock(() => visitSwitch(node, out)),
};

/** A block may not declare a name twice, nor a switch have a case twice. */
export function localFaults(node: SyntaxNode): LocalFault[] {
  const declarators = node.all("local_variable_declaration").flatMap((one) => one.fields("declarator"));
  const labels = node.type === "switch_block" ? node.children.flatMap((group) => group.all("switch_label")) : [];
  const constants = labels.filter((label) => !label.child("pattern")).flatMap(({ children }) => children);
  return [...repeats("local", declarators.map((one) => one.field("name"))), ...repeats("case", constants)];
}

function declare(declarator: SyntaxNode, type: TermId, out: FactsBuilder): void {
  const declared = withDimensions(type, declarator, out);
  const initial = out.flow(declarator.field("value"), declared);
  out.bind(declarator.field("name")!.text, declared || initial);
}

function visitSwitch(node: SyntaxNode, out: FactsBuilder): void {
  const subject = out.visit(node.field("condition"));
  const isPlain = [
    out.builtIn("Integer"),
    out.builtIn("Character"),
    out.instance(out.nameIn(out.scope, "String", SPACE.type)),
  ].includes(subject);
  const covered: string[] = [];
  let hasCatchAll = false;
  for (const part of node.field("body")?.children.flatMap(({ children }) => children) ?? []) {
    if (part.type !== "switch_label") {
      out.visit(part);
      continue;
    }
    hasCatchAll ||= /\bdefault\b/.test(part.text) || !!part.child("pattern");
    for (const label of part.children) {
      // An enum's constants are written bare, and so look like any other constant.
      if (label.type === "identifier" && !isPlain) out.useMember(subject, label, SPACE.value);
      else out.visit(label);
      covered.push((label.field("field") ?? label).text);
    }
  }
  const isStatement = STATEMENT_PLACES.test(node.parent!.type) && node.parent!.parent?.type !== "switch_rule";
  if (!hasCatchAll) out.refer(node, subject, { use: "match", covered, lenient: isStatement });
}
