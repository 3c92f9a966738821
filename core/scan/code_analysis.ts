import { findBreaks } from "../conflicts/find_breaks.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { collectGarbage } from "../platform/collect_garbage.ts";
import { fs } from "../platform/fs.ts";
import { sha256 } from "../platform/sha256.ts";
import { FACTS_VERSION } from "../symbols/facts.ts";
import type { FactsSource } from "../symbols/facts_source.ts";
import { cachedFacts, KeyedCache } from "../symbols/index/keyed_cache.ts";
import { VERSION } from "../version.ts";
import type { ReadableMerge } from "./to_merge.ts";
import { withoutIdleTests } from "./without_idle_tests.ts";

type Result = Awaited<ReturnType<typeof findBreaks>>;

/** Below this many changed files, reading facts again would cost more than the memory is worth. */
const MAX_FILES_HELD = 300;

/** Runs the code rules on merges. A result depends only on the trees, so a rescan repeats only what has changed. */
export class CodeAnalysis {
  readonly #store: ObjectStore;
  readonly #results: KeyedCache;
  /** Another build may have other rules, even under the same version number. */
  readonly #build = [VERSION, FACTS_VERSION, fs.statSync(process.execPath, { throwIfNoEntry: false })?.mtimeMs];
  #facts: FactsSource;
  #filesHeld = 0;

  constructor(store: ObjectStore) {
    this.#store = store;
    this.#results = new KeyedCache(store.repository, "results", 16);
    this.#facts = cachedFacts(store.repository);
  }

  async check({ merge, treeIds }: ReadableMerge): Promise<Result> {
    const key = sha256(JSON.stringify([this.#build, treeIds, merge.left.name, merge.right.name, merge.conflicted]));
    const known = this.#results.get(key);
    if (known) return JSON.parse(known);
    const facts = this.#facts;
    const result = await findBreaks(await withoutIdleTests(merge, facts), facts);
    this.#filesHeld += merge.left.changes.length + merge.right.changes.length;
    // What a partial clone lacks today, it may have tomorrow.
    if (!this.#store.lacksBlobs) this.#results.set(key, JSON.stringify(result));
    return result;
  }

  /** Frees the facts that have been read, if they are many. The cache can give them again. */
  shedFacts(): void {
    if (this.#filesHeld < MAX_FILES_HELD) return;
    this.#filesHeld = 0;
    this.#facts = cachedFacts(this.#store.repository);
    this.#store.forgetTrees();
    collectGarbage();
  }
}
