import type { CodeSymbol } from "../../symbols/language.ts";
import type { UseCheck } from "./code_rule.ts";
import { hasOtherParameterTypes } from "./incompatible_type.ts";
import { breakAt, quoted, resolve, scopeOf, spotOf } from "./sites.ts";

/** One side changes a declared type, and the other adds a use that may or may not cope. */
export const changedType: UseCheck = (use) => {
  const { own, other } = use;
  if (own.reference.use !== "name") return undefined;
  const diffs = resolve(own).targets.flatMap((target) => other.diffOf(target) ?? []);
  const after = diffs.find(({ before, after }) => before && after && declaresOtherType(before, after))?.after;
  return after && breakAt(use, {
    scope: scopeOf(after),
    change: spotOf(other, after),
    did: `changes the type of ${quoted(after)}`,
    uses: "adds a use of it",
    fix: `check that line against \`${after.definition.header}\``,
    proved: false,
  });
};

function declaresOtherType(before: CodeSymbol, after: CodeSymbol): boolean {
  const [old, now] = [before.definition, after.definition];
  return old.async !== now.async || (!!old.typeText && !!now.typeText && old.typeText !== now.typeText) ||
    hasOtherParameterTypes(before, after);
}
