import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";

/** What the last part of a path in an expression can be. Functions of an `impl` are in the method space. */
export const CALLABLE_OR_VALUE = SPACE.value | SPACE.method;

/** Records the uses in a path, whose last part is in `space`. A path in a `use` list continues from `base`. */
export function visitPath(node: SyntaxNode | undefined, space: number, out: FactsBuilder, base?: TermId): TermId {
  if (!node) return base ?? UNKNOWN;
  if (base === undefined && node.type !== "identifier" && /^(self|super(::super)*)$/.test(node.text)) {
    return moduleAbove(node.text.match(/super/g)?.length ?? 0, out);
  }
  switch (node.type) {
    case "crate":
      return out.module("crate");
    case "self":
      return base ?? UNKNOWN;
    case "identifier":
    case "type_identifier":
      if (base !== undefined) return out.useMember(base, node, space);
      return node.text === "Self" ? out.local("Self", SPACE.type) ?? UNKNOWN : out.useName(node, space);
    case "scoped_identifier":
    case "scoped_type_identifier": {
      const [path, name] = [node.field("path"), node.field("name")];
      if (!path && base === undefined) return out.module(`extern ${name?.text}`);
      return out.useMember(visitPath(path, SPACE.type, out, base), name, space);
    }
    case "generic_type":
    case "generic_type_with_turbofish":
    case "generic_function":
      out.visit(node.field("type_arguments"));
      return visitPath(node.children[0], space, out);
    default:
      out.visit(node);
      return UNKNOWN;
  }
}

/** The indexes of the inline modules around the current place, innermost first. */
export function inlineModules(out: FactsBuilder): number[] {
  const { definitions } = out.facts;
  const modules = [];
  for (let at = out.scope; at >= 0; at = definitions[at]!.parent) {
    if (definitions[at]!.kind === "module") modules.push(at);
  }
  return modules;
}

/** The last name in a path, without type arguments. */
export function lastName(node: SyntaxNode | undefined): string {
  const name = node?.field("name") ?? node;
  if (name?.type === "identifier" || name?.type === "type_identifier") return name.text;
  return /(\w+)\W*$/.exec(node?.text.replace(/<.*/s, "") ?? "")?.[1] ?? "";
}

function moduleAbove(levels: number, out: FactsBuilder): TermId {
  const inline = inlineModules(out);
  if (levels < inline.length) return out.definition(inline[levels]!);
  return out.module(Array(levels - inline.length).fill("super").join(" ") || "self");
}
