import { languageOf } from "../languages/index.ts";
import { memo } from "../memo.ts";
import { isTestPath } from "../paths.ts";
import { type IndexedSymbol, outlineLine, shortName, symbolsIn } from "./file_summary.ts";
import type { SymbolIndex } from "./symbol_index.ts";

/** An outline of the most used definitions. */
export interface RepositoryMap {
  /** Each file's path, followed by its definitions. */
  lines: string[];
  /** An estimate, never above the budget. */
  tokens: number;
  symbols_shown: number;
  symbols_total: number;
}

interface Ranked {
  symbol: IndexedSymbol;
  owner: Ranked | undefined;
  score: number;
}

/** Tokenizers manage 3.5 to 4 characters on code, so this keeps within the budget. */
const CHARACTERS_PER_TOKEN = 3.3;
/** How much less a test's use of a name, or a definition that is hidden or in a test, counts. */
const TEST_USE = 0.25, HIDDEN = 0.1, IN_TEST = 0.02;

/** The definitions that the rest of the project leans on most, by file, within `budget` tokens. */
export function mapRepository(index: SymbolIndex, budget: number, isShown: (path: string) => boolean): RepositoryMap {
  const ranked = rankSymbols(index, isShown);
  const chosen = new Set<Ranked>();
  const files = new Map<string, IndexedSymbol[]>();
  let room = budget * CHARACTERS_PER_TOKEN;
  for (const entry of ranked) {
    const lines: Ranked[] = [];
    for (let at: Ranked | undefined = entry; at && !chosen.has(at); at = at.owner) lines.push(at);
    const heading = files.has(entry.symbol.file) ? 0 : entry.symbol.file.length + 1;
    const cost = lines.reduce((sum, { symbol }) => sum + outlineLine(symbol).length + 1, heading);
    // Skipping ahead would fill the end with whatever is shortest, so that is done only until something is shown.
    if (cost > room && chosen.size) break;
    if (cost > room) continue;
    room -= cost;
    for (const line of lines) {
      chosen.add(line);
      memo(files, line.symbol.file, () => []).push(line.symbol);
    }
  }
  const inOrder = (a: IndexedSymbol, b: IndexedSymbol) => a.line - b.line || a.name.length - b.name.length;
  const lines = [...files].flatMap(([file, symbols]) => [file, ...symbols.sort(inOrder).map(outlineLine)]);
  const tokens = Math.ceil(lines.join("\n").length / CHARACTERS_PER_TOKEN);
  return { lines, tokens, symbols_shown: chosen.size, symbols_total: ranked.length };
}

/**
 * Ranks by how many other files mention a name, shared among the definitions of that name. A member counts only where
 * its type is mentioned too, or every `get` and `length` would lead. It goes by names alone, so nothing is resolved.
 */
function rankSymbols(index: SymbolIndex, isShown: (path: string) => boolean): Ranked[] {
  const users = new Map<string, Set<string>>();
  const definers = new Map<string, number>();
  const shown: IndexedSymbol[][] = [];
  const keyOf = (path: string, name: string) => `${languageOf(path)!.language.name} ${name}`;
  for (const { path, summary } of index.files()) {
    for (const name of summary.uses) memo(users, keyOf(path, name), () => new Set()).add(path);
    for (const name of new Set(summary.definitions.map(([name]) => keyOf(path, shortName(name))))) {
      definers.set(name, (definers.get(name) ?? 0) + 1);
    }
    if (isShown(path)) shown.push(symbolsIn(path, summary));
  }

  const weights = new Map<string, number>();
  const weightOf = (file: string, name: string) => {
    const [own, owner] = name.split("::").reverse().map((part) => keyOf(file, part));
    return memo(weights, `${own} ${owner}`, () => {
      const mentioning = users.get(own!) ?? new Set<string>();
      const counted = [...owner ? mentioning.intersection(users.get(owner) ?? new Set()) : mentioning];
      const sharers = definers.get(owner ?? own!) ?? 1;
      return counted.reduce((sum, path) => sum + (isTestPath(path) ? TEST_USE : 1), 0.1) / sharers;
    });
  };

  return shown.flatMap((symbols) => {
    const byName = new Map<string, Ranked>();
    for (const symbol of symbols) {
      const { file, name, visibility, kind } = symbol;
      // One line stands for all overloads.
      if (byName.has(name)) continue;
      const owner = byName.get(name.slice(0, Math.max(0, name.lastIndexOf("::"))));
      const isHidden = visibility === "private" || visibility === "file";
      const weight = weightOf(file, name) * (isHidden ? HIDDEN : 1) * (isTestPath(file) ? IN_TEST : 1);
      const score = owner ? Math.min(weight * (kind === "field" ? 0.5 : 1), owner.score) : weight;
      byName.set(name, { symbol, owner, score });
    }
    return [...byName.values()];
  }).sort((a, b) => b.score - a.score);
}
