import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { typeOf } from "../shared/calls.ts";
import { ignored } from "../shared/handlers.ts";
import { defineObject } from "./declarations.ts";
import { functionValue } from "./functions.ts";
import { isTyped, propertyName } from "./syntax.ts";

/** A longer list of values is taken to hold only what its first is. */
const MIXED_ITEMS = 8;

/** Handlers for arrays, objects and JSX elements. */
export const LITERALS: Handlers = {
  object: visitObject,
  jsx_opening_element: visitElement,
  jsx_self_closing_element: visitElement,
  jsx_closing_element: ignored,

  array(node, out, expected) {
    const items = node.children.map((item) =>
      item.type === "spread_element"
        ? out.part(out.operand(item.children[0]), OPERATOR.element)
        : out.flow(item, out.part(expected, OPERATOR.element))
    );
    return out.builtIn(
      "Array",
      items.length > MIXED_ITEMS && !node.parent!.has("const") ? items[0]! : out.union(items),
    );
  },
};

/** A literal must fit the type expected of it. One with no such type has only the fields that it shows. */
function visitObject(node: SyntaxNode, out: FactsBuilder, expectedType: TermId): TermId {
  if (!expectedType && isReturned(node) && out.isInFunction() && node.children.length > 0) {
    return defineObject(node, out);
  }
  const expected = isTyped(out) ? expectedType : UNKNOWN;
  const fields: string[] = [];
  const values: TermId[] = [];
  for (const item of node.children) {
    // Any field may be absent from what is spread here, so it sets none that is required.
    if (item.type === "spread_element" && isPartial(out.local(item.children[0]!.text), out)) continue;
    const key = item.field("key") ?? item.field("name") ?? item;
    const name = item.type === "spread_element" ? undefined : propertyName(key);
    if (name === undefined && key !== item) out.visit(key);
    const slot = expected &&
      out.first(name ? out.useMember(expected, key, SPACE.value, name) : UNKNOWN, out.part(expected, OPERATOR.index));
    if (item.type === "pair") values.push(out.flow(item.field("value"), slot));
    else if (item.type === "method_definition") values.push(functionValue(item, out, slot));
    else values.push(name ? out.useName(item, SPACE.value) : out.visit(item));
    // A computed key such as `[Status.Paid]` sets the member that it names.
    const computed = key.type === "computed_property_name" ? key.child("member_expression") : undefined;
    fields.push(name ?? computed?.field("property")?.text ?? "");
  }
  if (!fields.includes("")) out.refer(node, expectedType, { use: "literal", fields });
  return out.term({ op: "record", fields, items: values });
}

function isPartial(value: TermId | undefined, out: FactsBuilder): boolean {
  const type = out.termAt(typeOf(value, out));
  return type.op === "name" && type.name === "Partial";
}

/** An object that a function returns is the type of its result, with members that callers use. */
function isReturned({ parent }: SyntaxNode): boolean {
  return parent?.type === "return_statement" || (parent?.type === "parenthesized_expression" && parent.role === "body");
}

function visitElement(node: SyntaxNode, out: FactsBuilder): void {
  const tag = node.field("name");
  const component = tag && (tag.type !== "identifier" || /^[A-Z]/.test(tag.text)) ? out.visit(tag) : UNKNOWN;
  const props = isTyped(out) ? out.expected(component, 0) : UNKNOWN;
  const fields = node.type === "jsx_opening_element" ? ["children"] : [];
  for (const { children: [name, value] } of node.all("jsx_attribute")) {
    const isProp = props && !/^(key|ref)$|[-:]/.test(name!.text);
    out.flow(value, isProp ? out.useMember(props, name, SPACE.value) : UNKNOWN);
    fields.push(name!.text);
  }
  const spreads = node.all("jsx_expression");
  for (const spread of spreads) out.visit(spread);
  if (spreads.length === 0) out.refer(node, props, { use: "literal", fields });
}
