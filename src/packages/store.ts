import { createStore, get, set } from 'idb-keyval';

/** A cache. Neither method rejects: whatever it fails to keep is fetched again. */
export interface Store {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
}

export function createBrowserStore(): Store {
  const database = createStore('touchstone-packages', 'cache-1');
  // Storage can be blocked or full; installing must work all the same.
  async function attempt<T>(action: () => Promise<T>) {
    try {
      return await action();
    } catch {
      return undefined;
    }
  }
  return {
    get: (key) => attempt(() => get(key, database)),
    set: (key, value) => attempt(() => set(key, value, database)),
  };
}
