import { createStore, getMany, keys, promisifyRequest as answerTo } from 'idb-keyval';
import { z } from 'zod';
import { parseSession, type Session } from './format.ts';

/** `session` stays unparsed until it is opened, so that one from a newer release is still listed and never lost. */
const record = z.object({
  revision: z.number(),
  savedAt: z.number(),
  session: z.looseObject({ name: z.string(), events: z.unknown().optional() }),
});

export interface Listed {
  id: string;
  name: string;
  savedAt: number;
}

// A session is one record under its id. The events of its conversation are records under `[id, index]`, so that a
// save writes only the new ones. Those that a session's own record holds come after them.
const eventsOf = (id: string, from = 0) => IDBKeyRange.bound([id, from], [id, Infinity]);

const read = (store: IDBObjectStore, id: string) =>
  Promise.all([answerTo<unknown>(store.get(id)), answerTo<unknown[]>(store.getAll(eventsOf(id)))]);

function putEvents(store: IDBObjectStore, id: string, events: unknown[], from = 0) {
  store.delete(eventsOf(id, from));
  for (let at = from; at < events.length; at++) store.put(events[at], [id, at]);
}

/** Sessions in IndexedDB, apart from the package cache. Each method rejects if the storage is blocked or full. */
export function createSessionStore(now: () => number) {
  const database = createStore('touchstone-sessions', 'sessions');
  let lastSaved: { id: string; revision: number; events: Session['events'] } | undefined;

  /** All of `work` is written, or none of it. */
  const transaction = <T>(work: (store: IDBObjectStore) => Promise<T>) =>
    database('readwrite', async (store) => {
      const done = work(store).catch((error: unknown) => {
        if (!store.transaction.error) store.transaction.abort();
        throw error;
      });
      return (await Promise.all([done, answerTo(store.transaction)]))[0];
    });

  return {
    /** Newest first. */
    async list(): Promise<Listed[]> {
      const ids = (await keys(database)).filter((key) => typeof key === 'string');
      const all = (await getMany<unknown>(ids, database)).flatMap((value, at) => {
        const { data } = record.safeParse(value);
        return data ? { id: ids[at]!, name: data.session.name, savedAt: data.savedAt } : [];
      });
      return all.sort((a, b) => b.savedAt - a.savedAt);
    },

    async load(id: string) {
      const [value, apart] = await database('readonly', (store) => read(store, id));
      const stored = record.safeParse(value).data;
      if (!stored) return undefined;
      const events = apart.concat(stored.session.events ?? []);
      return { revision: stored.revision, session: parseSession({ ...stored.session, events }) };
    },

    /** Saves unless another tab has saved since `revision`. Gives the new revision if it did. */
    async save(id: string, { events, ...session }: Session, revision = 0) {
      const isSaved = await transaction(async (store) => {
        const old = await answerTo<z.infer<typeof record> | undefined>(store.get(id));
        if (old && old.revision !== revision) return false;
        const kept = old && lastSaved?.id === id && lastSaved.revision === revision ? lastSaved.events : [];
        const firstNew = events.findIndex((event, at) => event !== kept[at]);
        store.put({ revision: revision + 1, savedAt: now(), session }, id);
        putEvents(store, id, events, firstNew < 0 ? events.length : firstNew);
        return true;
      });
      return isSaved ? (lastSaved = { id, revision: revision + 1, events }).revision : undefined;
    },

    /** Gives the way to undo it. */
    async delete(id: string) {
      const [old, events] = await transaction(async (store) => {
        const whole = await read(store, id);
        store.delete(id);
        store.delete(eventsOf(id));
        return whole;
      });
      return () =>
        transaction(async (store) => {
          if (await answerTo(store.count(id))) return;
          store.put(old, id);
          putEvents(store, id, events);
        });
    },
  };
}

export type SessionStore = ReturnType<typeof createSessionStore>;
