/** The value stored under a key, computed on first use. */
export function memo<K, V>(
  store: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  compute: () => NoInfer<V>,
): V {
  if (!store.has(key)) store.set(key, compute());
  return store.get(key) as V;
}
