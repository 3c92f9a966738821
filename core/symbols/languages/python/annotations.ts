import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";

/** The last part of a possibly dotted, called or subscripted name. */
export function lastName(node: SyntaxNode | undefined): string {
  return /^@?(?:\w+\.)*(\w+)/.exec(node?.text ?? "")?.[1] ?? "";
}

/** Visits an annotation or a base class, and gives a value of that type. */
export function annotated(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  switch (node?.type) {
    case "type":
    case "parenthesized_expression":
      return annotated(node.children[0], out);
    case "union_type":
    case "binary_operator":
      return unionOf(node.children, out);
    case "member_type":
      return out.instance(out.useMember(annotated(node.children[0], out), node.children[1]));
    case "generic_type":
      return applied(node.children[0]!, node.children[1]?.children ?? [], out);
    case "subscript":
      return applied(node.field("value")!, node.fields("subscript"), out);
    case "string":
      return quoted(node.child("string_content")?.text ?? "", out);
    default: {
      const type = out.visit(node);
      return node?.text === "Self" ? out.local("<Self>") ?? UNKNOWN : out.instance(type);
    }
  }
}

function applied(generic: SyntaxNode, given: readonly SyntaxNode[], out: FactsBuilder): TermId {
  const type = out.visit(generic);
  const name = lastName(generic);
  if (name === "Optional" || name === "Union") return unionOf(given, out);
  if (name === "Callable") {
    const parameters = (given[0]?.child("list") ?? given[0])?.children ?? [];
    return out.signature(parameters.map((parameter) => annotated(parameter, out)), annotated(given[1], out));
  }
  const items = given.map((item) => annotated(item, out));
  if (/^(Annotated|ClassVar|Final|Mapped)$/.test(name)) return items[0] ?? UNKNOWN;
  if (/^[tT]uple$/.test(name)) return given[1]?.text === "..." ? out.builtIn("list", items[0]!) : out.tuple(items);
  const only = out.termAt(items[0] ?? UNKNOWN);
  if (/^[tT]ype$/.test(name)) return only.op === "instance" ? only.of : UNKNOWN;
  return name === "Literal" ? UNKNOWN : out.instance(type, items);
}

function unionOf(options: readonly SyntaxNode[], out: FactsBuilder): TermId {
  return out.union(options.filter(({ text }) => text !== "None").map((option) => annotated(option, out)));
}

/** A forward reference is never evaluated, so it gives a type but cannot break. */
function quoted(text: string, out: FactsBuilder): TermId {
  const [, name, inner] = /^([\w.]+)(?:\[(.*)\])?(?: \| None)?$/.exec(text) ?? [];
  if (!name) return UNKNOWN;
  const items = inner?.split(/,\s*/).map((item) => quoted(item, out)) ?? [];
  const [first = "", ...members] = name.split(".");
  const type = members.reduce((of, member) => out.member(of, member), out.local(first) ?? out.nameIn(out.scope, first));
  return name === "Optional" ? items[0] ?? UNKNOWN : out.instance(type, items);
}
