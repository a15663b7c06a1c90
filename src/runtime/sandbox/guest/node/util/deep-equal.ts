import { types } from './types.ts';

/** `partial` asks only that `actual` holds all that `expected` does. */
export type Comparison = 'loose' | 'strict' | 'partial';

type Value = Record<PropertyKey, unknown>;
const isObject = (value: unknown): value is Value => typeof value === 'object' && value !== null;
const tagOf = (value: unknown) => Object.prototype.toString.call(value);

/** What an object holds besides its enumerable properties. */
function contentOf(value: object): unknown[] {
  if (types.isDate(value) || types.isBoxedPrimitive(value)) return [value.valueOf()];
  if (value instanceof RegExp) return [value.source, value.flags, value.lastIndex];
  if (value instanceof Error)
    return [value.message, value.name, value.cause, (value as AggregateError).errors];
  if (value instanceof URL) return [value.href];
  if (value instanceof DataView) return [...new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
  return types.isAnyArrayBuffer(value) ? [...new Uint8Array(value as ArrayBuffer)] : [];
}

export function deepEqual(first: unknown, second: unknown, mode: Comparison) {
  const visiting = new Map<object, Set<object>>();
  const keysOf = (value: Value) =>
    Reflect.ownKeys(value).filter(
      (key) =>
        Object.prototype.propertyIsEnumerable.call(value, key) &&
        (mode !== 'loose' || typeof key === 'string'),
    );

  /** Each wanted item has a match of its own: anywhere, or `inOrder` after the one before. */
  function allFound(items: unknown[], wanted: unknown[], inOrder = false) {
    if (mode !== 'partial' && items.length !== wanted.length) return false;
    return wanted.every((item) => {
      const at = items.findIndex((candidate) => equal(candidate, item));
      items.splice(inOrder ? 0 : at, inOrder ? at + 1 : 1);
      return at >= 0;
    });
  }

  function sameObjects(a: Value, b: Value) {
    if (tagOf(a) !== tagOf(b)) return false;
    if (mode === 'strict' && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (types.isWeakMap(a) || types.isWeakSet(a) || types.isPromise(a)) return false;
    if (Array.isArray(a) && Array.isArray(b)) {
      if (mode === 'partial') return allFound([...a], b, true);
      if (a.length !== b.length) return false;
    }
    const [held, wanted] = [contentOf(a), contentOf(b)];
    if (held.length !== wanted.length || !held.every((part, at) => equal(part, wanted[at]))) return false;
    if ((a instanceof Map && b instanceof Map) || (a instanceof Set && b instanceof Set))
      if (!allFound([...a], [...b])) return false;
    const [keys, wantedKeys] = [new Set(keysOf(a)), keysOf(b)];
    if (mode !== 'partial' && keys.size !== wantedKeys.length) return false;
    return wantedKeys.every((key) => keys.has(key) && equal(a[key], b[key]));
  }

  function equal(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return mode === 'loose' && !isObject(a) && !isObject(b) && a == b;
    if (visiting.get(a)?.has(b)) return true;
    visiting.set(a, (visiting.get(a) ?? new Set()).add(b));
    const result = sameObjects(a, b);
    visiting.get(a)!.delete(b);
    return result;
  }
  return equal(first, second);
}
