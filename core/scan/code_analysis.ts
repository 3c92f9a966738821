import { findBreaks } from "../conflicts/find_breaks.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { collectGarbage } from "../platform/collect_garbage.ts";
import { cachedFacts } from "../symbols/index/keyed_cache.ts";
import { cachedResult } from "../symbols/index/result_cache.ts";
import { withBystanders } from "./bystanders.ts";
import { SideNotes } from "./side_notes.ts";
import type { ReadableMerge } from "./to_merge.ts";
import { withoutIdleTests } from "./without_idle_tests.ts";

/** Below this many changed files, reading facts again would cost more than the memory is worth. */
const MAX_FILES_HELD = 300;

/** Runs the code rules on merges. A result depends only on the trees, so a rescan repeats only what has changed. */
export class CodeAnalysis {
  readonly #store: ObjectStore;
  #notes: SideNotes;
  #filesHeld = 0;

  constructor(store: ObjectStore) {
    this.#store = store;
    this.#notes = openNotes(store);
  }

  check({ merge, treeIds }: ReadableMerge): ReturnType<typeof findBreaks> {
    return cachedResult(this.#store, [treeIds, merge.left.name, merge.right.name, merge.conflicted], async () => {
      const notes = this.#notes;
      this.#filesHeld += merge.left.changes.length + merge.right.changes.length;
      const sifted = await withoutIdleTests(await withBystanders(merge, notes.facts), notes);
      const gaps = await notes.gapsIfApart(sifted);
      return gaps ? { findings: [], gaps } : await findBreaks(sifted, notes.facts);
    });
  }

  /** Frees the facts that have been read, if they are many. The cache can give them again. */
  shedFacts(): void {
    if (this.#filesHeld < MAX_FILES_HELD) return;
    this.#filesHeld = 0;
    this.#notes = openNotes(this.#store);
    this.#store.forgetTrees();
    collectGarbage();
  }
}

function openNotes(store: ObjectStore): SideNotes {
  return new SideNotes(cachedFacts(store.repository), (inputs, compute) => cachedResult(store, inputs, compute));
}
