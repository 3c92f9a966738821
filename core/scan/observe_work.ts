import { diffTrees } from "../git/diff_trees.ts";
import { withObjectStore } from "../git/object_store.ts";
import type { Repository } from "../git/repository.ts";
import { cachedFacts } from "../symbols/index/keyed_cache.ts";
import type { CoverageGap } from "../symbols/side_analysis.ts";
import { type SymbolChange, symbolChanges } from "../symbols/symbol_changes.ts";
import { Lineup } from "./lineup.ts";
import { readSide, requireTarget, type Work } from "./side.ts";
import { fileChanges, withSharedChanges } from "./to_merge.ts";

/** What one side really changed. */
export interface ObservedWork {
  /** A rename is one removal and one addition. */
  files: { path: string; operation: "add" | "modify" | "remove" }[];
  symbols: SymbolChange[];
  /** The changed files whose symbols are not known. */
  gaps: CoverageGap[];
}

/**
 * A side's own work: its changes since it forked from `target`, less what has landed there. The target is the default
 * branch unless given; for a stacked branch, give its parent.
 */
export function observeWork(repository: Repository, work: Work, target?: string): Promise<ObservedWork> {
  return withObjectStore(repository, async (store) => {
    const [onto, side] = await Promise.all([requireTarget(store, target), readSide(store, work)]);
    const base = await withSharedChanges(store, await (await Lineup.of(store, onto, [side])).withTarget(side));
    const changes = await diffTrees(store, base, side.tree);
    const own = { name: side.name, tree: store.tree(side.tree), changes: fileChanges(changes) };
    const observed = await symbolChanges(store.tree(base), own, cachedFacts(repository));
    return {
      files: changes.map(({ path, before, after }) => ({
        path,
        operation: !before ? "add" : after ? "modify" : "remove",
      })),
      symbols: observed.changes,
      gaps: observed.gaps,
    };
  });
}
