import { qualifiedName } from "./facts.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import { memo } from "./memo.ts";

interface FileIndex {
  symbols: CodeSymbol[];
  byName: Map<string, CodeSymbol[]>;
  byLowerCase?: Map<string, CodeSymbol[]>;
  byParent: Map<number, CodeSymbol[]>;
}

const indexes = new WeakMap<SourceFile, FileIndex>();
const wordSets = new WeakMap<string[], Set<string>>();

function indexOf(file: SourceFile): FileIndex {
  return memo(indexes, file, () => {
    const symbols = file.facts.definitions.map((definition, index) => ({ file, index, definition }));
    return {
      symbols,
      byName: Map.groupBy(symbols, ({ definition }) => definition.name),
      byParent: Map.groupBy(symbols, ({ definition }) => definition.parent),
    };
  });
}

/** A file's symbols in source order. Each is always the same object. */
export function symbolsOf(file: SourceFile): CodeSymbol[] {
  return indexOf(file).symbols;
}

/** A file's symbols of one name, at any depth. */
export function symbolsNamed(file: SourceFile, name: string): CodeSymbol[] {
  return indexOf(file).byName.get(name) ?? [];
}

/** The symbols of one name directly inside the definition `parent`. */
export function childrenNamed(file: SourceFile, parent: number, name: string, space: number): CodeSymbol[] {
  const isThere = ({ definition }: CodeSymbol) => definition.parent === parent && definition.space & space;
  const exact = symbolsNamed(file, name).filter(isThere);
  const { ignoresCase } = file.language;
  if (exact.length > 0 || !ignoresCase) return exact;
  const index = indexOf(file);
  index.byLowerCase ??= Map.groupBy(index.symbols, ({ definition }) => definition.name.toLowerCase());
  return index.byLowerCase.get(name.toLowerCase())?.filter((one) => isThere(one) && ignoresCase(one.definition)) ?? [];
}

/** The symbols directly inside another. */
export function membersOf({ file, index }: CodeSymbol): CodeSymbol[] {
  return indexOf(file).byParent.get(index) ?? [];
}

/** The symbol directly around another. */
export function ownerOf({ file, definition }: CodeSymbol): CodeSymbol | undefined {
  return symbolsOf(file)[definition.parent];
}

/** The definition `scope` and those around it, innermost first. */
export function enclosingSymbols(file: SourceFile, scope: number): CodeSymbol[] {
  const chain = [];
  for (let symbol: CodeSymbol | undefined = symbolsOf(file)[scope]; symbol; symbol = ownerOf(symbol)) {
    chain.push(symbol);
  }
  return chain;
}

/** A symbol's qualified name, such as `Cart::total`. */
export function nameOf({ file, index }: CodeSymbol): string {
  return qualifiedName(file.facts, index);
}

/** Whether a file may define a name in a way that its facts do not show. One that `usesIt` mentions it anyway. */
export function mayHide({ facts }: SourceFile, name: string, usesIt = false): boolean {
  const words = !usesIt && facts.allWords || facts.opaqueWords;
  return !!facts.unreadable || memo(wordSets, words, () => new Set(words)).has(name);
}
