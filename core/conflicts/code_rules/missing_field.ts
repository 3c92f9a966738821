import { membersOf } from "../../symbols/code_symbols.ts";
import { requiredMembers } from "../../symbols/contracts.ts";
import { instanceOf } from "../../symbols/hierarchy.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import type { Value } from "../../symbols/values.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, flowsAt, quoted, resolve, scopeOf } from "./sites.ts";

/** One side adds a field that every value must set, and the other adds a literal without it. */
export const missingField: UseCheck = (use) => {
  const absent = absentAt(use.merged);
  if (absent.length === 0 || absentAt(use.own).length > 0) return undefined;
  const names = absent.map(quoted).join(", ");
  return breakAt(use, {
    scope: scopeOf(absent[0]!),
    change: changeSpot(use, absent[0]!),
    did: `makes ${names} required`,
    uses: "adds a literal without it",
    fix: `set ${names} there`,
  });
};

function absentAt(site: Site): CodeSymbol[] {
  const { reference } = site;
  if (reference.use === "literal") {
    const { value } = resolve(site);
    // Which type of a union is meant shows only in the literal's values, and so where it flows.
    return value.kind === "union" ? [] : absentFrom(site, value, reference.fields, reference.positional);
  }
  return flowsAt(site).flatMap(({ actual, expected }) =>
    actual.kind === "record" && !actual.fields.includes("")
      ? absentFrom(site, { kind: "union", items: optionsFor(site, actual, expected) }, actual.fields)
      : []
  );
}

/** The types that a literal may be meant as: those in which none of its strings, such as `kind`, must be another. */
function optionsFor({ resolver }: Site, literal: Value & { kind: "record" }, expected: Value[]): Value[] {
  const rulesOut = ({ file, definition }: CodeSymbol) => {
    const given = literal.items[literal.fields.indexOf(definition.name)];
    const tag = given?.kind === "constant" && resolver.evaluate(file, definition.value);
    return tag && tag.kind === "constant" && !tag.widens && tag.name !== given.name;
  };
  return expected.flatMap((type) => type.kind === "union" ? type.items : [type])
    .filter((type) => type.kind !== "instance" || !membersOf(type.symbol).some(rulesOut));
}

function absentFrom(site: Site, type: Value, fields: string[], positional?: number): CodeSymbol[] {
  if (type.kind === "union") {
    // Of several types that the literal might be, the one that it is closest to is the one meant.
    const attempts = type.items.map((option) => absentFrom(site, option, fields));
    return attempts.toSorted((a, b) => a.length - b.length)[0] ?? [];
  }
  if (type.kind !== "instance" && type.kind !== "type") return [];
  // A bare name in a pattern may be a constant, which has whatever fields its type has.
  if (positional === 0 && type.kind === "instance") return [];
  if (positional !== undefined) {
    const all = membersOf(type.symbol).filter(({ definition }) => definition.kind === "field");
    return all.slice(positional);
  }
  const required = site.file.language.typing === "structural"
    ? requiredMembers(site.resolver, instanceOf(type.symbol)).map(({ symbol }) => symbol)
    : membersOf(type.symbol).filter(({ definition }) => definition.required && definition.kind === "field");
  return required.filter(({ file, definition: { name, conditional } }) =>
    !fields.includes(name) && !conditional && !file.builtIn && !file.language.library.universalMembers.has(name)
  );
}
