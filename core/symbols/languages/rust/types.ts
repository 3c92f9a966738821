import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { heldAs } from "../shared/calls.ts";
import { ignored, lastChild, literal } from "../shared/handlers.ts";
import { bindTypeVariables } from "../shared/type_declarations.ts";
import { lastName, visitPath } from "./paths.ts";

/** Types whose values are used as the value inside them. */
export const POINTERS = /^(Box|Rc|Arc|Cow|Pin|Ref|RefMut|MutexGuard)$/;
const MARKERS = /^('\w+|\?Sized|Sized|Send|Sync|Copy|Clone|Debug|Default|Unpin)$/;

const named: Handler = (node, out) => node.text === "_" ? UNKNOWN : out.instance(visitPath(node, SPACE.type, out));
const bounds: Handler = (node, out) => {
  const all = node.children.map((bound) => out.visit(bound));
  return out.union(all.filter((_, at) => !MARKERS.test(node.children[at]!.text)));
};

/** Handlers for types. Each gives a value of the type. */
export const TYPES: Handlers = {
  type_identifier: named,
  scoped_type_identifier: named,
  primitive_type: ({ text }, out) => out.builtIn(text === "str" ? "String" : text),
  reference_type: (node, out) => heldAs(true, out.visit(node.children.at(-1)), out),
  pointer_type: lastChild,
  abstract_type: lastChild,
  dynamic_type: lastChild,
  type_binding: lastChild,
  bounded_type: bounds,
  trait_bounds: bounds,
  lifetime: ignored,
  unit_type: literal("Nothing"),
  tuple_type: (node, out) => out.tuple(node.children.map((item) => out.visit(item))),

  array_type(node, out) {
    out.visit(node.field("length"));
    return out.builtIn("Vec", out.visit(node.field("element")));
  },

  generic_type(node, out) {
    const type = visitPath(node.field("type"), SPACE.type, out);
    const given = node.field("type_arguments")?.children.filter(({ type }) => type !== "lifetime").map((one) =>
      out.visit(one)
    );
    return POINTERS.test(lastName(node)) && given?.length === 1 ? given[0] : out.instance(type, given);
  },

  function_type(node, out) {
    const parameters = node.field("parameters")?.children.map((one) => out.visit(one.field("type") ?? one)) ?? [];
    return out.signature(parameters, out.visit(node.field("return_type")));
  },
};

/** Visits the type of a parameter or a result, which is no reference unless it says so. */
export function declaredType(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  const type = out.visit(node);
  const isOwned = /^((scoped_)?type_identifier|(primitive|generic)_type)$/.test(node?.type ?? "");
  return isOwned && !POINTERS.test(lastName(node)) ? heldAs(false, type, out) : type;
}

/** Declares the type parameters of an item, with the bounds of its `where` clause. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const declared = node.field("type_parameters")?.children;
  const predicates = node.child("where_clause")?.children ?? [];
  for (const constant of declared?.filter(({ type }) => type === "const_parameter") ?? []) {
    for (const space of [SPACE.type, SPACE.value]) out.bind(constant.field("name")!.text, UNKNOWN, space);
  }
  const types = declared?.filter(({ type }) => type === "type_parameter");
  const visitBound = (parameter: SyntaxNode) => {
    const lists = [parameter, ...predicates.filter((one) => one.field("left")?.text === parameter.field("name")!.text)];
    return out.union(lists.flatMap((one) => one.fields("bounds")).map((list) => out.visit(list)));
  };
  return bindTypeVariables(types, (one) => one.field("name"), visitBound, out);
}
