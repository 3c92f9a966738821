import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { superOf, typeOf } from "../shared/calls.ts";
import { inNamespace, joinNamespace } from "../shared/namespaces.ts";

const NO_OBJECT = /^(null|false|void|never)$/i;

const options: Handler = (node, out) =>
  out.union(node.children.filter(({ text }) => !NO_OBJECT.test(text)).map((option) => out.visit(option)));

/** Handlers for namespaces, imports and types. Each type gives a value of that type. */
export const NAMES: Handlers = {
  named_type: (node, out) => out.instance(useClass(node.children[0], out)),
  optional_type: options,
  union_type: options,
  intersection_type: options,
  type_list: options,

  namespace_definition(node, out) {
    const name = node.field("name")?.text ?? "";
    out.facts.namespace ??= name;
    // The namespace lasts until the next one, as a local of the file does.
    out.bind("namespace", out.module(name));
    out.visitChildren(node.field("body"));
  },

  // Importing a name that does not exist is no error, so only uses of an import are references.
  namespace_use_declaration(node, out) {
    for (const clause of (node.field("body") ?? node).all("namespace_use_clause")) {
      const path = joinNamespace("\\", node.child("namespace_name")?.text ?? "", clause.children[0]!.text);
      const parts = path.split("\\").filter(Boolean);
      const says = (word: string) => node.has(word) || clause.has(word) || node.children[0]!.has(word);
      const space = says("function") ? SPACE.method : says("const") ? SPACE.value : SPACE.type;
      const name = clause.field("alias")?.text ?? parts.at(-1)!;
      const value = out.member(out.module(parts.slice(0, -1).join("\\")), parts.at(-1)!, space);
      out.bind(importKey(name, space), value);
      // These imports change nothing, so their loss breaks nothing.
      if (parts.join("\\") === joinNamespace("\\", currentNamespace(out), name)) continue;
      if (space !== SPACE.type && parts.join() === name) continue;
      const overload = inNamespace(currentNamespace(out));
      out.define(clause, name, { kind: "import", visibility: "file", space, value, overload, redefinition: "fails" });
    }
  },
};

/** The namespace that the walk is in. */
export function currentNamespace(out: FactsBuilder): string {
  const term = out.termAt(out.local("namespace") ?? UNKNOWN);
  return term.op === "module" ? term.name : "";
}

/** Records a use of a class, and gives the class. An expression in its place gives its value. */
export function useClass(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  if (!node) return UNKNOWN;
  if (/^(self|static)$/i.test(node.text)) return typeOf(out.local("this"), out);
  if (/^parent$/i.test(node.text)) return superOf(out);
  return isName(node) ? useGlobal(node, SPACE.type, out) : out.visit(node);
}

/** Whether a node is the name of a class, a function or a constant. */
export function isName({ type }: SyntaxNode): boolean {
  return type === "name" || type === "qualified_name" || type === "relative_name";
}

/** Records a use of a class, a function or a constant. */
export function useGlobal(node: SyntaxNode, space: number, out: FactsBuilder): TermId {
  const parts = node.text.split("\\");
  const name = parts.pop()!;
  if (parts.length > 0) return out.useMember(out.module(namespaceNamed(parts, out)), node, space, name);
  const bare = out.refer(node, out.nameIn(out.scope, name, space));
  // The first reference needs the import, and this one what it leads to. They stay two, so that versions line up.
  const imported = out.local(importKey(name, space));
  return out.refer(node, imported ?? bare);
}

/** The names whose existence a file tests. */
export function testedNames(source: string): string[] {
  const tests = source.match(/\b((class|interface|enum|function|method|property)_exists|defined|is_callable)\s*\(.*/g);
  return tests?.flatMap((test) => test.match(/\w+(?=['"]|::class)/g) ?? []) ?? [];
}

function importKey(name: string, space: number): string {
  return `use ${space} ${name.toLowerCase()}`;
}

function namespaceNamed([first = "", ...rest]: string[], out: FactsBuilder): string {
  if (first === "") return rest.join("\\");
  const imported = out.termAt(out.local(importKey(first, SPACE.type)) ?? UNKNOWN);
  const outer = imported.op === "member" && out.termAt(imported.of);
  if (outer && outer.op === "module") return joinNamespace("\\", outer.name, imported.name, ...rest);
  return joinNamespace("\\", currentNamespace(out), first === "namespace" ? "" : first, ...rest);
}
