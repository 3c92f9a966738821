import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { attributesOf, itemDetails } from "./items.ts";
import { inlineModules, lastName, visitPath } from "./paths.ts";

/** Handlers for modules and imports. */
export const USES: Handlers = {
  use_declaration(node, out) {
    visitUse(node.field("argument")!, undefined, { kind: "import", ...itemDetails(node, out) }, out);
  },

  extern_crate_declaration(node, out) {
    const name = node.field("name")!;
    out.define(node, node.field("alias") ?? name, {
      kind: "import",
      space: SPACE.type,
      value: out.module(`extern ${name.text}`),
    });
  },

  mod_item(node, out) {
    const [name, body] = [node.field("name")!, node.field("body")];
    const details = { ...itemDetails(node, out), space: SPACE.type };
    if (body) return void out.define(node, name, { ...details, kind: "module" }, () => out.visitChildren(body));
    const path = /\bpath\s*=\s*"([^"]+)"/.exec(attributesOf(node))?.[1];
    const folders = inlineModules(out).reverse().map((index) => out.facts.definitions[index]!.name);
    const value = out.useModule(name, path ? `path ${path}` : `mod ${[...folders, name.text].join("/")}`);
    out.define(node, name, { ...details, kind: "import", value });
  },
};

function visitUse(node: SyntaxNode, base: TermId | undefined, details: DefinitionDetails, out: FactsBuilder): void {
  const prefix = (path: SyntaxNode | undefined) => path ? start(path, SPACE.type) : base;
  // In `use log::log` the first name is a crate's, and not the one being imported.
  const start = (path: SyntaxNode, space: number) => {
    const [first, last] = path.text.split("::");
    if (base !== undefined || first !== lastName(path) || path.type === "self" || /^(crate|super)$/.test(first)) {
      return visitPath(path, space, out, base);
    }
    if (space === SPACE.type) return visitPath(path, space, out);
    return last ? out.useMember(out.module(`extern ${first}`), path.field("name")) : out.module(`extern ${first}`);
  };
  if (node.type === "use_wildcard") return out.wildcard(node, prefix(node.children[0]) ?? 0, "both");
  if (node.type === "use_list" || node.type === "scoped_use_list") {
    const from = prefix(node.field("path"));
    for (const item of (node.field("list") ?? node).children) visitUse(item, from, details, out);
    return;
  }
  const path = node.type === "use_as_clause" ? node.field("path")! : node;
  const value = node.type === "use_as_clause" ? visitPath(path, SPACE.any, out, base) : start(path, SPACE.any);
  const name = node.field("alias")?.text ?? lastName(path.type === "self" ? node.parent?.parent?.field("path") : path);
  // Two imports of one name may bring a type and a function, so only the same path twice is surely an error.
  const overload = `${details.overload ?? ""} ${
    out.termAt(value).op === "member" ? lastName(path.field("path") ?? node.parent?.parent?.field("path")) : ""
  }`;
  out.define(node, name, { ...details, value, overload, redefinition: name === "_" ? undefined : "fails" });
}
