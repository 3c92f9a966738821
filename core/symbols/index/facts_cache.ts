import { join } from "node:path";
import type { Repository } from "../../git/repository.ts";
import type { FileFacts } from "../facts.ts";
import type { FactsStore } from "../facts_source.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "./cache_file.ts";

/** Keys start with a hex digit, so there are 16 folders and the facts of about 8,000 files in all. */
const FILES_PER_FOLDER = 512;

/** Facts kept between runs, one file a blob: a lookup costs the same however large the project is. */
export class FactsCache implements FactsStore {
  readonly #root: string;
  readonly #pruned = new Set<string>();

  constructor(repository: Repository) {
    this.#root = cachePath(repository, "facts");
  }

  get(key: string): FileFacts | undefined {
    const json = readCacheFile(join(this.#root, key[0]!, key));
    return json ? JSON.parse(json) : undefined;
  }

  set(key: string, facts: FileFacts): void {
    const folder = join(this.#root, key[0]!);
    if (!this.#pruned.has(folder)) pruneCacheFolder(folder, FILES_PER_FOLDER);
    this.#pruned.add(folder);
    writeCacheFile(join(folder, key), JSON.stringify(facts));
  }
}
