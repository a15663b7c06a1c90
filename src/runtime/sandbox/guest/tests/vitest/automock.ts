import type { AnyFunction } from '../../plumbing.ts';

const LANGUAGE: unknown[] = [null, Object.prototype, Function.prototype];

function keysOf(value: object) {
  const keys = new Set<string>();
  for (let scope = value; !LANGUAGE.includes(scope); scope = Object.getPrototypeOf(scope) as object)
    for (const key of Object.getOwnPropertyNames(scope)) keys.add(key);
  const isOfEveryFunction = (key: string) => /^(length|name|arguments|caller)$/.test(key);
  return [...keys].filter(
    (key) => key !== 'constructor' && !(typeof value === 'function' && isOfEveryFunction(key)),
  );
}

/** An automatic mock for Vitest before 2.1, which keeps its own inside its module loader. */
export function automock(
  value: unknown,
  createSpy: () => AnyFunction,
  made = new Map<unknown, unknown>(),
): unknown {
  if (made.has(value)) return made.get(value);
  if (Array.isArray(value)) return [];
  const isWalked = /Object|Module|Function/.test(Object.prototype.toString.call(value).slice(8));
  if (!isWalked) return value;
  const mock = typeof value === 'function' ? createSpy() : {};
  made.set(value, mock);
  const isModule = (value as Record<symbol, unknown>)[Symbol.toStringTag] === 'Module';
  for (const key of keysOf(value as object)) {
    const isGetter = !isModule && Object.getOwnPropertyDescriptor(value, key)?.get;
    try {
      if (!isGetter) Reflect.set(mock, key, automock(Reflect.get(value as object, key), createSpy, made));
    } catch {
      // An inherited getter may refuse to be read off a prototype.
    }
  }
  return mock;
}
