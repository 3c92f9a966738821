import { misfit, overloadsOf } from "../../symbols/calls.ts";
import { ownerOf } from "../../symbols/code_symbols.ts";
import type { Site, UseRule } from "./code_rule.ts";
import { breakAt, changeSpot, quoted, resolve, scopeOf, termOf } from "./sites.ts";

/** One side changes what a function or constructor takes, and the other adds a call in the old form. */
export const changedSignature: UseRule = {
  id: "FM-S005",
  kind: "changed_signature",
  check(use) {
    if (use.own.reference.use !== "call") return undefined;
    const [before, after] = [attempts(use.own), attempts(use.merged)];
    if (after.length === 0 || after.some(({ failure }) => !failure)) return undefined;
    // A class that declared no constructor took no arguments.
    const hadNoConstructor = before.length === 0 && calleeKind(use.own) === "type";
    const fitted = before.find(({ failure }) => !failure?.proved);
    if (!fitted && !hadNoConstructor) return undefined;

    const { symbol, parameters, failure } = after.find(({ symbol }) => use.other.diffOf(symbol)) ?? after[0]!;
    const proved = after.every(({ failure }) => failure!.proved);
    if (fitted?.failure && !proved) return undefined;
    // A new decorator may supply the arguments, and a supertype out of view the overload that was removed.
    const mayStillFit = fitted?.symbol.definition.wrappers !== symbol.definition.wrappers ||
      (fitted?.symbol.definition.overrides && !use.other.diffOf(fitted.symbol)?.after);
    const named = symbol.definition.kind === "constructor" ? ownerOf(symbol)! : symbol;
    // An argument that is left out seems to be the last one, wherever the new parameter was put.
    const known = fitted?.parameters?.map(({ name }) => name) ?? [];
    const gained = parameters?.filter(({ name, need }) => /required|unproved/.test(need) && !known.includes(name)) ??
      [];
    const isGain = gained.length > 0 && gained.length + known.length === parameters!.length;
    const problem = isGain ? `needs ${gained.map(({ name }) => `\`${name}\``).join(", ")}` : failure!.problem;
    return breakAt(use, {
      scope: scopeOf(symbol),
      change: changeSpot(use, symbol),
      did: `changes ${quoted(named)} so that it ${problem}`,
      uses: "adds a call in the old form",
      fix: `change the call to fit \`${symbol.definition.header}\``,
      proved: proved && !mayStillFit,
    });
  },
};

function calleeKind(site: Site) {
  const call = termOf(site);
  return call.op === "call" && resolve(site, call.of).value.kind;
}

function attempts(site: Site) {
  const call = termOf(site);
  if (call.op !== "call") return [];
  const overloads = overloadsOf(site.resolver, resolve(site, call.of).value);
  return overloads.map(({ symbol, parameters }) => ({
    symbol,
    parameters,
    failure: symbol.file.builtIn ? undefined : misfit(call, parameters),
  }));
}
