import type { GitTree } from "../../git/git_tree.ts";
import { type ObjectStore, withObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { resolveCommits } from "../../git/resolve_commits.ts";
import { snapshotWorktree } from "../../git/snapshot_worktree.ts";
import { collectGarbage } from "../../platform/collect_garbage.ts";
import { mapLimited } from "../../platform/map_limited.ts";
import { statusByPrivateIndex } from "../../scan/private_index.ts";
import { FACTS_VERSION } from "../facts.ts";
import { TreeSymbols } from "../file_symbols.ts";
import { languageOf } from "../languages/index.ts";
import { paceMemory } from "../pace_memory.ts";
import { sourceFile, unreadable } from "../read_source.ts";
import { readWhenFetched } from "../reading_queue.ts";
import { cachePath, readCacheLines, writeCacheFile } from "./cache_file.ts";
import { type FileSummary, SUMMARY_VERSION } from "./file_summary.ts";
import { cachedFacts } from "./keyed_cache.ts";
import { summarize } from "./summarize.ts";

/** Told how many of the files that need parsing are done. */
export type Progress = (done: number, total: number) => void;

/** One indexed file. */
export interface IndexedFile {
  path: string;
  summary: FileSummary;
}

/** Summaries that this worktree does not need are kept, up to this many, for other worktrees and branches. */
const SPARE_SUMMARIES = 2_000;
const READ_AHEAD = 128;
/** An interrupted first run loses no more than this much work. */
const SAVE_EVERY_MS = 10_000;

/**
 * The definitions of one version of the project, and the names that each file mentions. The cache holds one line of
 * JSON for each blob, so only new blobs are parsed, and only lines that hold the text sought are decoded.
 */
export class SymbolIndex {
  readonly #repository: Repository;

  /** Each source file's summary as JSON, once asked for. */
  readonly #lines = new Map<string, string>();

  constructor(store: ObjectStore, readonly tree: GitTree, private readonly progress?: Progress) {
    this.#repository = store.repository;
  }

  /** A resolver on the indexed tree. It holds the facts of every file that it reads, so keep it briefly. */
  resolver(nearby: string[] = []): TreeSymbols {
    return new TreeSymbols(this.tree, cachedFacts(this.#repository), nearby);
  }

  /** The source files' paths. */
  paths(): string[] {
    return [...this.#lines.keys()];
  }

  /** The source files in path order; with `mentions`, only those whose summary may hold a match. */
  *files(mentions?: RegExp): Generator<IndexedFile> {
    for (const [path, json] of this.#lines) {
      if (!mentions || mentions.test(json)) yield { path, summary: JSON.parse(json) };
    }
  }

  /** Brings the index up to date, for the files that `wanted` accepts. */
  async update(wanted: (path: string) => boolean = () => true): Promise<void> {
    const file = cachePath(this.#repository, "symbols");
    const lines = readCacheLines(file);
    // In a server, earlier questions have left their copies of it behind.
    paceMemory(lines.length);
    const cached = new Map(lines.map((line) => [line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" ") + 1)]));
    const sources = [...await this.tree.files()].flatMap(([path, id]) => {
      const grammar = languageOf(path)?.grammar;
      return grammar ? [{ path, id, key: `${id}-${grammar}-${FACTS_VERSION}.${SUMMARY_VERSION}` }] : [];
    });
    const needed = new Set(sources.map((source) => source.key));
    const save = () => {
      const entries = [...cached];
      const spare = entries.filter(([key]) => !needed.has(key)).slice(-SPARE_SUMMARIES);
      const kept = [...spare, ...entries.filter(([key]) => needed.has(key))];
      writeCacheFile(file, kept.map(([key, json]) => `${key} ${json}`).join("\n"));
    };

    const missing = sources.filter(({ path, key }) => wanted(path) && !cached.has(key));
    const unsaved = new Map<string, string>();
    let parsed = 0, savedAt = Date.now();
    await mapLimited(missing, READ_AHEAD, async ({ path, id, key }) => {
      const json = await readWhenFetched(path, this.tree.read(id), "summary");
      if (json) cached.set(key, json);
      // A blob that could not be read may be fetched later.
      else unsaved.set(key, JSON.stringify(summarize(sourceFile(path, unreadable("too large")))));
      this.progress?.(++parsed, missing.length);
      if (Date.now() - savedAt < SAVE_EVERY_MS) return;
      save();
      collectGarbage();
      savedAt = Date.now();
    });
    if (missing.some(({ key }) => cached.has(key))) save();
    for (const { path, key } of sources) if (wanted(path)) this.#lines.set(path, cached.get(key) ?? unsaved.get(key)!);
  }
}

/** What to index. */
export interface IndexOptions {
  progress?: Progress;
  /** Leaves out the other files, for a question that is only about these. */
  only?(path: string): boolean;
}

/** Runs `work` on an up-to-date index of the worktree, uncommitted files included; in a bare repository, of HEAD. */
export function withSymbolIndex<T>(
  repository: Repository,
  options: IndexOptions,
  work: (index: SymbolIndex) => T | Promise<T>,
): Promise<T> {
  return withObjectStore(repository, async (store) => {
    const tree = repository.root === repository.gitDir
      ? await store.treeOf((await resolveCommits(repository, ["HEAD"], "index symbols"))[0]!)
      : (await snapshotWorktree(store, repository, await statusByPrivateIndex(repository))).tree;
    const index = new SymbolIndex(store, store.tree(tree), options.progress);
    await index.update(options.only);
    return await work(index);
  });
}
