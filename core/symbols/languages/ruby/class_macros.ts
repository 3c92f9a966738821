// The calls in a class body that define members or change who may use them.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, SPACE, UNKNOWN, type Visibility } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { defineMember, defineType, isOnClass } from "./definitions.ts";

type Macro = (call: SyntaxNode, given: readonly SyntaxNode[], out: FactsBuilder) => void;

const VALUE: Parameter = { name: "value", type: UNKNOWN, need: "required" };

const mixIn: Macro = (_, given, out) => {
  // A module that extends itself has its own methods already.
  const modules = given.filter(({ type }) => type !== "self").map((module) => out.instance(out.visit(module)));
  out.current!.supertypes!.unshift(...modules);
};

const named: Macro = (call, [name], out) => {
  for (const text of namesIn(name ? [name] : [])) defineMember(call, text, { kind: "method" }, out);
};

const attributes = (reads: boolean, writes: boolean): Macro => (call, given, out) => {
  for (const name of namesIn(given)) defineAttribute(call, name, reads, writes, out);
};

const restrict = (visibility: Visibility, space?: number): Macro => (call, given, out) => {
  const { definitions } = out.facts;
  const count = definitions.length;
  for (const argument of given) out.visit(argument);
  for (const defined of definitions.slice(count)) if (defined.parent === out.scope) defined.visibility = visibility;
  const wanted = space ?? (isOnClass(call) ? SPACE.value : SPACE.method);
  for (const name of namesIn(given)) {
    // Of a constant, this finds the name that other files see.
    const named = definitions.findLast((one) =>
      one.name === name && one.space & wanted && (one.parent === out.scope || one.kind === "export")
    );
    // Naming an inherited method gives the class one of its own, with that visibility.
    if (named) named.visibility = visibility;
    else defineMember(call, name, { kind: "method", space: wanted, visibility }, out);
    if (named?.kind === "export") definitions[out.definitionBehind(named.value!)!]!.visibility = visibility;
  }
};

/** The macros by name. */
export const CLASS_MACROS: Record<string, Macro> = {
  include: mixIn,
  prepend: mixIn,
  extend: mixIn,
  alias_method: named,
  define_method: named,
  attr: attributes(true, false),
  attr_reader: attributes(true, false),
  attr_writer: attributes(false, true),
  attr_accessor: attributes(true, true),
  private: restrict("private"),
  protected: restrict("protected"),
  public: restrict("public"),
  private_class_method: restrict("private", SPACE.value),
  private_constant: restrict("private", SPACE.type),
};

/** Records `Name = Struct.new(...)` or `Name = Data.define(...)`. */
export function defineRecord(assignment: SyntaxNode, call: SyntaxNode, out: FactsBuilder): void {
  const isData = call.field("receiver")?.text === "Data";
  const given = call.field("arguments")?.children ?? [];
  defineType(assignment, assignment.field("left")!, call.field("block")?.field("body"), out, (definition) => {
    const fields = given.filter(({ type }) => type === "simple_symbol");
    for (const field of fields) defineAttribute(field, field.text.slice(1), true, !isData, out);
    definition.open ||= given.some(({ type }) => type !== "simple_symbol" && type !== "pair") || undefined;
    if (definition.open) return;
    const need = isData ? "required" : "optional";
    definition.parameters = namesIn(fields).map((name) => ({ name, type: UNKNOWN, need }));
  });
}

/** Notes that a call which is not understood may define methods from its arguments, as `delegate` or `has_many` do. */
export function markMacroArguments(call: SyntaxNode, out: FactsBuilder): void {
  for (const word of call.field("arguments")?.text.match(/\w+[?!]?/g) ?? []) {
    out.facts.opaqueWords.push(word, `${word}=`, `${word}?`, `@${word}`);
  }
}

function namesIn(given: readonly SyntaxNode[]): string[] {
  return given.flatMap(({ text, type }) => type === "identifier" ? [] : /^[:'"]([\w?!=]+)['"]?$/.exec(text)?.[1] ?? []);
}

function defineAttribute(node: SyntaxNode, name: string, reads: boolean, writes: boolean, out: FactsBuilder): void {
  const value = out.member(out.local("this")!, `@${name}`, SPACE.value);
  if (reads) defineMember(node, name, { kind: "method", parameters: [], value, header: `attr_reader :${name}` }, out);
  if (writes) {
    defineMember(node, `${name}=`, { kind: "method", parameters: [VALUE], header: `attr_writer :${name}` }, out);
  }
  if (writes) out.facts.opaqueWords.push(`@${name}`);
}
