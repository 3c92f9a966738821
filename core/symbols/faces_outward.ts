import { enclosingSymbols, symbolsOf } from "./code_symbols.ts";
import { partsOfTerm, type TermId } from "./facts.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import { memo } from "./memo.ts";

const outward = new WeakMap<SourceFile, Set<CodeSymbol>>();

/** Whether another file can reach a symbol: by name, or through the types and values of those that it can name. */
export function facesOutward(symbol: CodeSymbol): boolean {
  return memo(outward, symbol.file, () => outwardRoots(symbol.file)).has(rootOf(symbol));
}

function rootOf({ file, index }: CodeSymbol): CodeSymbol {
  return enclosingSymbols(file, index).at(-1)!;
}

function outwardRoots(file: SourceFile): Set<CodeSymbol> {
  const symbols = symbolsOf(file);
  const groups = Map.groupBy(symbols, rootOf);
  const byName = Map.groupBy(groups.keys(), ({ definition }) => definition.name);
  const roots = new Set(groups.keys().filter(({ definition }) => definition.visibility !== "file"));
  const seen = new Set<TermId>();
  const follow = (start: TermId[]) => {
    for (const id of start) {
      if (seen.has(id)) continue;
      seen.add(id);
      const term = file.facts.terms[id]!;
      const reached = term.op === "name"
        ? byName.get(term.name)
        : "index" in term
        ? [rootOf(symbols[term.index]!)]
        : [];
      for (const root of reached ?? []) roots.add(root);
      start.push(...partsOfTerm(term));
    }
  };
  follow(file.facts.wildcards.map(({ from }) => from));
  // The set grows while it is walked.
  for (const root of roots) {
    for (const { definition: { value = 0, parameters = [], supertypes = [] } } of groups.get(root)!) {
      follow([value, ...supertypes, ...parameters.map(({ type }) => type)]);
    }
  }
  return roots;
}
