// Questions that several rules ask about a use, and the words they answer in.
import { misfit, type Overload, overloadsOf, parameterAt, placeOfArgument } from "../../symbols/calls.ts";
import { nameOf } from "../../symbols/code_symbols.ts";
import type { SymbolDiff } from "../../symbols/diff_symbols.ts";
import { partsOfTerm, type Term, type TermId, UNKNOWN } from "../../symbols/facts.ts";
import { instanceOf } from "../../symbols/hierarchy.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import type { PlacedReference, SideAnalysis } from "../../symbols/side_analysis.ts";
import { type Resolution, substitute, type Value } from "../../symbols/values.ts";
import type { Scope } from "../scope.ts";
import type { Break, NewUse, Site, Spot } from "./code_rule.ts";

/** How many terms are searched for the change behind a use. Inferred values can refer to each other. */
const TRAIL_LENGTH = 60;

/** A value, and the types of which its place accepts any. */
export interface Flow {
  term: TermId;
  actual: Value;
  expected: Value[];
}

/** The term that a site refers to. */
export function termOf({ file, reference }: Site): Term {
  return file.facts.terms[reference.term]!;
}

/** Whether a site names a member that is also looked for in a module, as an extension method is. */
export function mayBeExtension(site: Site): boolean {
  const { terms } = site.file.facts;
  const term = termOf(site);
  const owner = term.op === "member" ? terms[term.of] : undefined;
  return owner?.op === "union" && owner.items.some((item) => terms[item]!.op === "module");
}

/** What a site's term, or another term of its file, means. */
export function resolve(site: Site, term = site.reference.term): Resolution {
  return site.resolver.resolve(site.file, term);
}

/** The overloads and constructors that a site's call fits by the number and names of its arguments. */
export function fittingOverloads(site: Site): Overload[] {
  const call = termOf(site);
  if (site.reference.use !== "call" || call.op !== "call") return [];
  return overloadsOf(site.resolver, resolve(site, call.of).value).filter(({ parameters }) => !misfit(call, parameters));
}

/** The values that a site assigns, returns or passes. */
export function flowsAt(site: Site): Flow[] {
  const { resolver, file, reference } = site;
  const call = termOf(site);
  if (!file.language.typing) return [];
  if (reference.use === "flow") {
    return [{ term: reference.term, actual: resolve(site).value, expected: [resolve(site, reference.expected).value] }];
  }
  if (reference.use !== "call" || call.op !== "call" || call.spread) return [];
  const callee = resolve(site, call.of).value;
  if (callee.kind === "type" && callee.symbol.definition.kind === "interface" && file.language.typing === "implicit") {
    // Calling an interface converts a value to it.
    return call.arguments.map((term) => ({
      term,
      actual: resolve(site, term).value,
      expected: [instanceOf(callee.symbol)],
    }));
  }
  const overloads = fittingOverloads(site);
  return overloads.length === 0 ? [] : call.arguments.map((term, at) => ({
    term,
    actual: resolve(site, term).value,
    expected: overloads.map(({ parameters, bindings }) => {
      const parameter = parameterAt(parameters, placeOfArgument(call, at));
      // A whole list may be passed for a variadic parameter.
      const isExact = parameter && (parameter.need !== "rest" || !file.language.overloads);
      return substitute(resolver.evaluate(parameter?.file ?? file, isExact ? parameter.type : undefined), bindings);
    }),
  }));
}

/** The terms whose types decide whether a site is right. */
export function typedTerms(site: Site): TermId[] {
  const { reference } = site;
  const term = termOf(site);
  if (reference.use === "name") return term.op === "member" ? [term.of] : [];
  return [
    reference.term,
    ...flowsAt(site).map((flow) => flow.term),
    ...reference.use === "flow" ? [reference.expected] : [],
  ];
}

