import { relative, resolve } from "node:path";
import { linesOf, shownSource } from "../../conflicts/merge_rules/line_evidence.ts";
import { FmgError } from "../../fmg_error.ts";
import { namePaths } from "../../git/name_paths.ts";
import { withObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { fs } from "../../platform/fs.ts";
import { memo } from "../memo.ts";
import { type IndexedSymbol, symbolsIn } from "./file_summary.ts";
import { findDependents, findReferences } from "./find_references.ts";
import { findDefinitions, nearestNames, ownName, searchDefinitions } from "./find_symbols.ts";
import { cachedFacts } from "./keyed_cache.ts";
import { mapRepository } from "./repository_map.ts";
import { cachedResult } from "./result_cache.ts";
import { summarize } from "./summarize.ts";
import { type IndexedFile, type Progress, SymbolIndex, withSymbolIndex } from "./symbol_index.ts";
import { worktreeTree } from "./worktree_tree.ts";

/** Where a question is asked, and how many items its answer may list. */
export interface Query {
  repository: Repository;
  cwd: string;
  limit: number;
  progress?: Progress;
}

/** The definitions that match a name, best first. */
export function find(query: Query, name: string) {
  const { limit } = query;
  return askAbout(query, name, async (index) => {
    const found = searchDefinitions(index, name);
    return {
      symbols: found.slice(0, limit),
      total: found.length,
      did_you_mean: found.length ? [] : await suggestions(index, name),
    };
  });
}

/** The lines that use a symbol: resolved uses first, then those that only have its name. */
export function refs(query: Query, name: string) {
  const { limit } = query;
  return askAbout(query, name, async (index) => {
    const symbols = await requireDefinitions(index, name);
    const uses = (await findReferences(index, symbols)).sort((a, b) => Number(b.resolved) - Number(a.resolved));
    const lines = new Map<string, Promise<string[]>>();
    const references = await Promise.all(
      uses.slice(0, limit).map(async (use) => {
        const text = await memo(lines, use.file, () => linesOf(index.tree, use.file));
        return { ...use, source: shownSource(text[use.line - 1]) };
      }),
    );
    return { symbols: symbols.slice(0, limit), references, total: uses.length };
  });
}

/** What would be affected if a symbol changed: its users, their users and so on, to `depth` steps. */
export function impact(query: Query, name: string, depth: number) {
  const { limit } = query;
  return askAbout(query, name, async (index) => {
    const symbols = await requireDefinitions(index, name);
    const found = await findDependents(index, symbols, { depth, limit });
    found.sort((a, b) => a.depth - b.depth || Number(a.is_test) - Number(b.is_test));
    const tests = [...new Set(found.filter(({ is_test }) => is_test).map(({ file }) => file))];
    return {
      symbols: symbols.slice(0, limit),
      dependents: found.slice(0, limit),
      tests,
      complete: found.length <= limit && (await index.unsearched(ownName(name))).length === 0,
    };
  });
}

/** The definitions in a file, or in all the files of a folder, in source order. */
export async function outline(query: Query, given: string) {
  const files = await filesAt(query, pathInTree(query, given));
  if (!files.length) throw noSource(given);
  const symbols = files.flatMap(({ path, summary }) => symbolsIn(path, summary));
  const gaps = files.flatMap(({ path, summary: { gap } }) => gap ? { path, reason: gap } : []);
  return { symbols: symbols.slice(0, query.limit), total: symbols.length, gaps };
}

/** A ranked outline of the project, or of one folder, within `budget` tokens. */
export function map(query: Omit<Query, "limit">, budget: number, given?: string) {
  const { repository, progress } = query, place = given === undefined ? "" : pathInTree(query, given);
  const isShown = (path: string) => isAtOrUnder(path, place);
  return withObjectStore(repository, async (store) => {
    const tree = await worktreeTree(store);
    return await cachedResult(store, ["map", tree.id, budget, given && place], async () => {
      const index = await SymbolIndex.of(repository, tree, { progress });
      if (given !== undefined && !index.paths().some(isShown)) throw noSource(given);
      return mapRepository(index, budget, isShown);
    });
  });
}

/** Answers from the files that hold `name`, and says which of those could not be read. */
function askAbout<Answer>(
  { repository, progress }: Query,
  name: string,
  answer: (index: SymbolIndex) => Promise<Answer>,
): Promise<Answer & { warnings?: string[] }> {
  return withSymbolIndex(repository, { progress, names: [ownName(name)] }, async (index) => {
    const found = await answer(index), warning = await unsearchedWarning(index, name);
    return { ...found, ...warning && { warnings: [warning] } };
  });
}

async function unsearchedWarning(index: SymbolIndex, name: string): Promise<string | undefined> {
  const paths = await index.unsearched(ownName(name));
  return paths.length > 0 ? `Files that hold the name are too large to read: ${namePaths(paths)}.` : undefined;
}

/** The source files at or under a path. One file needs no index. */
function filesAt({ repository, progress }: Query, place: string): Promise<IndexedFile[]> {
  return withObjectStore(repository, async (store) => {
    const tree = await worktreeTree(store, place), entry = await tree.entry(place);
    if (entry?.type === "folder") {
      const index = await SymbolIndex.of(repository, tree, { progress, only: (path) => isAtOrUnder(path, place) });
      return [...index.files()];
    }
    const file = entry?.type === "file" && await cachedFacts(repository).file(tree, place, entry.id);
    return file ? [{ path: place, summary: summarize(file) }] : [];
  });
}

/** A misspelt name is in no file, so this needs the whole index. */
async function suggestions(index: SymbolIndex, name: string): Promise<string[]> {
  await index.include();
  return nearestNames(index, name);
}

async function requireDefinitions(index: SymbolIndex, name: string): Promise<IndexedSymbol[]> {
  const symbols = findDefinitions(index, name);
  if (symbols.length) return symbols;
  const near = (await suggestions(index, name)).map((other) => `"${other}"`).join(" or ");
  const next = await unsearchedWarning(index, name) ??
    (near ? `Did you mean ${near}?` : 'Search for part of its name with "fmg symbols find".');
  throw new FmgError("NOT_FOUND", `Cannot find the symbol "${name}". ${next}`);
}

/** A path is read from the current folder if it is there, else from the top. */
function pathInTree({ repository: { root }, cwd }: Omit<Query, "limit">, given: string): string {
  const nearby = resolve(cwd, given);
  const path = relative(root, fs.existsSync(nearby) ? fs.realpathSync(nearby) : resolve(root, given));
  if (isAtOrUnder(path, "..")) throw noSource(given);
  return path;
}

function isAtOrUnder(path: string, place: string): boolean {
  return !place || path === place || path.startsWith(`${place}/`);
}

function noSource(path: string): FmgError {
  return new FmgError(
    "NOT_FOUND",
    `Cannot outline "${path}": this worktree has no source there in a language that fmg reads. ` +
      "Check the path, and that Git does not ignore it.",
  );
}
