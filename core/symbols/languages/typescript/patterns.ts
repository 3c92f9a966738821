import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { markUsed } from "./narrowing.ts";
import { isTyped, propertyName } from "./syntax.ts";

/** Takes a value apart by a pattern, and hands each name with its part to `declare`. By default they become locals. */
export function destructure(
  pattern: SyntaxNode | undefined,
  value: TermId,
  out: FactsBuilder,
  declare = (name: SyntaxNode, part: TermId) => out.bind(name.text, part),
): void {
  const each = (inner: SyntaxNode | undefined, part: TermId) => destructure(inner, part, out, declare);
  const property = (key: SyntaxNode, hasDefault: boolean) => {
    const name = propertyName(key);
    if (name === undefined) return out.visit(key);
    // JavaScript lets a property with a default be absent.
    if (hasDefault && !isTyped(out)) return out.member(value, name);
    const member = out.useMember(value, key, SPACE.any, name);
    if (hasDefault) markUsed(member, out);
    return member;
  };
  switch (pattern?.type) {
    case "identifier":
      return declare(pattern, value);
    case "assignment_pattern":
      out.visit(pattern.field("right"));
      return each(pattern.field("left"), value);
    case "rest_pattern":
      return each(pattern.children[0], UNKNOWN);
    case "array_pattern":
      // A hole has no node, so an item's position is the number of commas before it.
      return void pattern.children.reduce((position, item) => {
        const gap = out.tree.source.slice(item.previous?.end ?? pattern.start, item.start);
        const at = position + gap.split(",").length - 1;
        each(item, out.part(value, at));
        return at;
      }, 0);
    case "object_pattern":
      for (const item of pattern.children) {
        if (item.type === "shorthand_property_identifier_pattern") declare(item, property(item, false));
        else if (item.type === "object_assignment_pattern") {
          out.visit(item.field("right"));
          declare(item.field("left")!, property(item.field("left")!, true));
        } else if (item.type === "pair_pattern") {
          const inner = item.field("value");
          each(inner, property(item.field("key")!, inner?.type === "assignment_pattern"));
        } else each(item, UNKNOWN);
      }
  }
}

/** The names that a pattern declares. */
export function namesIn(pattern: SyntaxNode | undefined): SyntaxNode[] {
  if (pattern?.type === "identifier" || pattern?.type === "shorthand_property_identifier_pattern") {
    return [pattern];
  }
  return pattern?.children.filter(({ role }) => role !== "right" && role !== "key").flatMap(namesIn) ?? [];
}
