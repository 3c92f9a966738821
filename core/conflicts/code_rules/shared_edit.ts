import { shapeOf } from "../../symbols/diff_symbols.ts";
import { isOwnSymbol } from "../../symbols/symbol_changes.ts";
import type { Break, PairRule } from "./code_rule.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** Both sides edit one symbol, on lines far enough apart for Git to merge them. */
export const sharedEdit: PairRule = {
  id: "FM-S012",
  kind: "shared_edit",
  async check(pair) {
    const { left, right } = pair;
    const breaks = left.diffs.flatMap(({ before, after: one }): Break[] => {
      if (!before || !one || !right.changed.has(before.file.path) || !isOwnSymbol(before)) return [];
      const { before: shared, after: other } = right.diffOf(before) ?? {};
      if (!other || shapeOf(shared!) !== shapeOf(before)) return [];
      // A move alone is no edit, and the same edit on both sides is one edit.
      if (new Set([before, one, other].map(({ definition }) => definition.hash)).size < 3) return [];
      return [{
        severity: "MEDIUM",
        scope: scopeOf(before),
        spots: [spotOf(right, other), spotOf(left, one)],
        explanation: `${left.name} and ${right.name} both edit ${quoted(before)} in ${before.file.path}.`,
        suggestion: `${right.name} should read what ${left.name} changed in ${
          quoted(before)
        }, and test the two together.`,
      }];
    });
    if (breaks.length === 0) return [];
    const { conflicted } = await pair.merged();
    return breaks.filter(({ spots }) => !conflicted.has(spots[0].path));
  },
};
