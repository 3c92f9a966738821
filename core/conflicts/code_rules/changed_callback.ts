import { misfit, overloadsOf } from "../../symbols/calls.ts";
import { requiredMembers } from "../../symbols/contracts.ts";
import { shapeOf } from "../../symbols/diff_symbols.ts";
import { isCallable, type Parameter, UNKNOWN } from "../../symbols/facts.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { familyOf, type Value } from "../../symbols/values.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeBehind, flowsAt, quoted, scopeOf, spotOf, typedTerms } from "./sites.ts";

/** One side changes a function or the type of a callback, and the other passes the one where the other belongs. */
export const changedCallback: UseCheck = (use) => {
  const involved = misfitAt(use.merged);
  if (!involved || misfitAt(use.own)) return undefined;
  const changed = involved.map((symbol) => use.other.diffOf(symbol)?.after).find((after) => after?.definition.header) ??
    changeBehind(use, typedTerms(use.own), (before, after) => shapeOf(before) !== shapeOf(after))?.after;
  return changed && breakAt(use, {
    scope: scopeOf(changed),
    change: spotOf(use.other, changed),
    did: `changes the signature of ${quoted(changed)}`,
    uses: "passes a function that fits only the old one",
    fix: `adapt that line to \`${changed.definition.header}\``,
  });
};

/** The declarations behind a function that cannot be called as its place would call it. */
function misfitAt(site: Site): CodeSymbol[] | undefined {
  for (const { actual, expected } of flowsAt(site)) {
    if (expected.length !== 1 || (actual.kind !== "signature" && actual.kind !== "functions")) continue;
    const wanted = callbackIn(site, expected[0]!);
    if (wanted && !fits(site, actual, wanted)) return [wanted, ...actual.kind === "functions" ? actual.symbols : []];
  }
}

/** The one signature that a type asks of a function, if it takes a fixed number of arguments. */
function callbackIn({ resolver, file: { language } }: Site, type: Value): CodeSymbol | undefined {
  const symbols = type.kind === "instance" && language.overloads
    ? requiredMembers(resolver, type).map(({ symbol }) => symbol).filter(({ definition }) => isCallable(definition))
    // The built-in library leaves out the arguments that callbacks seldom take.
    : overloadsOf(resolver, type).map(({ symbol }) => symbol).filter(({ file }) => !file.builtIn);
  const isFixed = symbols.length === 1 && symbols[0]!.definition.parameters?.every(({ need }) => need !== "rest");
  return isFixed ? symbols[0] : undefined;
}

function fits(site: Site, actual: Value, wanted: CodeSymbol): boolean {
  const { resolver, file: { language: { typing } } } = site;
  const count = wanted.definition.parameters!.length;
  // Where types are structural, a function may ignore arguments.
  const ignoresExtra = typing === "structural";
  if (actual.kind === "signature") {
    const results = [actual.returns, resolver.evaluate(wanted.file, wanted.definition.value)].map(countOf);
    if (typing === "implicit" && results[0] !== results[1]) return false;
    // Several languages list no parameters for a lambda.
    const taken = actual.parameters.length;
    return taken === 0 || taken === count || (ignoresExtra && taken < count);
  }
  const accepts = (parameters: Parameter[] | undefined, given: number) => {
    const length = ignoresExtra ? Math.min(given, parameters?.length ?? 0) : given;
    return !misfit({ op: "call", of: UNKNOWN, arguments: Array(length).fill(UNKNOWN) }, parameters)?.proved;
  };
  // A method that is named through its type may take its receiver first.
  const counts = actual.kind === "functions" && actual.unbound && count > 0 ? [count, count - 1] : [count];
  return overloadsOf(resolver, actual).some(({ symbol, parameters }) =>
    symbol.file.builtIn || counts.some((given) => accepts(parameters, given))
  );
}

function countOf(result: Value): number {
  return result.kind === "tuple" ? result.items.length : familyOf(result) === "nothing" ? 0 : 1;
}
