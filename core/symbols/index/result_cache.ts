import type { Repository } from "../../git/repository.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { VERSION } from "../../version.ts";
import { FACTS_VERSION } from "../facts.ts";
import { KeyedCache } from "./keyed_cache.ts";

/** Another build may have other rules, even under the same version number. */
const BUILD = [VERSION, FACTS_VERSION, fs.statSync(process.execPath, { throwIfNoEntry: false })?.mtimeMs];

/** What a result needs of the store that it was computed from. */
interface Objects {
  repository: Repository;
  lacksBlobs: boolean;
}

/** The result of `compute`, which is JSON and depends on nothing but `inputs`, from an earlier run if there was one. */
export async function cachedResult<T>(store: Objects, inputs: unknown[], compute: () => Promise<T>): Promise<T> {
  const cache = new KeyedCache(store.repository, "results", 16), key = sha256(JSON.stringify([BUILD, inputs]));
  const known = cache.get(key);
  if (known) return JSON.parse(known);
  const result = await compute();
  // What a partial clone lacks today, it may have tomorrow.
  if (!store.lacksBlobs) cache.set(key, JSON.stringify(result));
  return result;
}
