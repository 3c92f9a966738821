import type { Grammar } from "../../../../wasm/grammars.ts";
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import type { LocalFault } from "../../language.ts";
import { conditional, scoped } from "../shared/handlers.ts";
import { repeats } from "../shared/repeats.ts";
import { destructure, namesIn } from "./patterns.ts";
import { isTyped, propertyName, unquoted } from "./syntax.ts";

/** Code that compiles only if no case is left. */
const ASSERTS_NEVER = /(:|satisfies)\s*never\b|\b\w*([nN]ever|[uU]nreachable|[eE]xhaust|absurd)\w*\(\s*[\w.]+\s*[,)]/;

/** Handlers for statements. */
export const STATEMENTS: Handlers = {
  statement_block: (node, out) => out.inBlock(() => visitBlock(node, out)),
  for_statement: scoped,
  if_statement: conditional,
  while_statement: conditional,

  return_statement({ children: [value] }, out) {
    if (value?.type !== "null" && value?.type !== "undefined") out.result(value);
  },

  for_in_statement(node, out) {
    const collection = out.operand(node.field("right"));
    out.inBlock(() => {
      destructure(node.field("left"), node.has("of") ? out.part(collection, OPERATOR.element) : UNKNOWN, out);
      out.visit(node.field("body"));
    });
  },

  catch_clause(node, out) {
    out.inBlock(() => {
      destructure(node.field("parameter"), UNKNOWN, out);
      out.visit(node.field("body"));
    });
  },

  switch_statement(node, out) {
    let subject = out.visit(node.field("value"));
    const covered: string[] = [];
    out.inBlock(() => {
      for (const clause of node.field("body")?.children ?? []) {
        const label = clause.field("value");
        const term = out.termAt(out.flow(label, isTyped(out) && label?.type === "string" ? subject : UNKNOWN));
        if (label) covered.push(term.op === "member" ? term.name : unquoted(label));
        if (term.op === "member") subject = out.instance(term.of);
        for (const statement of clause.fields("body")) out.visit(statement);
      }
    });
    if (isTyped(out) && mustBeExhaustive(node)) out.refer(node, subject, { use: "match", covered });
  },
};

/** A block may not declare a name twice, and TypeScript also refuses an object that sets a key twice. */
export function localFaults(node: SyntaxNode, grammar: Grammar): LocalFault[] {
  if (node.type === "statement_block") return repeats("local", node.all("lexical_declaration").flatMap(variablesOf));
  if (node.type !== "object" || grammar === "javascript") return [];
  const keys = [...node.all("pair").map((pair) => pair.field("key")), ...node.all("shorthand_property_identifier")];
  return repeats("key", keys.filter((key) => propertyName(key)));
}

function variablesOf(declaration: SyntaxNode): SyntaxNode[] {
  return declaration.children.flatMap((declarator) => namesIn(declarator.field("name")));
}

/** A closure may use a name that its block declares further down. */
function visitBlock(block: SyntaxNode, out: FactsBuilder): void {
  for (const statement of block.children) {
    if (!statement.type.endsWith("_declaration")) continue;
    const name = statement.field("name");
    if (name) out.bind(name.text, UNKNOWN, SPACE.type);
    for (const { text } of name ? [name] : variablesOf(statement)) out.bind(text, UNKNOWN);
  }
  out.visitChildren(block);
}

function mustBeExhaustive(node: SyntaxNode): boolean {
  const block = node.parent!;
  // An earlier test may let only the listed cases through.
  const ruledOut = `${node.field("value")?.children[0]?.text} !=`;
  if (block.all("if_statement").some((test) => test.field("condition")?.text.includes(ruledOut))) return false;
  const otherwise = node.field("body")?.child("switch_default") ?? block.children[block.children.indexOf(node) + 1];
  if (otherwise) return ASSERTS_NEVER.test(otherwise.text) && !/\bas (never|any)\b/.test(otherwise.text);
  // The switch ends its function, which must not fall off its end.
  const returns = block.parent?.field("return_type")?.text;
  return !!returns && !/\b(void|undefined|any|unknown)\b/.test(returns) && !block.parent!.has("*");
}
