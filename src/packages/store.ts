import { createStore, delMany, get, set, update } from 'idb-keyval';
import { LIMITS } from '../core/limits.ts';

/** A cache. Neither method rejects: whatever it fails to keep is fetched again. */
export interface Store {
  get(key: string): Promise<unknown>;
  /** It may give the value as it is now kept, to be used in place of the one in memory. */
  set<Value>(key: string, value: Value): Promise<Value | void>;
}

/** By key, the size of each entry, in the order of their last use. */
type Ledger = Map<string, number>;

const LEDGER = 'ledger';
const SETTLE_MS = 500;
const SMALL_ENTRY_BYTES = 2000;

const sizeOf = (value: unknown) =>
  (value as { archive?: { blob: Blob } }).archive?.blob.size ?? SMALL_ENTRY_BYTES;

/** Moves `used` to the ledger's end, and takes from its start until the rest fits. Gives the keys that were taken. */
export function evict(ledger: Ledger, used: Ledger, maxBytes: number) {
  for (const key of used.keys()) ledger.delete(key);
  for (const [key, size] of used) ledger.set(key, size);
  let total = [...ledger.values()].reduce((sum, size) => sum + size, 0);
  const evicted = [];
  for (const [key, size] of ledger) {
    if (total <= maxBytes) break;
    total -= size;
    ledger.delete(key);
    evicted.push(key);
  }
  return evicted;
}

/** Sessions are in another database, so nothing here can evict one. */
export function createBrowserStore(): Store {
  const database = createStore('touchstone-packages', 'cache-1');
  let used: Ledger = new Map();

  // Storage can be blocked or full; installing must work all the same.
  async function attempt<T>(action: () => Promise<T>) {
    try {
      return await action();
    } catch {
      return undefined;
    }
  }

  async function settle() {
    const recent = used;
    used = new Map();
    // Half of the quota is left for sessions.
    const { quota = Infinity } = (await attempt(() => navigator.storage.estimate())) ?? {};
    let evicted: string[] = [];
    const reckon = (ledger: Ledger = new Map()) => (
      (evicted = evict(ledger, recent, Math.min(LIMITS.cacheBytes, quota / 2))),
      ledger
    );
    await update(LEDGER, reckon, database);
    await delMany(evicted, database);
  }

  function noteUse(key: string, value: unknown) {
    if (!used.size) setTimeout(() => attempt(settle), SETTLE_MS);
    used.set(key, sizeOf(value));
  }

  return {
    async get(key) {
      const value = await attempt(() => get<unknown>(key, database));
      if (value) noteUse(key, value);
      return value;
    },
    // Nobody need wait for the write: a later read of the same database comes after it.
    set: async (key, value) => void attempt(() => set(key, value, database).then(() => noteUse(key, value))),
  };
}
