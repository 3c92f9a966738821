import { withObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { languageOf } from "../languages/index.ts";
import type { NameTable } from "./name_table.ts";
import { SymbolIndex } from "./symbol_index.ts";

/** About a second of parsing. A larger project is indexed over several calls, so that no call stalls. */
const FILES_PER_CALL = 600;

/** Brings the table towards `commit`. However far it gets, it is then right about each name in `needed`. */
export function updateNameTable(
  repository: Repository,
  table: NameTable,
  commit: string,
  needed: string[],
): Promise<void> {
  return withObjectStore(repository, async (store) => {
    const tree = store.tree(await store.treeOf(commit)), files = await tree.files(), held = table.blobs();
    const outdated = [...files].filter(([path, blob]) => languageOf(path) && held.get(path) !== blob).map(([path]) =>
      path
    );
    const wanted = new Set(outdated.slice(0, FILES_PER_CALL)), isComplete = wanted.size === outdated.length;
    for (const name of isComplete ? [] : needed) {
      for (const path of await tree.search(name)) if (held.get(path) !== files.get(path)) wanted.add(path);
    }
    const index = wanted.size > 0 && await SymbolIndex.of(repository, tree, { only: (path) => wanted.has(path) });
    table.update(
      [...held].filter(([path, blob]) => files.get(path) !== blob).map(([path]) => path),
      [...index ? index.files() : []].map((file) => ({ ...file, blob: files.get(file.path)! })),
      isComplete ? commit : undefined,
    );
  });
}
