import { withObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { TreeSymbols } from "../tree_symbols.ts";
import { type SymbolName, symbolUses } from "./find_references.ts";
import { cachedFacts } from "./keyed_cache.ts";

/** For each pair, whether at `commit` the one symbol has a resolved reference to the other. */
export function confirmUses(
  repository: Repository,
  commit: string,
  pairs: { user: SymbolName; used: SymbolName }[],
): Promise<boolean[]> {
  return withObjectStore(repository, async (store) => {
    const tree = store.tree(await store.treeOf(commit)), facts = cachedFacts(repository), answers = [];
    for (const { user, used } of pairs) {
      answers.push(await symbolUses(new TreeSymbols(tree, facts, [used.file]), user, used));
    }
    return answers;
  });
}
