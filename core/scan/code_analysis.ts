import { findBreaks } from "../conflicts/find_breaks.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { collectGarbage } from "../platform/collect_garbage.ts";
import type { FactsSource } from "../symbols/facts_source.ts";
import { cachedFacts } from "../symbols/index/keyed_cache.ts";
import { cachedResult } from "../symbols/index/result_cache.ts";
import { withBystanders } from "./bystanders.ts";
import type { ReadableMerge } from "./to_merge.ts";
import { withoutIdleTests } from "./without_idle_tests.ts";

type Result = Awaited<ReturnType<typeof findBreaks>>;

/** Below this many changed files, reading facts again would cost more than the memory is worth. */
const MAX_FILES_HELD = 300;

/** Runs the code rules on merges. A result depends only on the trees, so a rescan repeats only what has changed. */
export class CodeAnalysis {
  readonly #store: ObjectStore;
  #facts: FactsSource;
  #filesHeld = 0;

  constructor(store: ObjectStore) {
    this.#store = store;
    this.#facts = cachedFacts(store.repository);
  }

  check({ merge, treeIds }: ReadableMerge): Promise<Result> {
    return cachedResult(this.#store, [treeIds, merge.left.name, merge.right.name, merge.conflicted], async () => {
      const facts = this.#facts;
      const result = await findBreaks(await withoutIdleTests(await withBystanders(merge, facts), facts), facts);
      this.#filesHeld += merge.left.changes.length + merge.right.changes.length;
      return result;
    });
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
