import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, SPACE, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";

/** Every branch but `#if 0` is read, and a name in a condition need not exist. */
const branch: Handler = (node, out) => {
  if (node.field("condition")?.text === "0") return void out.visit(node.field("alternative"));
  for (const child of node.children) if (child.role !== "condition" && child.role !== "name") out.visit(child);
};

/** Handlers for preprocessor lines. */
export const PREPROCESSOR: Handlers = {
  preproc_if: branch,
  preproc_ifdef: branch,
  preproc_elif: branch,
  preproc_elifdef: branch,
  preproc_def: defineMacro,
  preproc_function_def: defineMacro,

  preproc_include(node, out) {
    const path = node.field("path")!;
    const isSpelledOut = path.type === "string_literal" || path.type === "system_lib_string";
    if (!isSpelledOut) return void (out.facts.open = true);
    const specifier = path.text.trim();
    out.wildcard(node, isConditional(node) ? out.module(specifier) : out.useModule(path, specifier), "both");
  },
};

/** Marks a definition that a condition may leave out, and lets it be defined again under another. */
export function underConditions(node: SyntaxNode, details: DefinitionDetails): DefinitionDetails {
  return isConditional(node) ? { ...details, conditional: true, redefinition: undefined } : details;
}

function isConditional({ parent }: SyntaxNode): boolean {
  for (let around = parent; around; around = around.parent) {
    if (around.type.startsWith("preproc_") && !isIncludeGuard(around)) return true;
  }
  return false;
}

function isIncludeGuard(node: SyntaxNode): boolean {
  const [name, first, second] = node.children;
  return node.has("#ifndef") && first?.field("name")?.text === name?.text && !first?.field("value") && !!second;
}

function defineMacro(node: SyntaxNode, out: FactsBuilder): void {
  const list = node.field("parameters");
  const parameters = list?.children.map(({ text }): Parameter => ({ name: text, type: UNKNOWN, need: "required" }));
  if (list?.text.includes("...")) parameters!.push({ name: "...", type: UNKNOWN, need: "rest" });
  const redefinition = out.tree.source.includes("#undef") ? undefined : "replaces";
  const details = underConditions(node, {
    kind: "macro",
    parent: TOP_LEVEL,
    space: SPACE.value,
    parameters,
    redefinition,
  });
  out.define(node, node.field("name"), details, () => {
    const value = node.field("value");
    if (!value || /^\s*[\d"'][\w.]*\s*$/.test(value.text)) return;
    const body = out.tree.parseAgain("void f(){", value.start, value.end, "\n;}")?.children[0]?.field("body");
    // A macro that is not plain code may define any name that it mentions.
    if (!body || body.child("declaration") || body.child("type_definition")) return out.markOpaque(value);
    // One that stands for a name may keep an old field's name alive.
    if (/^\s*[a-z_]\w*(\.\w+)*\s*$/.test(value.text)) out.markOpaque(node.field("name")!);
    for (const { name } of parameters ?? []) out.bind(name, UNKNOWN);
    out.visit(body);
  });
}