/** The first change by the other side, among the symbols that the terms are reached through, that `matters`. */
export function changeBehind(
  { own, other }: NewUse,
  terms: TermId[],
  matters: (before: CodeSymbol, after: CodeSymbol) => boolean,
): Required<Pick<SymbolDiff, "before" | "after">> | undefined {
  const { resolver } = own;
  const pending = terms.map((id) => ({ file: own.file, id }));
  for (const { file, id } of pending.values().take(TRAIL_LENGTH)) {
    const term = file.facts.terms[id]!;
    const { targets, value } = resolver.resolve(file, id);
    const constructors = value.kind === "type" ? overloadsOf(resolver, value).map(({ symbol }) => symbol) : [];
    for (const symbol of [...targets, ...constructors]) {
      const { before, after } = other.diffOf(symbol) ?? {};
      if (before && after && matters(before, after)) return { before, after };
      // What declares no type has that of its value.
      const { typeText, value: inferred, kind } = symbol.definition;
      if (inferred && (!typeText || kind === "alias") && !symbol.file.builtIn) {
        pending.push({ file: symbol.file, id: inferred });
      }
    }
    for (const part of "of" in term ? [term.of] : partsOfTerm(term)) pending.push({ file, id: part });
  }
}

/** Whether a symbol's declared type lists a string, or it is a constant list that holds it. */
export function listsConstant({ file: { facts: { terms } }, definition }: CodeSymbol, text: string): boolean {
  const holds = (id: TermId): boolean => {
    const term = terms[id]!;
    if (term.op === "constant") return term.name === text && !term.widens;
    return (term.op === "instance" || term.op === "union") && partsOfTerm(term).some(holds);
  };
  return definition.typeText?.replaceAll("'", '"').includes(`"${text}"`) ?? holds(definition.value ?? UNKNOWN);
}

/** The scope of a symbol. */
export function scopeOf(symbol: CodeSymbol): Scope {
  return { kind: "symbol", key: nameOf(symbol) || symbol.file.path };
}

/** A symbol's name as findings write it. */
export function quoted(symbol: CodeSymbol): string {
  const name = nameOf(symbol).replaceAll("::", symbol.file.language.separator ?? ".");
  return `\`${name || symbol.definition.header}\``;
}

/** Where a side's own version of a symbol is. */
export function spotOf(side: SideAnalysis, { file, definition }: CodeSymbol): Spot {
  return { side, project: side.project, path: file.path, line: definition.line };
}

/** Where a side's own reference is. */
export function useSpot(side: SideAnalysis, { file, reference }: PlacedReference): Spot {
  return { side, project: side.project, path: file.path, line: reference.line };
}

/** Where the other side changed a symbol of the user's side or of the merge. */
export function changeSpot({ own, merged, other }: NewUse, symbol: CodeSymbol): Spot {
  const isSame = (one: CodeSymbol | undefined) => one?.file.path === symbol.file.path && nameOf(one) === nameOf(symbol);
  const diff = other.diffOf(symbol) ?? other.diffs.find(({ after }) => isSame(after));
  if (diff?.after) return spotOf(other, diff.after);
  if (diff?.before) return { ...spotOf(other, diff.before), project: other.baseProject };
  const isOwn = own.resolver.project.file(symbol.file.path) === symbol.file;
  return { ...spotOf(other, symbol), project: (isOwn ? own : merged).resolver.project };
}

/** A break that the side with the new use should mend: `did` is what the other side did, and `uses` what this does. */
export function breakAt(
  { own, user, other }: NewUse,
  details: { scope: Scope; change: Spot; did: string; uses: string; fix: string; proved?: boolean; newName?: string },
): Break {
  const { scope, change, did, uses, fix, proved = true, newName } = details;
  const place = `${own.file.path}:${own.reference.line}`;
  return {
    severity: proved ? "HIGH" : "MEDIUM",
    scope,
    spots: [useSpot(user, own), change],
    explanation: `${other.name} ${did}, and ${user.name} ${uses} at ${place}.`,
    suggestion: `${user.name} should ${fix}.`,
    newName,
  };
}
