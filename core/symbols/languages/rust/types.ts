import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { lastName, visitPath } from "./paths.ts";

/** Types whose values are used as the value inside them. */
export const POINTERS = /^(Box|Rc|Arc|Cow|Pin|Ref|RefMut|MutexGuard)$/;
const MARKERS = /^('\w+|\?Sized|Sized|Send|Sync|Copy|Clone|Debug|Default|Unpin)$/;

const last: Handler = (node, out) => out.visit(node.children.at(-1));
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
  reference_type: last,
  pointer_type: last,
  abstract_type: last,
  dynamic_type: last,
  type_binding: last,
  bounded_type: bounds,
  trait_bounds: bounds,
  lifetime: () => {},
  unit_type: (_, out) => out.builtIn("Nothing"),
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

/** Declares the type parameters of an item, with the bounds of its `where` clause. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const declared = node.field("type_parameters")?.children;
  const predicates = node.child("where_clause")?.children ?? [];
  for (const constant of declared?.filter(({ type }) => type === "const_parameter") ?? []) {
    for (const space of [SPACE.type, SPACE.value]) out.bind(constant.field("name")!.text, UNKNOWN, space);
  }
  const types = declared?.filter(({ type }) => type === "type_parameter");
  // A bound may name any of them.
  for (const parameter of types ?? []) out.bindTypeVariable(parameter.field("name")!.text);
  return types?.map((parameter) => {
    const name = parameter.field("name")!.text;
    const lists = [parameter, ...predicates.filter((one) => one.field("left")?.text === name)];
    const terms: TermId[] = lists.flatMap((one) => one.field("bounds") ? out.visit(one.field("bounds")) : []);
    return out.bindTypeVariable(name, out.union(terms));
  });
}
