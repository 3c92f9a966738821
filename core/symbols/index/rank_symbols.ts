import { languageFamilyOf, languageOf } from "../languages/index.ts";
import { memo } from "../memo.ts";
import { fileNameOf, folderOf, isTestPath } from "../paths.ts";
import { type IndexedSymbol, shortName, symbolsIn } from "./file_summary.ts";
import { keysOfImports, keysOfModule } from "./import_keys.ts";
import type { IndexedFile, SymbolIndex } from "./symbol_index.ts";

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

const NOBODY: ReadonlySet<User> = new Set();
const MANY_DEFINERS = 5;

/** How much less each of these counts. */
const USE_IN_TEST = 0.25, UNLINKED_USE = 0.05, HIDDEN = 0.05, IN_TEST = 0.02, FIELD = 0.5;

/**
 * Definitions by how many other files use them, the most used first. Nothing is resolved: a mention of a name counts in
 * full only where the file also imports the definer's module, or for a member, mentions its type. Otherwise every
 * `get` and `parse` would lead.
 */
export function rankSymbols(index: SymbolIndex, isShown: (path: string) => boolean): Ranked[] {
  const families = new Map<string | undefined, Users>();
  const usersBeside = (path: string) => memo(families, languageFamilyOf(path), () => new Users());
  const definers = new Map<string, number>();
  const shown: IndexedFile[] = [];
  for (const file of index.files()) {
    usersBeside(file.path).add(file);
    for (const name of new Set(file.summary.definitions.map(([name]) => shortName(name)))) {
      definers.set(name, (definers.get(name) ?? 0) + 1);
    }
    if (isShown(file.path)) shown.push(file);
  }
  return shown.flatMap((file) => rankFile(file, usersBeside(file.path), definers)).sort((a, b) => b.score - a.score);
}

/** `definers` says how many files define each name. */
function rankFile({ path, summary }: IndexedFile, users: Users, definers: Map<string, number>): Ranked[] {
  const byName = new Map<string, Ranked>(), usersOfOuter = new Map<string, Set<User>>();
  const fileWeight = isTestPath(path) ? IN_TEST : 1;
  for (const symbol of symbolsIn(path, summary)) {
    const { name, visibility, kind } = symbol;
    // One line stands for all overloads.
    if (byName.has(name)) continue;
    const outer = name.split("::", 1)[0]!, mentioning = users.mentioning(shortName(name));
    const linked = memo(usersOfOuter, outer, () => users.linkedTo(path, outer));
    let uses = 0;
    for (const user of outer === name ? linked : linked.intersection(mentioning)) {
      if (user.path !== path) uses += user.weight;
    }
    // A barrel or a wildcard hides the link, so any mention counts a little, shared among the name's definers.
    uses += UNLINKED_USE * (1 + mentioning.size) / definers.get(shortName(name))!;
    const isHidden = visibility === "private" || visibility === "file";
    const score = uses * (isHidden ? HIDDEN : 1) * fileWeight * (kind === "field" ? FIELD : 1);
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
}

/** The files of one family of languages, by what they mention, what they import and where they are. */
class Users {
  readonly #byName = new Map<string, Set<User>>();
  readonly #byImport = new Map<string, Set<User>>();
  readonly #byFolder = new Map<string, Set<User>>();

  add({ path, summary }: IndexedFile): void {
    const user = { path, weight: isTestPath(path) ? USE_IN_TEST : 1 };
    const file = (sets: Map<string, Set<User>>, key: string) => memo(sets, key, () => new Set()).add(user);
    for (const name of summary.uses) file(this.#byName, name);
    for (const key of keysOfImports(path, summary.imports)) file(this.#byImport, key);
    file(this.#byFolder, folderOf(path));
  }

  mentioning(name: string): ReadonlySet<User> {
    return this.#byName.get(name) ?? NOBODY;
  }

  /** The files that mention a top-level name and can plainly see the file that defines it. */
  linkedTo(path: string, name: string): Set<User> {
    const links = keysOfModule(path).map((key) => this.#byImport.get(key));
    // Where a package shares its names, imports name the folder and neighbours need none.
    if (languageOf(path)!.language.enclosingModules) {
      links.push(this.#byImport.get(fileNameOf(folderOf(path))), this.#byFolder.get(folderOf(path)));
    }
    return new Set(links.flatMap((link) => [...this.mentioning(name).intersection(link ?? NOBODY)]));
  }
}
