import { isRefused } from "../../symbols/assignability.ts";
import { resultShapeOf } from "../../symbols/diff_symbols.ts";
import type { TermId } from "../../symbols/facts.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { describe, familyOf } from "../../symbols/values.ts";
import type { NewUse, Site, UseRule } from "./code_rule.ts";
import { breakAt, changeBehind, flowsAt, listsConstant, quoted, resolve, scopeOf, spotOf, termOf } from "./sites.ts";

/** Why a site cannot take a value, and the terms whose types decide that. */
interface Refusal {
  uses: string;
  terms: TermId[];
}

/** One side changes a type, a result count or sync to async, and the other adds a use that cannot take the new one. */
export const incompatibleType: UseRule = {
  id: "FM-S010",
  kind: "incompatible_type",
  check(use) {
    const now = refusalAt(use.merged);
    const refusal = now && !refusalAt(use.own) && refusalAt(use.merged, use.own);
    const change = refusal && (changeBehind(use, refusal.terms, isRetyped) ?? changedUnion(use));
    if (!refusal || !change) return undefined;
    const { before, after } = change;
    const becameAsync = after.definition.async && !before.definition.async;
    return breakAt(use, {
      scope: scopeOf(after),
      change: spotOf(use.other, after),
      did: becameAsync ? `makes ${quoted(after)} async` : `changes the type of ${quoted(after)}`,
      uses: refusal.uses,
      fix: becameAsync ? `await ${quoted(after)} there` : `adapt that line to \`${after.definition.header}\``,
    });
  },
};

/** Whether what a symbol takes, holds or returns has another type now. */
export function isRetyped(before: CodeSymbol, after: CodeSymbol): boolean {
  return resultShapeOf(before) !== resultShapeOf(after) || hasOtherParameterTypes(before, after);
}

/** Whether a parameter that a function kept has another declared type. */
export function hasOtherParameterTypes({ definition: before }: CodeSymbol, { definition: after }: CodeSymbol): boolean {
  const isSameCount = before.parameters?.length === after.parameters?.length;
  return !!before.parameters?.some(({ name, typeText }, at) => {
    const kept = isSameCount ? after.parameters?.[at] : after.parameters?.find((one) => one.name === name);
    return typeText && kept?.typeText && typeText !== kept.typeText;
  });
}

/** Judges `site`, and gives the terms as `termsFrom` numbers them, since ids differ between versions of a file. */
function refusalAt(site: Site, termsFrom: Site = site): Refusal | undefined {
  const { resolver, file, reference } = site;
  const term = termOf(site);
  const terms = [termsFrom.reference.term];
  if (reference.use === "name") {
    if (term.op !== "member") return undefined;
    const { status, doubts } = resolve(site);
    if (status !== "missing" || doubts.length > 0) return undefined;
    const owner = describe(resolve(site, term.of).value);
    const ownTerm = termOf(termsFrom);
    if (ownTerm.op !== "member") return undefined;
    // If the owner is the same as before, the member is what changed.
    if (termsFrom !== site && owner === describe(resolve(termsFrom, ownTerm.of).value)) return undefined;
    return { uses: `takes \`${term.name}\` from what is now \`${owner}\``, terms: [ownTerm.of] };
  }
  if (reference.use === "unchecked") {
    const callees = term.op === "call" ? resolve(site, term.of).targets : [];
    const mayBeAbsent = callees.length > 0 && callees.every(({ definition }) => definition.nullable);
    return mayBeAbsent ? { uses: "uses the result with no check that there is one", terms } : undefined;
  }
  if (reference.use === "unpack" || reference.use === "operand") {
    const { value } = resolve(site);
    const family = familyOf(value);
    const isCounted = file.language.typing === "implicit";
    const count = reference.use === "unpack" ? reference.count : isCounted ? 1 : undefined;
    const refused = value.kind === "tuple"
      ? count !== undefined && value.items.length !== count
      : family === "pending" || family === "nothing" || family === "wrapper" ||
        (count !== undefined && count > 1 && (isCounted ? value.kind !== "unknown" : family === "number"));
    const uses = reference.use === "unpack" ? `unpacks ${count} from` : "computes with";
    return refused ? { uses: `${uses} what is now \`${describe(value)}\``, terms } : undefined;
  }
  const flows = flowsAt(site);
  const at = flows.findIndex(({ actual, expected }) =>
    expected.every((one) => isRefused(resolver, file.language, actual, one))
  );
  if (at < 0) return undefined;
  const { actual, expected } = flows[at]!;
  const own = termsFrom.reference;
  return {
    uses: `gives \`${describe(actual)}\` where \`${describe(expected[0]!)}\` belongs`,
    terms: [...terms, flowsAt(termsFrom)[at]?.term ?? 0, own.use === "flow" ? own.expected : 0],
  };
}

/** A string that a union no longer lists is refused although nothing that the use names has changed. */
function changedUnion({ merged, other }: NewUse) {
  const given = flowsAt(merged).flatMap(({ actual }) => actual.kind === "constant" ? [actual.name] : []);
  for (const { before, after } of other.diffs) {
    if (before && after && given.some((text) => listsConstant(before, text) && !listsConstant(after, text))) {
      return { before, after };
    }
  }
}
