import { isRefused } from "../../symbols/assignability.ts";
import { resultShapeOf } from "../../symbols/diff_symbols.ts";
import { isCallable, OPERATOR } from "../../symbols/facts.ts";
import type { CodeSymbol, Language } from "../../symbols/language.ts";
import { describe, familyOf, type Value } from "../../symbols/values.ts";
import type { NewUse, Site, UseCheck } from "./code_rule.ts";
import {
  breakAt,
  changeBehind,
  flowsAt,
  listsConstant,
  mayBeExtension,
  quoted,
  resolve,
  scopeOf,
  spotOf,
  termOf,
  typedTerms,
} from "./sites.ts";

/** One side changes a type, a result count or sync to async, and the other adds a use that cannot take the new one. */
export const incompatibleType: UseCheck = (use) => {
  // What was no member of the old type either is a library's extension, which may serve the new type too.
  if (mayBeExtension(use.own) && resolve(use.own).status !== "found") return undefined;
  const refusal = refusalAt(use.merged);
  if (!refusal || refusalAt(use.own) || !isAboutType(use)) return undefined;
  const change = changeBehind(use, typedTerms(use.own), isRetyped) ?? changedUnion(use);
  if (!change) return undefined;
  const { before, after } = change;
  const becameAsync = after.definition.async && !before.definition.async;
  return breakAt(use, {
    scope: scopeOf(after),
    change: spotOf(use.other, after),
    did: becameAsync ? `makes ${quoted(after)} async` : `changes the type of ${quoted(after)}`,
    uses: refusal,
    fix: becameAsync ? `await ${quoted(after)} there` : `adapt that line to \`${after.definition.header}\``,
  });
};

/** Whether what a symbol takes, holds or returns has another type now. */
function isRetyped(before: CodeSymbol, after: CodeSymbol): boolean {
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

/** What a site does with a value that cannot take it, in words. */
function refusalAt(site: Site): string | undefined {
  const { resolver, file, reference } = site;
  const term = termOf(site);
  switch (reference.use) {
    case "name": {
      const { status, doubts } = resolve(site);
      const isAbsent = term.op === "member" && status === "missing" &&
        doubts.every(({ source }) => source === "interface");
      if (!isAbsent) return undefined;
      return `${term.name === "__await__" ? "awaits" : `takes \`${term.name}\` from`} what is now \`${ownerAt(site)}\``;
    }
    case "unchecked":
      return mayBeAbsent(site) && file.language.checksAbsence?.(file, resolver.project) !== false
        ? "uses its value with no check that there is one"
        : undefined;
    case "unpack":
    case "operand": {
      const { value } = resolve(site);
      const count = reference.use === "unpack" ? reference.count : undefined;
      if (!isUnusable(value, count, file.language)) return undefined;
      if (familyOf(value) === "pending") return mayLackPromise(site) ? undefined : "adds a use that does not await it";
      return `${count ? `unpacks ${count} from` : "computes with"} what is now \`${describe(value)}\``;
    }
    default: {
      const refused = flowsAt(site).find(({ actual, expected }) =>
        expected.every((one) => isRefused(resolver, file.language, actual, one))
      );
      return refused && `gives ${inWords(refused.actual)} where ${inWords(refused.expected[0]!)} belongs`;
    }
  }
}

/** A type with what tells it from others of its name: how it is held, and what it holds. */
function inWords(type: Value): string {
  if (type.kind !== "instance") return `\`${describe(type)}\``;
  const [item] = type.arguments;
  const holds = item && item.kind !== "unknown" && /^(list|wrapper)$/.test(familyOf(type) ?? "")
    ? ` of ${inWords(item)}`
    : "";
  return `${type.pointer ? "a reference to " : ""}\`${describe(type)}\`${holds}`;
}

/** Whether a site's value comes from a function or a field that is declared to give nothing at times. */
function mayBeAbsent(site: Site): boolean {
  let term = termOf(site);
  if (term.op === "member" && term.name === OPERATOR.result) term = site.file.facts.terms[term.of]!;
  // A promise of nothing is still a promise, and a union may have been narrowed to another of its types.
  const isField = term.op === "member" && resolve(site, term.of).value.kind === "instance";
  if (familyOf(resolve(site).value) === "pending" || (term.op !== "call" && !isField)) return false;
  const { targets } = term.op === "call" ? resolve(site, term.of) : resolve(site);
  return targets.length > 0 &&
    targets.every(({ definition }) => definition.nullable && isCallable(definition) === (term.op === "call"));
}

/** A lookup in a cache of promises may give none, so it makes sense to test what it gives. */
function mayLackPromise(site: Site): boolean {
  const call = termOf(site);
  return call.op === "call" &&
    resolve(site, call.of).targets.some(({ file, definition }) =>
      file.builtIn || (definition.nullable && !definition.async)
    );
}

/** Whether a value cannot be computed with or, given a count, taken apart into that many. */
function isUnusable(value: Value, count: number | undefined, { typing }: Language): boolean {
  // Where several results are not a value of their own, every use takes an exact number of them.
  const isCounted = typing === "implicit";
  const wanted = count ?? (isCounted ? 1 : undefined);
  if (value.kind === "tuple") return wanted !== undefined && value.items.length !== wanted;
  const family = familyOf(value);
  if (family === "pending" || family === "nothing" || family === "wrapper") return true;
  return (wanted ?? 1) > 1 && (isCounted ? value.kind !== "unknown" : family === "number");
}

/** If a member's owner has the same type as before, the member is what changed, and that is another rule's. */
function isAboutType({ own, merged }: NewUse): boolean {
  return own.reference.use !== "name" || ownerAt(own) !== ownerAt(merged);
}

function ownerAt(site: Site): string | undefined {
  const term = termOf(site);
  return term.op === "member" ? describe(resolve(site, term.of).value) : undefined;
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
