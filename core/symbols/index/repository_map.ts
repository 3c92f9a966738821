import { memo } from "../memo.ts";
import { type IndexedSymbol, outlineLine } from "./file_summary.ts";
import { type Ranked, rankSymbols } from "./rank_symbols.ts";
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

/** Tokenizers manage 3.5 to 4 characters on code, so this keeps within the budget. */
const CHARACTERS_PER_TOKEN = 3.3;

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
