// Questions about TypeScript and JavaScript syntax that several groups of handlers ask.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import type { Visibility } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";

/** Whether a compiler checks this file's types. */
export function isTyped(out: FactsBuilder): boolean {
  return out.tree.grammar !== "javascript";
}

/** Whether a node is a function written as an expression. */
export function isFunction(node: SyntaxNode | undefined): boolean {
  return node?.type === "arrow_function" || node?.type === "function_expression" || node?.type === "generator_function";
}

/** Whether a declaration stands directly in a file or a namespace, and so is not local. */
export function isTopLevel({ parent }: SyntaxNode): boolean {
  if (parent?.type === "statement_block") return parent.parent?.type === "internal_module";
  return parent?.type === "program" || parent?.type === "export_statement" || parent?.type === "ambient_declaration";
}

/** Whether other files see a top-level declaration under its own name. */
export function visibilityOf({ parent }: SyntaxNode): Visibility {
  const statement = parent?.type === "ambient_declaration" ? parent.parent : parent;
  return statement?.type === "export_statement" && !statement.has("default") ? "public" : "file";
}

/** The text of a string literal, or of a name. */
export function unquoted(node: SyntaxNode): string {
  return node.type === "string" ? node.text.slice(1, -1) : node.text;
}

/** The name of a property, unless it is computed. */
export function propertyName(key: SyntaxNode | undefined): string | undefined {
  return key && key.type !== "computed_property_name" ? unquoted(key) : undefined;
}

/** The specifier of a `require("...")` call. */
export function requiredSpecifier(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type !== "call_expression" || node.field("function")?.text !== "require") return undefined;
  return node.field("arguments")?.child("string");
}

/** A type annotation without its colon. */
export function typeText(annotation: SyntaxNode | undefined): string | undefined {
  return annotation?.text.replace(/^:/, "").replace(/\s+/g, " ").trim();
}
