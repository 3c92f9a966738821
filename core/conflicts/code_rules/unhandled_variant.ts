import { ownerOf } from "../../symbols/code_symbols.ts";
import { casesOf } from "../../symbols/contracts.ts";
import { shapeOf } from "../../symbols/diff_symbols.ts";
import { instanceOf } from "../../symbols/hierarchy.ts";
import { familyOf } from "../../symbols/values.ts";
import type { NewUse, Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeBehind, changeSpot, listsConstant, quoted, resolve, scopeOf } from "./sites.ts";

/** One side adds a variant, and the other adds a match or a table that must list every variant. */
export const unhandledVariant: UseCheck = (use) => {
  const { reference } = use.own;
  const now = casesAt(use.merged);
  const missed = now.filter(({ covered }) => !covered);
  if (missed.length === 0) return undefined;
  const before = casesAt(use.own);
  if (before.length === 0 || before.some(({ covered }) => !covered)) return undefined;
  // A case that it lists has gone, so the new one may be that under another name.
  if (before.some(({ name }) => !now.some((one) => one.name === name))) return undefined;
  const symbol = missed[0]!.symbol ?? changedUnion(use, missed[0]!.name);
  if (!symbol) return undefined;
  const names = missed.map(({ name }) => `\`${name}\``).join(", ");
  return breakAt(use, {
    scope: scopeOf(symbol),
    change: changeSpot(use, symbol),
    did: missed[0]!.symbol
      ? `adds the variant ${missed.map((one) => quoted(one.symbol!)).join(", ")}`
      : `adds ${names} to ${quoted(symbol)}`,
    uses: "adds code that lists every variant but that",
    fix: `handle ${names} there`,
    proved: !(reference.use === "match" && reference.lenient),
  });
};

function casesAt(site: Site) {
  const { reference, resolver } = site;
  if (reference.use !== "match" && reference.use !== "literal") return [];
  let { value } = resolve(site);
  // A variant that is imported by name may be all that shows which enum is matched.
  if (value.kind === "instance" && value.symbol.definition.kind === "variant") {
    value = instanceOf(ownerOf(value.symbol)!);
  }
  const keys = value.kind === "instance" && familyOf(value) === "map" ? value.arguments[0] : undefined;
  const [subject, listed] = reference.use === "match" ? [value, reference.covered] : [keys, reference.fields];
  return subject ? casesOf(resolver, subject).map((one) => ({ ...one, covered: listed.includes(one.name) })) : [];
}

/** A case that is only a string has no definition, so the changed declaration that lists it stands for it. */
function changedUnion(use: NewUse, name: string) {
  const behind = changeBehind(use, [use.own.reference.term], (before, after) => shapeOf(before) !== shapeOf(after));
  return behind?.after ?? use.other.diffs.find(({ after }) => after && listsConstant(after, name))?.after;
}
