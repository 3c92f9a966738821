/** The value that `cache` holds for `key`, computed and stored on first use. */
export function remember<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, value = compute());
  return value;
}
