import type { ResolvedReference, TreeSymbols } from "../tree_symbols.ts";
import { languageFamilyOf } from "../languages/index.ts";
import { memo } from "../memo.ts";
import { isTestPath } from "../paths.ts";
import { type IndexedSymbol, isWithin, shortName } from "./file_summary.ts";
import { keysOfImports, keysOfModule } from "./import_keys.ts";
import type { SymbolIndex } from "./symbol_index.ts";

/** Enough to identify a symbol. */
export type SymbolName = Pick<IndexedSymbol, "file" | "name">;

/** A line that uses a symbol. */
export interface SymbolUse {
  file: string;
  line: number;
  /** The qualified name of the definition around it, or "" at the top level. */
  within: string;
  /** False if it only has the same name, on something whose type is not in view. */
  resolved: boolean;
}

/** A definition, or a file's top level, that depends on a symbol. */
export interface Dependent extends SymbolName {
  /** Where it makes that use. */
  line: number;
  /** 1 for a direct use. */
  depth: number;
  /** The symbol that it uses directly. */
  via: string;
  is_test: boolean;
}

/** A resolver keeps all that it reads, so each serves only this many files. */
const FILES_PER_RESOLVER = 200;

/** The uses of some symbols, by each language's own scoping and import rules, in path order. */
export async function findReferences(index: SymbolIndex, symbols: readonly SymbolName[]): Promise<SymbolUse[]> {
  const uses = new Map<string, SymbolUse>();
  for await (const [use] of referencesTo(index, symbols)) {
    const place = `${use.file}:${use.line}`;
    if (!uses.get(place)?.resolved) uses.set(place, use);
  }
  return [...uses.values()].sort((a, b) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
}

/** What uses the symbols, what uses that, and so on, through resolved references. It stops widening at `limit`. */
export async function findDependents(
  index: SymbolIndex,
  symbols: readonly SymbolName[],
  { depth: maxDepth, limit }: { depth: number; limit: number },
): Promise<Dependent[]> {
  const dependents: Dependent[] = [];
  const seen = new Set(symbols.map(keyOf));
  for (let depth = 1, front = symbols; depth <= maxDepth && front.length && dependents.length <= limit; depth++) {
    const found: Dependent[] = [];
    for await (const [{ file, line, within: name }, via] of referencesTo(index, front)) {
      if (!via || seen.has(keyOf({ file, name }))) continue;
      seen.add(keyOf({ file, name }));
      found.push({ file, name, line, depth, via, is_test: isTestPath(file) });
    }
    // A file's top level always has the import, which says nothing more if a definition there makes the use.
    const withDefinitions = new Set([...dependents, ...found].filter(({ name }) => name).map(({ file }) => file));
    dependents.push(...found.filter(({ name, file }) => name || !withDefinitions.has(file)));
    front = found.filter(({ name }) => name);
  }
  return dependents;
}

/** Whether `user`, or a member of it, has a resolved reference to `used` or to a member of that. */
export async function symbolUses(resolver: TreeSymbols, user: SymbolName, used: SymbolName): Promise<boolean> {
  const references = await resolver.references(user.file);
  return references.some(({ within, target }) =>
    isWithin(within, user.name) && target?.file === used.file && isWithin(target.qualifiedName, used.name)
  );
}

/** Each use, with the name of the symbol that it resolves to. */
async function* referencesTo(
  index: SymbolIndex,
  symbols: readonly SymbolName[],
): AsyncGenerator<[SymbolUse, string | undefined]> {
  const wanted = new Set(symbols.map(keyOf));
  const isWanted = ({ target }: ResolvedReference) =>
    target && wanted.has(keyOf({ ...target, name: target.qualifiedName }));
  const ownNames = new Set(symbols.map(({ name }) => shortName(name)));
  const homes = [...new Set(symbols.map(({ file }) => file))];
  let resolver = index.resolver(homes);
  let served = 0;
  for (const [file, spellings] of await filesToSearch(index, symbols)) {
    if (++served % FILES_PER_RESOLVER === 0) resolver = index.resolver(homes);
    for (const spelling of spellings) {
      for (const reference of await resolver.references(file, spelling)) {
        const { line, within, name, target } = reference;
        if (isWanted(reference)) yield [{ file, line, within, resolved: true }, target!.qualifiedName];
        else if (!target && ownNames.has(name)) yield [{ file, line, within, resolved: false }, undefined];
      }
    }
  }
}

/** The files in a symbol's language that mention it, or a name that it is exported under, with those names. */
async function filesToSearch(index: SymbolIndex, symbols: readonly SymbolName[]): Promise<Map<string, Set<string>>> {
  const files = new Map<string, Set<string>>();
  const searched = new Set<string>();
  const queue = symbols.map(({ file, name }) => ({ file, name: shortName(name) }));
  while (queue.length > 0) {
    await index.include(queue.map(({ name }) => name));
    for (const { file: home, name } of queue.splice(0)) {
      const language = languageFamilyOf(home);
      // Nearly every file imports some default, so those must also name the module.
      const keys = name === "default" ? keysOfModule(home) : [];
      const search = `${language} ${name} ${keys}`;
      if (searched.has(search)) continue;
      searched.add(search);
      for (const { path, summary } of index.mentioning(name)) {
        if (languageFamilyOf(path) !== language) continue;
        if (keys.length && !keysOfImports(path, summary.imports).some((key) => keys.includes(key))) continue;
        if (summary.uses.includes(name)) memo(files, path, () => new Set()).add(name);
        for (const [original, exportedAs] of summary.renames) {
          if (original === name) queue.push({ file: path, name: exportedAs });
        }
      }
    }
  }
  return files;
}

function keyOf({ file, name }: SymbolName): string {
  return `${file}\0${name}`;
}
