const KEPT = 50_000;

/** A resolver that goes back asks about the same few thousand texts millions of times. */
export function remembering<Key, Value extends NonNullable<unknown> | null>(compute: (key: Key) => Value) {
  const known = new Map<Key, Value>();
  return (key: Key) => {
    let value = known.get(key);
    if (value !== undefined) return value;
    if (known.size >= KEPT) known.clear();
    known.set(key, (value = compute(key)));
    return value;
  };
}
