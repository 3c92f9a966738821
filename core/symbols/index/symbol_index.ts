import type { GitTree } from "../../git/git_tree.ts";
import { withObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { collectGarbage } from "../../platform/collect_garbage.ts";
import { mapLimited } from "../../platform/map_limited.ts";
import { FACTS_VERSION } from "../facts.ts";
import { TreeSymbols } from "../tree_symbols.ts";
import { languageOf } from "../languages/index.ts";
import { sourceFile, unreadable } from "../read_source.ts";
import { readWhenFetched } from "../reading_queue.ts";
import { definedNames, type FileSummary, SUMMARY_VERSION, summaryFromBytes, summaryToText } from "./file_summary.ts";
import { filesLacking } from "./files_lacking.ts";
import { cachedFacts } from "./keyed_cache.ts";
import { summarize } from "./summarize.ts";
import { SummaryCache } from "./summary_cache.ts";
import { worktreeTree } from "./worktree_tree.ts";

/** Told how many of the files that need parsing are done. */
export type Progress = (done: number, total: number) => void;

/** One indexed file. */
export interface IndexedFile {
  path: string;
  summary: FileSummary;
}

/** What to index. */
export interface IndexOptions {
  progress?: Progress;
  /** Leaves out the other files, for a question that is only about these. */
  only?(path: string): boolean;
  /** Leaves for later the files that do not mention these names. The tree must be the worktree's. */
  names?: string[];
}

interface Source {
  path: string;
  id: string;
  /** Its summary's key in the cache. */
  key: string;
}

const READ_AHEAD = 128;
/** An interrupted first run loses no more than this much work. */
const SAVE_EVERY_MS = 10_000;
/** So few files are parsed as soon as searched, and that completes the index. */
const FEW_FILES = 16;

/** A server is asked about one tree many times. */
let lastListed: { tree: string; sources: Source[] } | undefined;

/**
 * The definitions of one version of the project, and the names that each file mentions. Only blobs that no earlier run
 * has summarized are parsed, and only the summaries that hold the text sought are decoded.
 */
export class SymbolIndex {
  readonly #repository: Repository;
  readonly #cache: SummaryCache;
  readonly #progress: Progress | undefined;
  readonly #allSources: Source[];
  readonly #includedNames = new Set<string>();
  readonly #tooLarge = new Set<string>();
  /** The files that the index is about, in path order. Each has its stored summary, once it has been read. */
  readonly #files: (Source & { stored: Buffer | undefined })[];

  private constructor(repository: Repository, readonly tree: GitTree, sources: Source[], options: IndexOptions) {
    this.#repository = repository;
    this.#cache = SummaryCache.open(repository);
    this.#progress = options.progress;
    this.#allSources = sources;
    this.#files = sources.filter(({ path }) => options.only?.(path) ?? true)
      .map(({ path, id, key }) => ({ path, id, key, stored: this.#cache.summaries.get(key) }));
  }

  /** Indexes a tree. */
  static async of(repository: Repository, tree: GitTree, options: IndexOptions = {}): Promise<SymbolIndex> {
    const index = new SymbolIndex(repository, tree, await sourcesOf(tree), options);
    await index.include(options.names);
    return index;
  }

  /** A resolver on the indexed tree. It holds the facts of every file that it reads, so keep it briefly. */
  resolver(nearby: string[] = []): TreeSymbols {
    return new TreeSymbols(this.tree, cachedFacts(this.#repository), nearby);
  }

  /** The source files' paths. */
  paths(): string[] {
    return this.#files.map(({ path }) => path);
  }

  /** The files that have been read, in path order; with `defining`, those whose {@link definedNames} match it. */
  files(defining?: RegExp): Generator<IndexedFile> {
    return this.#decoded((stored) => !defining || defining.test(definedNames(stored)));
  }

  /** The files that have been read and that may mention a name, in path order. */
  mentioning(name: string): Generator<IndexedFile> {
    const quoted = Buffer.from(JSON.stringify(name));
    return this.#decoded((stored) => stored.includes(quoted));
  }

  /** The files that may hold `name` and were too large to read, so that an answer about it may be incomplete. */
  async unsearched(name: string): Promise<string[]> {
    const paths = [...this.#tooLarge].sort();
    const lacking = paths.length > 0 && await filesLacking(this.#repository.root, paths, [name]);
    return paths.filter((path) => lacking && !lacking.has(path));
  }

  /** Reads the files that were left for later: those that may mention one of `names`, or else all. */
  async include(names?: string[]): Promise<void> {
    if (names?.every((name) => this.#includedNames.has(name))) return;
    for (const name of names ?? []) this.#includedNames.add(name);
    let unread = this.#files.filter(({ stored }) => !stored);
    if (names && unread.length > FEW_FILES) {
      const lacking = await filesLacking(this.#repository.root, unread.map(({ path }) => path), names);
      unread = unread.filter(({ path }) => !lacking.has(path));
    }
    const save = () => this.#cache.save(new Set(this.#allSources.map(({ key }) => key)));
    let done = 0, savedAt = Date.now(), hasNews = false;
    await mapLimited(unread, READ_AHEAD, async (file) => {
      const text = await readWhenFetched(file.path, this.tree.read(file.id), "summary");
      file.stored = Buffer.from(text ?? summaryToText(summarize(sourceFile(file.path, unreadable("too large")))));
      // A blob that could not be read may be fetched later.
      if (text) this.#cache.summaries.set(file.key, file.stored);
      else this.#tooLarge.add(file.path);
      hasNews ||= !!text;
      this.#progress?.(++done, unread.length);
      if (Date.now() - savedAt < SAVE_EVERY_MS) return;
      save();
      collectGarbage();
      savedAt = Date.now();
    });
    if (hasNews) save();
  }

  *#decoded(isWanted: (stored: Buffer) => boolean): Generator<IndexedFile> {
    for (const { path, stored } of this.#files) {
      if (stored && isWanted(stored)) yield { path, summary: summaryFromBytes(stored) };
    }
  }
}

/** Runs `work` on an up-to-date index of the worktree, uncommitted files included; in a bare repository, of HEAD. */
export function withSymbolIndex<T>(
  repository: Repository,
  options: IndexOptions,
  work: (index: SymbolIndex) => T | Promise<T>,
): Promise<T> {
  return withObjectStore(repository, async (store) => {
    // The cache is read while Git looks at the worktree.
    const tree = worktreeTree(store);
    SummaryCache.open(repository);
    return await work(await SymbolIndex.of(repository, await tree, options));
  });
}

async function sourcesOf(tree: GitTree): Promise<Source[]> {
  if (lastListed?.tree === tree.id) return lastListed.sources;
  const sources = [...await tree.files()].flatMap(([path, id]) => {
    const grammar = languageOf(path)?.grammar;
    return grammar ? [{ path, id, key: `${id}-${grammar}-${FACTS_VERSION}.${SUMMARY_VERSION}` }] : [];
  });
  lastListed = { tree: tree.id, sources };
  return sources;
}
