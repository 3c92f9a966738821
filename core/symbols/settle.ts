// Resolution is deeply recursive and nearly always finds its files in memory, so it is written as synchronous code.
// When it needs something that is not loaded, it is abandoned, and run again once that has arrived.

import { paceMemory } from "./pace_memory.ts";

class NotLoaded {
  constructor(readonly loading: Promise<unknown>) {}
}

/** Runs `compute` until everything that it reads from a `Loader` is there. It must be safe to repeat. */
export async function settle<T>(compute: () => T): Promise<T> {
  for (;;) {
    try {
      return compute();
    } catch (thrown) {
      if (!(thrown instanceof NotLoaded)) throw thrown;
      await thrown.loading;
    }
  }
}

/** Settles `compute` for each item in turn, so that a load repeats only one item's work. */
export async function settleEach<T, R>(items: readonly T[], compute: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  await settle(() => {
    while (results.length < items.length) {
      results.push(compute(items[results.length]!));
      paceMemory();
    }
  });
  return results;
}

/** Values that load once, by key, for code that runs under `settle`. */
export class Loader<V> {
  private readonly loaded = new Map<string, V>();
  private readonly loading = new Map<string, Promise<unknown>>();

  constructor(private readonly load: (key: string) => Promise<V>) {}

  /** The value for a key. */
  get(key: string): V {
    if (!this.loaded.has(key)) throw new NotLoaded(this.start(key));
    return this.loaded.get(key)!;
  }

  /** The values for several keys, loaded together. */
  getAll(keys: string[]): V[] {
    const absent = keys.filter((key) => !this.loaded.has(key));
    if (absent.length > 0) throw new NotLoaded(Promise.all(absent.map((key) => this.start(key))));
    return keys.map((key) => this.loaded.get(key)!);
  }

  private start(key: string): Promise<unknown> {
    if (!this.loading.has(key)) this.loading.set(key, this.load(key).then((value) => this.loaded.set(key, value)));
    return this.loading.get(key)!;
  }
}
