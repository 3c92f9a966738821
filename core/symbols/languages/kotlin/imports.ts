import { SPACE } from "../../facts.ts";
import type { Handlers } from "../../facts_builder.ts";
import { dottedName } from "../java/types.ts";
import { ignored } from "../shared/handlers.ts";

/** The packages that every file imports. */
const DEFAULT_PACKAGE = /^(kotlin(\.(annotation|collections|comparisons|io|ranges|sequences|text|jvm))?|java\.lang)$/;

/** Handlers for the lines at the top of a file. */
export const IMPORTS: Handlers = {
  file_annotation: ignored,

  package_header(node, out) {
    out.facts.namespace = node.child("qualified_identifier")?.text.replaceAll("`", "");
  },

  import(node, out) {
    const [path, alias] = node.children;
    if (!path) return;
    if (node.has("*")) {
      return out.wildcard(
        node,
        /\.\p{Lu}/u.test(path.text) ? dottedName(path, out) : out.module(`${path.text}.*`),
        "file",
      );
    }
    const outer = path.text.replace(/\.?[^.]*$/, "");
    const value = outer ? dottedName(path, out, SPACE.any) : out.useMember(out.module(""), path);
    // An import that changes nothing can be dropped freely.
    const isRedundant = DEFAULT_PACKAGE.test(outer) || outer === out.facts.namespace ||
      out.tree.source.includes(`import ${outer}.*`);
    const name = (alias ?? path.children.at(-1) ?? path).text;
    if (!new RegExp(`\\b(class|interface|object) ${name.replace(/\W/g, "")}\\b`).test(out.tree.source)) {
      out.bind(`import ${name}`, value);
    }
    if (alias || !isRedundant) {
      out.define(node, alias ?? path.children.at(-1) ?? path, { kind: "import", visibility: "file", value });
    }
  },
};
