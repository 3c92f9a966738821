import { withObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { type SymbolName, symbolUses } from "./find_references.ts";
import { SymbolIndex } from "./symbol_index.ts";

/** For each pair, whether at `commit` the one symbol has a resolved reference to the other. */
export function confirmUses(
  repository: Repository,
  commit: string,
  pairs: { user: SymbolName; used: SymbolName }[],
): Promise<boolean[]> {
  return withObjectStore(repository, async (store) => {
    const index = new SymbolIndex(store, store.tree(await store.treeOf(commit))), answers = [];
    for (const { user, used } of pairs) answers.push(await symbolUses(index, user, used));
    return answers;
  });
}
