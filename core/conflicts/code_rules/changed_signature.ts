import { isRefused } from "../../symbols/assignability.ts";
import { type Misfit, misfit, type Overload, overloadsOf, parameterAt, placeOfArgument } from "../../symbols/calls.ts";
import { ownerOf } from "../../symbols/code_symbols.ts";
import { type CallTerm, isType } from "../../symbols/facts.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, quoted, resolve, scopeOf, termOf } from "./sites.ts";

/** One side changes what a function or constructor takes, and the other adds a call in the old form. */
export const changedSignature: UseCheck = (use) => {
  const { own, merged, other } = use;
  const [ownCall, call] = [termOf(own), termOf(merged)];
  if (own.reference.use !== "call" || ownCall.op !== "call" || call.op !== "call") return undefined;
  const callee = resolve(own, ownCall.of).value;
  const before = overloadsOf(own.resolver, callee);
  const fitted = before.find((overload) => !failureOf(own, ownCall, overload)?.proved);
  // A class that declared no constructor took no arguments.
  if (!fitted && (before.length > 0 || callee.kind !== "type")) return undefined;

  const after = overloadsOf(merged.resolver, resolve(merged, call.of).value);
  const failures = after.map((overload) =>
    after.length === 1 && shift(call, fitted, overload) || failureOf(merged, call, overload)
  );
  if (after.length === 0 || failures.includes(undefined)) return undefined;
  const proved = failures.every((failure) => failure!.proved);
  if (!proved && fitted && failureOf(own, ownCall, fitted)) return undefined;

  const changed = after.findIndex(({ symbol }) => other.diffOf(symbol) || other.hasAdded(symbol));
  const at = Math.max(changed, 0);
  const { symbol } = after[at]!;
  const fate = other.diffOf(fitted?.symbol);
  // Without a change to the callee, the call may merely be reached through a value whose type was guessed.
  if (
    changed < 0 && !fate && !fitted?.symbol.definition.fieldsAreParameters && symbol.definition.kind !== "constructor"
  ) return undefined;
  // A new decorator may supply the arguments, and a supertype out of view the overload that was removed.
  const mayStillFit = fitted?.symbol.definition.wrappers !== symbol.definition.wrappers ||
    (fitted?.symbol.definition.overrides && !fate?.after);
  const named = symbol.definition.kind === "constructor" ? ownerOf(symbol)! : symbol;
  // An override is recorded as its class's call of the inherited method.
  const around = own.file.facts.definitions[own.reference.scope];
  const what = around && isType(around) && symbol.definition.kind === "method" ? "override" : "call";
  return breakAt(use, {
    scope: scopeOf(symbol),
    change: changeSpot(use, fate ? fitted!.symbol : symbol),
    did: `changes ${quoted(named)} so that it ${gained(fitted, after[at]!) ?? failures[at]!.problem}`,
    uses: `adds ${what === "call" ? "a call" : "an override"} in the old form`,
    fix: `change the ${what} to fit \`${symbol.definition.header}\``,
    proved: proved && !mayStillFit,
  });
};

function failureOf(site: Site, call: CallTerm, { symbol, parameters }: Overload): Misfit | undefined {
  // The built-in library lists only some overloads.
  if (symbol.file.builtIn) return undefined;
  const { resolver, file } = site;
  const refused = file.language.typing && !call.spread &&
    call.arguments.map((term, at) => ({ term, parameter: parameterAt(parameters, placeOfArgument(call, at)) }))
      .find(({ term, parameter }) =>
        parameter && parameter.need !== "rest" &&
        isRefused(resolver, file.language, resolve(site, term).value, resolver.evaluate(parameter.file, parameter.type))
      );
  return misfit(call, parameters) ??
    (refused ? { problem: `takes only a \`${refused.parameter!.typeText}\` there`, proved: true } : undefined);
}

/** With no compiler to object, an argument silently goes to a required parameter that was put before its own. */
function shift(call: CallTerm, before: Overload | undefined, after: Overload): Misfit | undefined {
  const [old, now] = [before, after].map((overload) => overload?.parameters?.map(({ name }) => name) ?? []);
  const count = call.spread ? 0 : call.arguments.length - (call.labels?.length ?? 0);
  const inserted = after.parameters?.slice(0, count).find(({ name, need, only, typeText, file }, at) =>
    need === "required" && only !== "name" && !(typeText && file.language.typing) && !old!.includes(name) &&
    before?.parameters?.[at]?.need !== "rest" && now!.indexOf(old![at]!) > at
  );
  return inserted && { problem: `needs \`${inserted.name}\``, proved: true };
}

/** An argument that is left out seems to be the last one, wherever the new parameter was put, so that is named. */
function gained(before: Overload | undefined, { parameters = [] }: Overload): string | undefined {
  const known = before?.parameters?.map(({ name }) => name) ?? [];
  const added = parameters.filter(({ name, need }) =>
    (need === "required" || need === "unproved") && !known.includes(name)
  );
  const isPureGain = added.length > 0 && added.length + known.length === parameters.length;
  return isPureGain ? `needs ${added.map(({ name }) => `\`${name}\``).join(", ")}` : undefined;
}
