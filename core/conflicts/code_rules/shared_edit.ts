import { shapeOf } from "../../symbols/diff_symbols.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { isOwnSymbol } from "../../symbols/symbol_changes.ts";
import type { Break, Pair, PairCheck } from "./code_rule.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** Both sides edit one symbol, on lines far enough apart for Git to merge them. */
export const sharedEdit: PairCheck = async (pair) => {
  const { left, right } = pair;
  const edited = editedByBoth(pair);
  if (edited.length === 0) return [];
  const { conflicted } = await pair.merged();
  return edited.filter(({ other }) => !conflicted.has(other.file.path)).map(({ before, one, other }): Break => {
    const name = quoted(before);
    return {
      severity: "MEDIUM",
      scope: scopeOf(before),
      spots: [spotOf(right, other), spotOf(left, one)],
      explanation: `${left.name} and ${right.name} both edit ${name} in ${before.file.path}.`,
      suggestion: `${right.name} should read what ${left.name} changed in ${name}, and test the two together.`,
    };
  });
};

/** The symbols that both sides edit, as the base, the left side and the right side have them. */
export function editedByBoth({ left, right }: Pair): Record<"before" | "one" | "other", CodeSymbol>[] {
  return left.diffs.flatMap(({ before, after: one }) => {
    if (!before || !one || !right.changed.has(before.file.path) || !isOwnSymbol(before)) return [];
    const { before: shared, after: other } = right.diffOf(before) ?? {};
    if (!other || shapeOf(shared!) !== shapeOf(before)) return [];
    // A move alone is no edit, and the same edit on both sides is one edit.
    const isThreeVersions = new Set([before, one, other].map(({ definition }) => definition.hash)).size === 3;
    return isThreeVersions ? [{ before, one, other }] : [];
  });
}
