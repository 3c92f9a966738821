// The statements that C and C++ read alike.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import type { Handlers } from "../../facts_builder.ts";
import type { LocalFault } from "../../language.ts";
import { scoped } from "../shared/handlers.ts";
import { repeats } from "../shared/repeats.ts";

/** Handlers for statements. */
export const STATEMENTS: Handlers = {
  compound_statement: scoped,
  for_statement: scoped,
  if_statement: scoped,
  while_statement: scoped,

  expression_statement(node, out) {
    // Outside a function, this is a macro that defines something.
    if (!out.isInFunction() && node.parent?.type !== "compound_statement") out.markOpaque(node);
    else out.visitChildren(node);
  },

  switch_statement: (node, out) =>
    out.inBlock(() => {
      out.visitChildren(node);
      const labels = labelsOf(node);
      if (labels.length === 0 || labels.some((label) => !label?.type.endsWith("identifier"))) return;
      // A missed case is only a warning, unless the function then ends without the value that it owes.
      const isLast = node.parent?.children.at(-1) === node && node.parent.parent?.type === "function_definition";
      const lenient = !isLast || (out.current?.typeText ?? "void") === "void";
      const covered = labels.map((label) => label!.text.split(/::\s*/).at(-1)!);
      out.refer(node, out.visit(labels[0]), { use: "match", covered, lenient });
    }),
};

/** A switch may not have a case twice, nor a block give two variables one name. */
export function localFaults(node: SyntaxNode): LocalFault[] {
  if (node.type === "switch_statement") return repeats("case", labelsOf(node));
  if (node.type !== "compound_statement") return [];
  const declarators = node.all("declaration").flatMap((declaration) => declaration.all("init_declarator"));
  return repeats("local", declarators.map(nameIn));
}

function nameIn(declarator: SyntaxNode): SyntaxNode {
  const inner = declarator.field("declarator");
  return inner ? nameIn(inner) : declarator;
}

function labelsOf(statement: SyntaxNode): (SyntaxNode | undefined)[] {
  return statement.field("body")?.all("case_statement").map((clause) => clause.field("value")) ?? [];
}
