import { languageFamilyOf, languageOf } from "../languages/index.ts";
import { memo } from "../memo.ts";
import { fileNameOf, folderOf, isTestPath } from "../paths.ts";
import { type IndexedSymbol, shortName, symbolsIn } from "./file_summary.ts";
import { keysOfImports, keysOfModule } from "./import_keys.ts";
import type { SymbolIndex } from "./symbol_index.ts";

/** A definition, and how much the project leans on it. */
export interface Ranked {
  symbol: IndexedSymbol;
  owner: Ranked | undefined;
  score: number;
}

/** A file that mentions a name. */
interface User {
  path: string;
  weight: number;
}

const MANY_DEFINERS = 5;

/** How much less each of these counts. */
const USE_IN_TEST = 0.25, UNLINKED_USE = 0.05, HIDDEN = 0.05, IN_TEST = 0.02, FIELD = 0.5;

/**
 * Definitions by how many other files use them, the most used first. Nothing is resolved: a mention of a name counts in
 * full only where the file also imports the definer's module, or for a member, mentions its type. Otherwise every
 * `get` and `parse` would lead.
 */
export function rankSymbols(index: SymbolIndex, isShown: (path: string) => boolean): Ranked[] {
  const mentions = new FileSets(), imports = new FileSets(), neighbours = new FileSets();
  const definers = new Map<string, number>();
  const shown: IndexedSymbol[][] = [];
  for (const { path, summary } of index.files()) {
    const user = { path, weight: isTestPath(path) ? USE_IN_TEST : 1 };
    for (const name of summary.uses) mentions.of(path, name).add(user);
    for (const key of keysOfImports(path, summary.imports)) imports.of(path, key).add(user);
    neighbours.of(path, folderOf(path)).add(user);
    for (const name of new Set(summary.definitions.map(([name]) => shortName(name)))) {
      definers.set(name, (definers.get(name) ?? 0) + 1);
    }
    if (isShown(path)) shown.push(symbolsIn(path, summary));
  }

  /** The files that mention a top-level name and can plainly see the file that defines it. */
  const linkedUsers = (file: string, name: string) => {
    const users = mentions.of(file, name);
    // Where a package shares its names, imports name the folder and neighbours need none.
    const links = languageOf(file)!.language.enclosingModules
      ? [imports.of(file, fileNameOf(folderOf(file))), neighbours.of(file, folderOf(file))]
      : [];
    return [...keysOfModule(file).map((key) => imports.of(file, key)), ...links].reduce(
      (all, link) => all.union(users.intersection(link)),
      new Set<User>(),
    );
  };
  const weigh = (users: Set<User>, file: string) =>
    users.values().reduce((sum, { path, weight }) => path === file ? sum : sum + weight, 0);

  return shown.flatMap((symbols) => {
    const byName = new Map<string, Ranked>();
    const usersOfOuter = new Map<string, Set<User>>();
    for (const symbol of symbols) {
      const { file, name, visibility, kind } = symbol;
      // One line stands for all overloads.
      if (byName.has(name)) continue;
      const [outer, ...inner] = name.split("::") as [string, ...string[]];
      const linked = memo(usersOfOuter, outer, () => linkedUsers(file, outer));
      const users = mentions.of(file, shortName(name));
      // A barrel or a wildcard hides the link, so any mention counts a little, shared among the name's definers.
      const uses = weigh(inner.length ? linked.intersection(users) : linked, file) +
        UNLINKED_USE * (1 + users.size) / definers.get(shortName(name))!;
      const isHidden = visibility === "private" || visibility === "file";
      const score = uses * (isHidden ? HIDDEN : 1) * (isTestPath(file) ? IN_TEST : 1) * (kind === "field" ? FIELD : 1);
      const owner = byName.get(name.slice(0, Math.max(0, name.lastIndexOf("::"))));
      byName.set(name, { symbol, owner, score: Math.min(score, owner?.score ?? Infinity) });
    }
    const ranked = [...byName.values()];
    // A module that many files open again is worth no more than the best thing that this one puts in it.
    for (const [owner, members] of [...Map.groupBy(ranked, ({ owner }) => owner)].reverse()) {
      if (!owner || definers.get(shortName(owner.symbol.name))! <= MANY_DEFINERS) continue;
      owner.score = members.reduce((best, { score }) => Math.max(best, score), 0);
    }
    return ranked;
  }).sort((a, b) => b.score - a.score);
}

/** Sets of files by a word, apart for each language. */
class FileSets {
  readonly #sets = new Map<unknown, Map<string, Set<User>>>();
  readonly #byPath = new Map<string, Map<string, Set<User>>>();

  /** The set for `word` in the language of the file at `path`. */
  of(path: string, word: string): Set<User> {
    const sets = memo(this.#byPath, path, () => memo(this.#sets, languageFamilyOf(path)!, () => new Map()));
    return memo(sets, word, () => new Set());
  }
}
