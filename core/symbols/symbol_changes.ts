import { enclosingSymbols, nameOf, ownerOf, symbolsOf } from "./code_symbols.ts";
import type { SymbolDiff } from "./diff_symbols.ts";
import { type DefinitionKind, isCallable } from "./facts.ts";
import type { FactsSource } from "./facts_source.ts";
import { isListed } from "./is_listed.ts";
import type { CodeSymbol } from "./language.ts";
import { analyseSide, type CoverageGap } from "./side_analysis.ts";
import type { MergeSide, SourceTree } from "./source_tree.ts";

/** What a side did to a symbol. A type that only gains members is extended; a move to another file is a rename. */
export type ObservedOperation = "add" | "extend" | "modify" | "remove" | "rename";

/** One symbol that a side changed. A removed or renamed one has the name and place that it had in the base. */
export interface SymbolChange {
  /** Such as `Cart::total`. */
  name: string;
  kind: DefinitionKind;
  file: string;
  line: number;
  operation: ObservedOperation;
  /** Where a renamed symbol is now. */
  to?: { name: string; file: string; line: number };
}

/** The symbols that a side changed, with the types whose members changed, and the files that could not be read. */
export async function symbolChanges(
  base: SourceTree,
  side: MergeSide,
  facts: FactsSource,
): Promise<{ changes: SymbolChange[]; gaps: CoverageGap[] }> {
  const { diffs, files, gaps } = await analyseSide(base, side, facts);
  const listed = diffs.filter(({ before, after }) => isOwnSymbol((before ?? after)!));
  // A name that loses one overload, or its declaration but not its definition, is still there.
  const remaining = new Set(
    [...files.values()].flatMap(({ after }) => after ? symbolsOf(after).filter(isOwnSymbol).map(placeKey) : []),
  );
  const changes = listed.map((diff): SymbolChange => {
    const change = changeOf(diff);
    return change.operation === "remove" && remaining.has(placeKey(diff.before!))
      ? { ...change, operation: "modify" }
      : change;
  });
  const accounted = new Set(
    listed.flatMap(({ before, after }) => [before, after].flatMap((one) => one ? placeKey(one) : [])),
  );

  const owners = new Map<string, SymbolChange>();
  for (const { before, after } of listed) {
    let owner = ownerOf((after ?? before)!);
    while (owner && !owner.definition.name) owner = ownerOf(owner);
    if (!owner || accounted.has(placeKey(owner))) continue;
    const operation = before || owners.get(placeKey(owner))?.operation === "modify" ? "modify" : "extend";
    const kind = owner.definition.kind === "extension" ? "struct" : owner.definition.kind;
    owners.set(placeKey(owner), { ...placeOf(owner), kind, operation });
  }
  const all = [...changes, ...owners.values()];
  return { changes: all.sort((a, b) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1), gaps };
}

/** Whether a symbol is listed in outlines and is not local to a function. */
export function isOwnSymbol(symbol: CodeSymbol): boolean {
  const around = enclosingSymbols(symbol.file, symbol.definition.parent);
  return isListed(symbol) && !around.some(({ definition }) => isCallable(definition));
}

function changeOf({ before, after, relocated }: SymbolDiff): SymbolChange {
  const symbol = (relocated ? before : after ?? before)!;
  const change = { ...placeOf(symbol), kind: symbol.definition.kind };
  if (relocated) return { ...change, operation: "rename", to: placeOf(after!) };
  return { ...change, operation: !before ? "add" : !after ? "remove" : "modify" };
}

function placeOf(symbol: CodeSymbol) {
  return { name: nameOf(symbol), file: symbol.file.path, line: symbol.definition.line };
}

function placeKey(symbol: CodeSymbol): string {
  return `${symbol.file.path}\0${nameOf(symbol)}`;
}
