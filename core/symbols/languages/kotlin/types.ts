import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { ignored } from "../shared/handlers.ts";
import { bindTypeVariables } from "../shared/type_declarations.ts";
import { BUILT_IN_TYPES } from "./library.ts";

/** The member of a function type that is its lambda's `this`. */
export const RECEIVER = "__receiver";

const inner: Handler = (node, out) => out.visit(node.children.find(isTypeNode));

/** Handlers for types. Each gives a value of that type. */
export const TYPES: Handlers = {
  nullable_type: inner,
  non_nullable_type: inner,
  parenthesized_type: inner,
  type_projection: inner,
  type_constraints: ignored,

  user_type(node, out) {
    const given = node.all("type_arguments").map(({ children }) => children.map((one) => out.visit(one))).at(-1) ?? [];
    const names = node.all("identifier");
    const builtIn = names.length === 1 && BUILT_IN_TYPES.get(names[0]!.text);
    return builtIn ? out.builtIn(builtIn, ...given) : out.instance(useQualified(names, SPACE.type, out), given);
  },

  function_type(node, out) {
    const types = node.children.filter(isTypeNode).map((type) => out.visit(type));
    const parameters = node.child("function_type_parameters")?.children ?? [];
    const given = parameters.map((one) => out.visit(one.type === "parameter" ? typeIn(one) : one));
    return types.length > 1 ? out.builtIn("WithReceiver", types[0]!) : out.signature(given, types[0] ?? UNKNOWN);
  },
};

/** Whether a node is a type. */
export function isTypeNode({ type }: SyntaxNode): boolean {
  return type.endsWith("_type");
}

/** The type that a parameter or a variable declares. */
export function typeIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.children.find(isTypeNode);
}

/** Records the uses in a dotted name. By convention, its package is what comes before the first capital. */
export function useQualified(names: SyntaxNode[], lastSpace: number, out: FactsBuilder): TermId {
  const capital = names.findIndex(({ text }) => /^\p{Lu}/u.test(text));
  const start = capital < 0 ? names.length - 1 : capital;
  const spaceAt = (at: number) => at === names.length - 1 ? lastSpace : SPACE.type;
  // A class does not inherit the nested types of its interfaces, so those never hide an import.
  const isImported = out.local(`import ${names[0]?.text}`) !== undefined && lastSpace === SPACE.type;
  let term = start === 0
    ? isImported
      ? out.refer(names[0]!, out.nameIn(TOP_LEVEL, names[0]!.text, SPACE.type))
      : out.useName(names[0], spaceAt(0))
    : out.module(names.slice(0, start).map(({ text }) => text).join("."));
  for (let at = Math.max(start, 1); at < names.length; at++) term = out.useMember(term, names[at], spaceAt(at));
  return term;
}

/** Declares the type parameters of a class, a function or a property. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const declared = node.child("type_parameters")?.children;
  return bindTypeVariables(declared, (one) => one.child("identifier"), (one) => out.visit(typeIn(one)), out);
}

/** Visits code in which bare names may also be members of `receiver`, as if it were in a subclass without a name. */
export function withReceiver<T>(node: SyntaxNode, receiver: TermId, out: FactsBuilder, visit: () => T): T {
  let result: T;
  out.define(node, undefined, { kind: "class", space: SPACE.none, supertypes: [receiver], header: "" }, () => {
    out.bind("this", receiver);
    result = visit();
  });
  return result!;
}
