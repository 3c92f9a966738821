import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, TOP_LEVEL } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { defineValue } from "./declarations.ts";
import { defineFunction } from "./functions.ts";
import { isFunction, propertyName, unquoted } from "./syntax.ts";

/** Handlers for ES imports and exports. */
export const IMPORTS_AND_EXPORTS: Handlers = {
  import_statement(node, out) {
    const required = node.child("import_require_clause");
    const source = (required ?? node).field("source");
    if (!source) return;
    const module = out.useModule(source, unquoted(source));
    const defineImport = (name: SyntaxNode, value: TermId) =>
      out.define(name, name, { kind: "import", visibility: "file", value, redefinition: "fails" });
    if (required) defineImport(required.children[0]!, module);
    for (const part of node.child("import_clause")?.children ?? []) {
      if (part.type === "identifier") defineImport(part, out.useMember(module, part, SPACE.any, "default"));
      else if (part.type === "namespace_import") defineImport(part.children[0]!, module);
      for (const specifier of part.all("import_specifier")) {
        const name = specifier.field("name");
        const value = out.useMember(module, name ?? specifier, SPACE.any, name ? unquoted(name) : "default");
        defineImport(specifier.field("alias") ?? name ?? specifier, value);
      }
    }
  },

  import_alias(node, out) {
    const [name, target] = node.children;
    const visibility = node.parent?.type === "export_statement" ? "public" : "file";
    out.define(node, name, { kind: "import", visibility, value: out.visit(target) });
  },

  export_statement(node, out) {
    for (const decorator of node.all("decorator")) out.visit(decorator);
    const [declaration, value, source] = [node.field("declaration"), node.field("value"), node.field("source")];
    if (declaration) {
      out.visit(declaration);
      const name = declaration.field("name");
      if (node.has("default") && name) defineExport(name, "default", out.nameIn(out.scope, name.text), out);
    } else if (value) defineExported(node, "default", value, out);
    else if (node.has("=")) exportAsModule(node, node.children[0]!, out);

    const module = source && out.useModule(source, unquoted(source));
    const namespace = node.child("namespace_export");
    if (module && namespace) defineExport(namespace, namespace.children[0]?.text ?? "default", module, out);
    else if (module && node.has("*")) out.wildcard(node, module, "importers");
    for (const specifier of node.child("export_clause")?.children ?? []) {
      const [original = "", exported = original] = specifier.text.replace(/^type\s+(?!as\b)/, "").split(/\s+as\s+/);
      const target = module
        ? out.useMember(module, specifier, SPACE.any, original)
        : out.useName(specifier, SPACE.any, original);
      defineExport(specifier, exported, target, out);
    }
  },
};

/** Records an assignment to `exports` or `module.exports`, and tells whether it was one. */
export function visitCommonJsExport(assignment: SyntaxNode, out: FactsBuilder): boolean {
  const [left, right] = [assignment.field("left")!, assignment.field("right")!];
  const match = left.type === "member_expression" &&
    /^(?:module\.exports|(?:module\.)?exports\.([\w$]+))$/.exec(left.text);
  if (!match || out.scope !== TOP_LEVEL) return false;
  if (!out.facts.definitions.some(({ name }) => name === "default")) {
    // An ES module that imports the default of a CommonJS one gets all of it.
    out.define(left, "default", { kind: "export", value: out.module("") });
  }
  if (match[1]) defineExported(assignment, left.field("property")!, right, out);
  else exportAsModule(assignment, right, out);
  return true;
}

function exportAsModule(statement: SyntaxNode, value: SyntaxNode, out: FactsBuilder): void {
  if (value.type !== "object") {
    out.facts.main = exportedValue(statement, "module.exports", value, out);
    return out.wildcard(statement, out.facts.main, "importers");
  }
  for (const item of value.children) {
    const key = item.field("key") ?? item.field("name") ?? item;
    if (item.type === "spread_element") out.wildcard(item, out.visit(item.children[0]), "importers");
    else if (propertyName(key) === undefined) out.facts.open = true;
    else defineExported(item, key, item.field("value") ?? item, out);
  }
}

function defineExported(node: SyntaxNode, name: SyntaxNode | string, value: SyntaxNode, out: FactsBuilder): void {
  const exported = typeof name === "string" ? name : unquoted(name);
  const term = exportedValue(node, name, value, out);
  out.define(node, name, { kind: "export", name: exported, value: term, redefinition: "replaces" });
}

/** An exported expression gets a definition that only its export leads to. */
function exportedValue(node: SyntaxNode, name: SyntaxNode | string, value: SyntaxNode, out: FactsBuilder): TermId {
  if (value.type === "identifier" || value.type === "shorthand_property_identifier") return out.useName(value);
  if (value.type === "class") return out.visit(value);
  const details = { kind: "variable", space: SPACE.none } as const;
  return out.definition(
    isFunction(value) || value.type === "method_definition"
      ? defineFunction(node, name, value, { ...details, kind: value.has("get") ? "field" : "function" }, out)
      : defineValue(node, name, value, details, out),
  );
}

function defineExport(node: SyntaxNode, name: string, value: TermId, out: FactsBuilder): void {
  out.define(node, name, { kind: "export", value, redefinition: "fails" });
}
