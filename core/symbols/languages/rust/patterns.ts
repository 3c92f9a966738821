import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { heldAs } from "../shared/calls.ts";
import { lastName, visitPath } from "./paths.ts";

/** What the arms of a match test at each place in the value, such as "/Some/0". */
export class Coverage {
  private readonly tested = new Map<string, { subject: TermId; covered: string[] }>();
  private readonly open: string[] = [];

  /** Notes that an arm asks for a variant at a place. */
  variant(place: string, subject: TermId, name: string): void {
    if (!this.tested.has(place)) this.tested.set(place, { subject, covered: [] });
    this.tested.get(place)!.covered.push(name);
  }

  /** Notes that an arm accepts anything at a place. */
  anything(place: string): void {
    this.open.push(`${place}/`);
  }

  /** Records each place where no arm would accept a new variant. */
  record(match: SyntaxNode, out: FactsBuilder): void {
    for (const [place, { subject, covered }] of this.tested) {
      if (!this.open.some((open) => `${place}/`.startsWith(open))) out.refer(match, subject, { use: "match", covered });
    }
  }
}

/** Records the uses in a pattern and declares its variables. An undefined pattern is `_`. */
export function bindPattern(
  pattern: SyntaxNode | undefined,
  value: TermId,
  out: FactsBuilder,
  coverage?: Coverage,
  place = "",
): void {
  const same = (inner: SyntaxNode | undefined) => bindPattern(inner, value, out, coverage, place);
  const constructor = (path: SyntaxNode | undefined, space: number) => {
    const type = visitPath(path, space, out);
    const term = out.termAt(type);
    coverage?.variant(
      place,
      term.op === "member" ? out.instance(term.of) : out.first(value, out.instance(type)),
      lastName(path),
    );
    return type;
  };
  const unit = (path: SyntaxNode) =>
    void out.refer(path, constructor(path, SPACE.value), { use: "literal", fields: [], positional: 0 });
  switch (pattern?.type) {
    case "identifier":
      if (/^[A-Z]/.test(pattern.text)) return unit(pattern);
      out.bind(pattern.text, value);
      out.bind(`fixed ${pattern.text}`, fixedValue(pattern.parent!, value, out));
      return coverage?.anything(place);
    case "scoped_identifier":
      return unit(pattern);
    case "captured_pattern":
      out.bind(pattern.children[0]!.text, value);
      return same(pattern.children[1]);
    case "or_pattern":
      if (pattern.has("_")) same(undefined);
      return pattern.children.forEach(same);
    case "mut_pattern":
    case "ref_pattern":
    case "reference_pattern": {
      const held = pattern.type === "mut_pattern" ? value : heldAs(pattern.type === "ref_pattern", value, out);
      return bindPattern(pattern.children.find(({ type }) => type !== "mutable_specifier"), held, out, coverage, place);
    }
    case "tuple_pattern":
      return bindItems(
        pattern,
        (at) => out.part(value, at),
        (count) => out.refer(pattern, value, { use: "unpack", count }),
        out,
        coverage,
        place,
      );
    case "tuple_struct_pattern": {
      const name = lastName(pattern.field("type"));
      const type = constructor(pattern.field("type"), SPACE.value);
      if (pattern.field("type")!.field("path")) out.useMember(out.instance(type), pattern, SPACE.value, "0");
      const unwraps = /^(Some|Ok)$/.test(pattern.field("type")!.text);
      const item = (at: number) => unwraps ? out.part(value, OPERATOR.result) : out.part(type, at);
      const whole = (positional: number) => out.refer(pattern, type, { use: "literal", fields: [], positional });
      return bindItems(pattern, item, whole, out, coverage, `${place}/${name}`);
    }
    case "struct_pattern":
      return bindFields(
        pattern,
        constructor(pattern.field("type"), SPACE.type),
        out,
        coverage,
        `${place}/${lastName(pattern.field("type"))}`,
      );
    default:
      for (const inner of pattern?.type === "slice_pattern" ? pattern.children : []) bindPattern(inner, UNKNOWN, out);
      coverage?.anything(place);
  }
}

/** What a variable holds, if nothing can be changed through it unless that turns out to be a reference. */
function fixedValue(declaration: SyntaxNode, value: TermId, out: FactsBuilder): TermId {
  if (!/^(let_declaration|parameter)$/.test(declaration.type) || declaration.child("mutable_specifier")) return UNKNOWN;
  const type = declaration.field("type");
  return type?.type === "reference_type" && !type.child("mutable_specifier") ? heldAs(false, value, out) : value;
}

function bindItems(
  pattern: SyntaxNode,
  itemAt: (at: number) => TermId,
  takesAll: (count: number) => void,
  out: FactsBuilder,
  coverage: Coverage | undefined,
  place: string,
): void {
  const named = pattern.children.filter(({ role }) => role !== "type");
  if (named.some(({ type }) => type === "remaining_field_pattern")) {
    for (const item of named) bindPattern(item, UNKNOWN, out);
    return coverage?.anything(place);
  }
  // `_` is a token and not a node, so it shows only between the commas.
  const items: (SyntaxNode | undefined)[] = [];
  const rest = [...named];
  pattern.tokens.forEach((token, at) => {
    if (token === "_") items.push(undefined);
    else if (at > 0 && pattern.tokens[at - 1] !== "_" && rest.length > 0) items.push(rest.shift());
  });
  if (items.length > 1 || pattern.field("type")) takesAll(items.length);
  items.forEach((item, at) => bindPattern(item, itemAt(at), out, coverage, `${place}/${at}`));
}

function bindFields(
  pattern: SyntaxNode,
  type: TermId,
  out: FactsBuilder,
  coverage: Coverage | undefined,
  place: string,
): void {
  const fields = pattern.all("field_pattern").map((field) => {
    const name = field.field("name")!;
    const value = out.useMember(out.instance(type), name, SPACE.value);
    if (name.type === "shorthand_field_identifier") {
      out.bind(name.text, value);
      coverage?.anything(`${place}/${name.text}`);
    } else bindPattern(field.field("pattern"), value, out, coverage, `${place}/${name.text}`);
    return name.text;
  });
  if (pattern.child("remaining_field_pattern")) coverage?.anything(place);
  else out.refer(pattern, type, { use: "literal", fields });
}
