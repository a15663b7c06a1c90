import { archiveEnds, keptArchive } from '../packages/archive-schema.ts';
import type { Store } from '../packages/store.ts';

export const ENDS_HEADER = 'x-archive-ends';

/** A store of archives that the command line keeps for its headless page, at the address that it gives to `connect`. */
export function createServedStore(fetch: typeof globalThis.fetch) {
  const { promise: address, resolve: connect } = Promise.withResolvers<string>();
  const addressOf = async (key: string) => (await address) + encodeURIComponent(key);
  const writes = new Set<Promise<void>>();

  async function read(key: string) {
    const response = await fetch(await addressOf(key));
    const ends = response.headers.get(ENDS_HEADER);
    return ends
      ? { archive: { blob: await response.blob(), ends: archiveEnds.parse(JSON.parse(ends)) } }
      : undefined;
  }

  async function write(key: string, value: unknown) {
    const { blob, ends } = keptArchive.parse(value).archive;
    await fetch(await addressOf(key), {
      method: 'PUT',
      body: blob,
      headers: { [ENDS_HEADER]: JSON.stringify(ends) },
    });
  }

  const store: Store = {
    get: (key) => read(key).catch(() => undefined),
    set(key, value) {
      const writing = write(key, value).catch(() => {});
      writes.add(writing);
      return writing.finally(() => writes.delete(writing));
    },
  };
  return { ...store, connect, written: () => Promise.all(writes) };
}

export type ServedStore = ReturnType<typeof createServedStore>;
