import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, SPACE, type TermId, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { ignored, literal } from "../shared/handlers.ts";
import { inNamespace, joinNamespace } from "../shared/namespaces.ts";
import { GUARDED_NAMES, HOLDERS } from "./library.ts";

/** A name may be a type's or a value's, and a C header keeps its typedefs among the values. */
export const NAMED = SPACE.type | SPACE.value;

const value: Handler = (node, out) => usePath(node, out);

/** Handlers for namespaces, names and types. Each type gives a value of that type. */
export const NAMES: Handlers = {
  primitive_type: literal("scalar"),
  sized_type_specifier: literal("scalar"),
  type_identifier: visitType,
  template_type: visitType,
  type_descriptor: (node, out) => visitType(node.field("type"), out),
  identifier: value,
  qualified_identifier: value,
  template_function: value,
  // A name that is missing here only rules a template out.
  decltype: ignored,
  requires_clause: ignored,
  requires_expression: ignored,
  concept_definition: ignored,
  dependent_type: ignored,
  attribute_specifier: ignored,
  attribute_declaration: ignored,
  template_instantiation: ignored,

  namespace_definition(node, out) {
    const body = node.field("body");
    const namespace = body ? namespaceAt(body) : "";
    if (namespace.length > (out.facts.namespace ?? "").length) out.facts.namespace = namespace;
    out.visitChildren(body);
  },

  namespace_alias_definition(node, out) {
    defineForwarding(node, node.field("name")!, namespaceNamed(node.children.at(-1)!.text, node, out), out);
  },

  using_declaration(node, out) {
    const path = node.children.at(-1)!;
    if (node.has("namespace")) {
      return void out.facts.wildcards.push({
        from: namespaceNamed(path.text, node, out),
        scope: TOP_LEVEL,
        seenBy: "file",
        line: out.line(node),
      });
    }
    const names = partsOf(path);
    if (node.has("enum")) return out.wildcard(node, usePath(path, out), "both");
    // `using Base::Base` brings the constructors of the base.
    const isConstructors = names.length > 1 && nameOf(names.at(-1)!).text === nameOf(names.at(-2)!).text;
    if (isConstructors) out.define(node, undefined, { kind: "constructor", space: SPACE.none });
    else defineForwarding(node, names.at(-1)!, usePath(path, out), out);
  },
};

/** The namespace that a node is in. One that is inline or has no name adds nothing. */
export function namespaceAt(node: SyntaxNode): string {
  const names = [];
  for (let around = node.parent; around; around = around.parent) {
    if (around.type === "namespace_definition" && !around.has("inline")) {
      names.unshift(around.field("name")?.text ?? "");
    }
  }
  return joinNamespace("::", ...names);
}

/** The namespace that a qualifier means at a node. */
export function namespaceNamed(qualifier: string, at: SyntaxNode, out: FactsBuilder): TermId {
  const isFull = qualifier.startsWith("::");
  return out.module(`${isFull ? "" : namespaceAt(at)}|${qualifier.replace(/^::|\s/g, "")}`);
}

/** What tells a definition from others of its name. */
export function overloadAt(node: SyntaxNode, out: FactsBuilder): Pick<Definition, "overload"> {
  return { overload: inNamespace(out.scope === TOP_LEVEL ? namespaceAt(node) : "") };
}

/** The parts of a qualified name, with their template arguments. */
export function partsOf(path: SyntaxNode): SyntaxNode[] {
  const parts = [];
  let rest = path;
  for (; rest.type === "qualified_identifier" && rest.field("name"); rest = rest.field("name")!) {
    parts.push(...rest.fields("scope"));
  }
  return [...parts, rest];
}

/** A part of a name without its template arguments. */
export function nameOf(part: SyntaxNode): SyntaxNode {
  return part.type === "dependent_name"
    ? nameOf(part.children[0]!)
    : part.type.startsWith("template_")
    ? part.field("name")!
    : part;
}

const argumentsByPart = new WeakMap<SyntaxNode, TermId[]>();

/** The template arguments of a part of a name, which are visited the first time that they are asked for. */
export function templateArguments(part: SyntaxNode, out: FactsBuilder): TermId[] {
  const list = part.field("arguments");
  return list ? memo(argumentsByPart, part, () => list.children.map((argument) => out.visit(argument))) : [];
}

/** Records the uses in the parts of a name that qualify it, and gives the class or namespace. */
export function useQualifier(path: SyntaxNode, parts: SyntaxNode[], out: FactsBuilder): TermId | undefined {
  let written = path.text.startsWith("::") ? "::" : "";
  let outer = written ? namespaceNamed(written, path, out) : undefined;
  for (const part of parts) {
    const name = nameOf(part);
    templateArguments(part, out);
    if (part.type === "decltype" || (!written && out.local(name.text, SPACE.type))) return UNKNOWN;
    const type = outer === undefined ? out.useName(name, SPACE.type) : out.useMember(outer, name, SPACE.type);
    written += /\w$/.test(written) ? `::${name.text}` : name.text;
    outer = out.first(type, namespaceNamed(written, path, out));
  }
  return outer;
}

/** Records the uses in a name, and gives what it means. */
export function usePath(path: SyntaxNode, out: FactsBuilder, space: number = SPACE.any): TermId {
  const parts = partsOf(path);
  const last = parts.pop()!;
  templateArguments(last, out);
  if (parts[0]?.text === "std") return useStandard([...parts, last], out);
  const outer = useQualifier(path, parts, out);
  return outer === undefined ? out.useName(nameOf(last), space) : out.useMember(outer, nameOf(last), space);
}

/** Records the uses in a type, and gives a value of it. */
export function visitType(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  if (!node || !/^(type_identifier|template_type|qualified_identifier)$/.test(node.type)) return out.visit(node);
  const parts = partsOf(node);
  const type = usePath(node, out, NAMED);
  const given = templateArguments(parts.at(-1)!, out);
  // A class that this file only declares is defined in a header that its users include.
  if (parts[0]!.text !== "std") return out.instance(out.first(type, out.local(`class ${node.text}`) ?? UNKNOWN), given);
  const holder = HOLDERS.get(nameOf(parts.at(-1)!).text);
  return holder
    ? out.builtIn(holder, ...given)
    : /^std::(string|size_t|u?int)/.test(node.text)
    ? out.builtIn("scalar")
    : UNKNOWN;
}

function useStandard(parts: SyntaxNode[], out: FactsBuilder): TermId {
  for (const part of parts.slice(0, -1)) templateArguments(part, out);
  const name = `std::${nameOf(parts[1]!).text}`;
  if (GUARDED_NAMES.has(name)) out.useName(parts[1], SPACE.value, name);
  return UNKNOWN;
}

function defineForwarding(node: SyntaxNode, name: SyntaxNode, value: TermId, out: FactsBuilder): void {
  if (out.isInFunction()) {
    out.bind(name.text, value);
    return out.bind(name.text, value, SPACE.type);
  }
  out.define(node, name, { kind: "import", space: NAMED, value, conditional: true, ...overloadAt(node, out) });
}
