import { join } from "node:path";
import type { Repository } from "../../git/repository.ts";
import { FactsSource } from "../facts_source.ts";
import { cachePath, DISK_BLOCK, pruneCacheFolder, readCacheFile, writeCacheFile } from "./cache_file.ts";

const FOLDERS = 16;

/** Texts kept between runs, one file each, so a lookup costs the same however many there are. */
export class KeyedCache {
  readonly #root: string;
  readonly #bytesPerFolder: number;
  /** How much more this may write to each folder before it is worth pruning. */
  readonly #room = new Map<string, number>();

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
    const room = (this.#room.get(folder) ?? 0) - Math.max(text.length, DISK_BLOCK);
    // Pruning looks at every file. The key picks one write in 16, however the writes are spread over processes.
    const isDue = room < 0 && key[1] === "0";
    if (isDue) pruneCacheFolder(folder, this.#bytesPerFolder);
    this.#room.set(folder, isDue ? this.#bytesPerFolder / 8 : room);
    writeCacheFile(join(folder, key), text);
  }
}

/** A source of facts that parses only the blobs that no earlier run has. */
export function cachedFacts(repository: Repository): FactsSource {
  return new FactsSource(new KeyedCache(repository, "facts", 128));
}
