/** Remembers what `build` gives for each key. */
export function memoized<K, V>(build: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, build(key));
    return known.get(key)!;
  };
}

/** Runs `build` on first use only. */
export function lazy<V>(build: () => V): () => V {
  const remembered = memoized<void, V>(build);
  return () => remembered();
}

/** As `memoized`, but a result is freed with its argument. */
export function weaklyMemoized<K extends object, V>(build: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => known.get(key) ?? known.set(key, build(key)).get(key)!;
}
