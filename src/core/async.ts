import type { Service } from './rpc.ts';

/** Callers with the same key share one promise while it is pending; a failure is never remembered. */
export function shareInFlight<T>() {
  const pending = new Map<string, Promise<T>>();
  return (key: string, start: () => Promise<T>) => {
    let promise = pending.get(key);
    if (!promise) pending.set(key, (promise = start().finally(() => pending.delete(key))));
    return promise;
  };
}

/** Loads on first use and keeps the value; after a failure the next use tries again. */
export function lazily<T>(load: () => Promise<T>) {
  let promise: Promise<T> | undefined;
  return () =>
    (promise ??= load().catch((error: unknown) => {
      promise = undefined;
      throw error;
    }));
}

/** The promise's value, or `undefined` once `ms` have passed. The work itself goes on. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout>;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), ms)));
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

export const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

/** Resolves once `signal` has aborted, which it may have already. After `until` it no longer listens. */
export const aborted = (signal?: AbortSignal, until?: AbortSignal) =>
  new Promise<undefined>((resolve) => {
    if (signal?.aborted) resolve(undefined);
    signal?.addEventListener('abort', () => resolve(undefined), { signal: until });
  });

/** Rejects once `signal` aborts, also where the work cannot be stopped. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal) {
  return new Promise<T>((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** A service whose every method goes to `call`. */
export const serviceCalling = <Methods>(call: (method: string, args: unknown[]) => Promise<unknown>) =>
  new Proxy(
    {},
    {
      // With a `then`, it would be taken for a promise when an async function returns it.
      get: (_target, method: string) =>
        method === 'then' ? undefined : (...args: unknown[]) => call(method, args),
    },
  ) as Methods;

/** A service whose every method first waits for `load`. */
export const lazyService = <Methods extends object>(load: () => Promise<Methods>) =>
  serviceCalling<Service<Methods>>(async (method, args) =>
    ((await load()) as Record<string, (...given: unknown[]) => unknown>)[method]!(...args),
  );
