// Questions about TypeScript and JavaScript syntax that several groups of handlers ask.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import type { Definition, Visibility } from "../../facts.ts";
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

/** The operators that take only numbers. */
export const NUMERIC = /^([-*/%]|\*\*)$/;

/** The grammar nests `A | B | C` to the left. */
export function flattened(node: SyntaxNode): SyntaxNode[] {
  return node.children.flatMap((child) => child.type === node.type ? flattened(child) : [child]);
}

/** Whether an annotation allows `null` or `undefined`, itself or as what a promise gives. */
export function allowsNothing(annotation: SyntaxNode | undefined): true | undefined {
  let type = annotation?.children[0];
  if (type?.type === "generic_type" && type.field("name")?.text === "Promise") {
    type = type.field("type_arguments")?.children[0];
  }
  return type?.type === "union_type" && flattened(type).some(({ text }) => /^(null|undefined)$/.test(text)) ||
    undefined;
}

/** What the marks on a property of a class or an interface say about it. */
export function propertyMarks(property: SyntaxNode): Pick<Definition, "nullable" | "final"> {
  return {
    nullable: property.has("?") || allowsNothing(property.field("type")),
    final: property.has("readonly") || undefined,
  };
}
