import { join } from "node:path";
import type { Repository } from "../../git/repository.ts";
import { FactsSource } from "../facts_source.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "./cache_file.ts";

const FOLDERS = 16;

/** Texts kept between runs, one file each, so a lookup costs the same however many there are. */
export class KeyedCache {
  readonly #root: string;
  readonly #bytesPerFolder: number;

  /** Keys must start with a hash in hex. Beyond about `mebibytes`, the oldest go. */
  constructor(repository: Repository, name: string, mebibytes: number) {
    this.#root = cachePath(repository, name);
    this.#bytesPerFolder = mebibytes * 1024 * 1024 / FOLDERS;
  }

  get(key: string): string | undefined {
    return readCacheFile(join(this.#root, key[0]!, key));
  }

  set(key: string, text: string): void {
    const folder = join(this.#root, key[0]!);
    // This is one write in 16, however the writes are spread over processes.
    if (key[1] === "0") pruneCacheFolder(folder, this.#bytesPerFolder);
    writeCacheFile(join(folder, key), text);
  }
}

/** A source of facts that parses only the blobs that no earlier run has. */
export function cachedFacts(repository: Repository): FactsSource {
  return new FactsSource(new KeyedCache(repository, "facts", 128));
}
