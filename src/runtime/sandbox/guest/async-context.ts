import { native } from './native.ts';
import type { AnyFunction } from './plumbing.ts';

/** What each AsyncLocalStorage holds for the code that is running now. */
export const context = { current: new Map<object, unknown>() };

export function inContext<T>(stores: typeof context.current, run: () => T) {
  const before = context.current;
  context.current = stores;
  try {
    return run();
  } finally {
    context.current = before;
  }
}

export function bindContext<F extends AnyFunction>(callback: F) {
  const stores = context.current;
  return function (this: unknown, ...args: unknown[]) {
    return inContext(stores, () => callback.apply(this, args));
  } as F;
}

/**
 * No engine hook follows an `await`, so the loader rewrites `await x` as `await track(x)`. Reactions to
 * one promise run back to back, so the one added here restores the context just before the code resumes.
 */
function track(awaited: unknown) {
  const promise = Promise.resolve(awaited);
  const stores = context.current;
  const restore = () => void (context.current = stores);
  void native.then.call(promise, restore, restore);
  return promise;
}

function trackEach(source: Partial<AsyncIterable<unknown>> & Iterable<unknown>) {
  const iterator =
    source[Symbol.asyncIterator]?.() ??
    (async function* () {
      yield* source;
    })();
  return {
    [Symbol.asyncIterator]: () => ({
      next: () => track(iterator.next()),
      return: () => track(iterator.return?.() ?? { done: true }),
    }),
  };
}

export const TRACK = Symbol.for('touchstone.track');

export function followPromises() {
  Object.defineProperty(globalThis, TRACK, { value: { one: track, each: trackEach } });
  const bind = (handler: unknown) =>
    typeof handler === 'function' ? bindContext(handler as AnyFunction) : undefined;
  Promise.prototype.then = function then(this: Promise<unknown>, fulfilled: unknown, rejected: unknown) {
    return native.then.call(this, bind(fulfilled), bind(rejected));
  } as typeof native.then;
  globalThis.queueMicrotask = (callback) => native.queueMicrotask(bindContext(callback));
}
