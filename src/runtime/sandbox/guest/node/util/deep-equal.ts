import { noteGap } from '../../gaps.ts';
import { bytesIn } from '../buffer/encodings.ts';
import { types } from './types.ts';

/** `partial` asks only that `actual` holds all that `expected` does. `shape` is strict, but for prototypes. */
export type Comparison = 'loose' | 'strict' | 'shape' | 'partial';

type Value = Record<PropertyKey, unknown>;
const isObject = (value: unknown): value is Value => typeof value === 'object' && value !== null;
const tagOf = (value: unknown) => Object.prototype.toString.call(value);
const isEnumerable = (value: object, key: PropertyKey) =>
  Object.prototype.propertyIsEnumerable.call(value, key);
const isIndex = (key: PropertyKey) => typeof key === 'string' && String(Number(key) >>> 0) === key;

/** What an object really is, which decides where it keeps its content. A prototype can be faked. */
const KINDS = {
  array: Array.isArray,
  view: ArrayBuffer.isView,
  error: (value: unknown) => value instanceof Error || types.isNativeError(value),
  url: (value: unknown) => value instanceof URL,
  key: types.isKeyObject,
  date: types.isDate,
  regExp: types.isRegExp,
  map: types.isMap,
  set: types.isSet,
  memory: types.isAnyArrayBuffer,
  cryptoKey: types.isCryptoKey,
  opaque: (value: unknown) => types.isWeakMap(value) || types.isWeakSet(value) || types.isPromise(value),
  Number: types.isNumberObject,
  String: types.isStringObject,
  Boolean: types.isBooleanObject,
  BigInt: types.isBigIntObject,
  Symbol: types.isSymbolObject,
};
type Kind = keyof typeof KINDS | undefined;
const kindOf = (value: object) =>
  tagOf(value) === '[object Object]' && !(value instanceof Error) && !Array.isArray(value)
    ? undefined
    : (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind!](value));

const sameClass = (a: Value, b: Value) =>
  a.constructor !== undefined && !Object.hasOwn(a, 'constructor')
    ? a.constructor === b.constructor
    : Object.getPrototypeOf(a) === Object.getPrototypeOf(b);

export function deepEqual(first: unknown, second: unknown, mode: Comparison) {
  const isPartial = mode === 'partial';
  const visiting = new Set<object>();
  const fits = (size: number, wanted: number) => (isPartial ? size >= wanted : size === wanted);

  /** In a partial comparison, the wanted items need only come in the same order. */
  function sameItems(items: ArrayLike<unknown>, wanted: ArrayLike<unknown>, same = equal) {
    if (!fits(items.length, wanted.length)) return false;
    let found = 0;
    for (let at = 0; at < items.length && found < wanted.length; at++)
      if (same(items[at], wanted[found])) found++;
      else if (!isPartial) return false;
    return found === wanted.length;
  }

  /** Each wanted entry has a match of its own. Keys that both sides hold are paired off without a search. */
  function sameEntries(held: Map<unknown, unknown>, wanted: Map<unknown, unknown>) {
    if (!fits(held.size, wanted.size)) return false;
    const unpaired = [...wanted].filter(
      ([key, value]) => !(held.has(key) && equal(held.get(key), value) && held.delete(key)),
    );
    return unpaired.every(([key, value]) => {
      for (const entry of held)
        if (equal(entry[0], key) && equal(entry[1], value)) return held.delete(entry[0]);
    });
  }

  function sameErrors(a: Value, b: Value) {
    const isAsked = (key: string) => !isPartial || (b[key] !== undefined && b[key] !== '');
    const [hasCause, wantsCause] = [Object.hasOwn(a, 'cause'), Object.hasOwn(b, 'cause')];
    if (hasCause !== wantsCause && (wantsCause || !isPartial)) return false;
    return ['message', 'name', 'cause', 'errors'].every(
      (key) => isEnumerable(b, key) || !isAsked(key) || equal(a[key], b[key]),
    );
  }

  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- `kind` says what they are
  function sameContent(kind: Kind, a: any, b: any) {
    switch (kind) {
      case undefined:
        return true;
      case 'array':
        return fits(a.length, b.length) && (!isPartial || sameItems(itemsOf(a), itemsOf(b)));
      case 'view':
      case 'memory':
        if (mode === 'loose' && /Float/.test(tagOf(a))) return sameItems(a, b, (x, y) => x === y);
        return sameItems(bytesIn(a), bytesIn(b), Object.is);
      case 'error':
        return sameErrors(a, b);
      case 'url':
        return a.href === b.href;
      case 'key':
        return a.equals(b);
      case 'date':
        return Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b));
      case 'regExp':
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case 'map':
        return sameEntries(new Map(a), new Map(b));
      case 'set':
        return sameEntries(asMap(a), asMap(b));
      case 'cryptoKey':
        return (noteGap('comparing two CryptoKeys'), false);
      case 'opaque':
        return false;
      default: {
        const valueOf = globalThis[kind].prototype.valueOf as () => unknown;
        return Object.is(valueOf.call(a), valueOf.call(b));
      }
    }
  }

  function keysOf(value: Value, kind: Kind) {
    const symbols = mode === 'loose' ? [] : Object.getOwnPropertySymbols(value);
    const keys = [...Object.keys(value), ...symbols.filter((key) => isEnumerable(value, key))];
    return kind === 'view' || (kind === 'array' && isPartial) ? keys.filter((key) => !isIndex(key)) : keys;
  }

  function sameObjects(a: Value, b: Value) {
    const kind = kindOf(a);
    const wantedKeys = keysOf(b, kind);
    return (
      kind === kindOf(b) &&
      fits(keysOf(a, kind).length, wantedKeys.length) &&
      Boolean(sameContent(kind, a, b)) &&
      wantedKeys.every((key) => isEnumerable(a, key) && equal(a[key], b[key]))
    );
  }

  function equal(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return mode === 'loose' && !isObject(a) && !isObject(b) && a == b;
    if (tagOf(a) !== tagOf(b) || (mode === 'strict' && !sameClass(a, b))) return false;
    // Two cycles are the same if they close at the same step.
    if (visiting.has(a) || visiting.has(b)) return visiting.has(a) && visiting.has(b);
    visiting.add(a).add(b);
    const result = sameObjects(a, b);
    visiting.delete(a);
    visiting.delete(b);
    return result;
  }
  return equal(first, second);
}

const itemsOf = (array: unknown[]) =>
  Object.entries(array).flatMap(([key, item]) => (isIndex(key) ? [item] : []));
const asMap = (set: Set<unknown>) => new Map(Array.from(set, (item) => [item, true]));
