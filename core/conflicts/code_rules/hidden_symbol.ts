import type { CodeSymbol } from "../../symbols/language.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, fittingOverloads, quoted, resolve, scopeOf } from "./sites.ts";

/** One side makes a symbol private, and the other adds a use of it from outside. */
export const hiddenSymbol: UseCheck = (use) => {
  const { own, merged, other } = use;
  const [before, after] = [symbolsAt(own), symbolsAt(merged)];
  if (after.length === 0 || !before.some((symbol) => isAccessible(own, symbol))) return undefined;
  if (after.some((symbol) => isAccessible(merged, symbol))) return undefined;
  const symbol = after[0]!;
  return breakAt(use, {
    scope: scopeOf(symbol),
    change: changeSpot(use, symbol),
    did: `narrows who can use ${quoted(symbol)}`,
    uses: "adds a use of it from outside",
    fix: `stop using ${quoted(symbol)} there, or ask ${other.name} to keep it visible`,
  });
};

/** The definitions of a name, or those overloads and constructors that a call fits. */
function symbolsAt(site: Site): CodeSymbol[] {
  return site.reference.use === "name" ? resolve(site).symbols : fittingOverloads(site).map(({ symbol }) => symbol);
}

function isAccessible(site: Site, symbol: CodeSymbol): boolean {
  const { resolver, file, reference } = site;
  return resolve(site).status !== "hidden" && resolver.canAccess(symbol, { file, scope: reference.scope });
}
