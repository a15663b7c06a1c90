import { createStore, getMany, keys, promisifyRequest as answerTo } from 'idb-keyval';
import { z } from 'zod';
import { DAY_MS } from '../core/limits.ts';
import { parseSession, type Session } from './format.ts';

/** `session` stays unparsed until it is opened, so that one from a newer release is still listed and never lost. */
const record = z.object({
  revision: z.number(),
  savedAt: z.number(),
  deletedAt: z.number().optional(),
  session: z.looseObject({ name: z.string(), events: z.unknown().optional() }),
});

export interface Listed {
  id: string;
  name: string;
  savedAt: number;
  /** It can still be brought back. */
  deletedAt?: number;
}

export const DAYS_TO_UNDO = 7;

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

  const change = (id: string, edit: (old: z.infer<typeof record>) => z.infer<typeof record>) =>
    transaction(async (store) => {
      const old = record.safeParse(await answerTo(store.get(id))).data;
      if (old) store.put(edit(old), id);
    });

  /** Deletes for good, unless another tab has just brought it back. */
  const purge = (id: string) =>
    transaction(async (store) => {
      if (!record.safeParse(await answerTo(store.get(id))).data?.deletedAt) return;
      store.delete(id);
      store.delete(eventsOf(id));
    });

  return {
    /** The one that was last worked on comes first. Those that were deleted long enough ago go for good. */
    async list(): Promise<Listed[]> {
      const ids = (await keys(database)).filter((key) => typeof key === 'string');
      const all = (await getMany<unknown>(ids, database)).flatMap((value, at) => {
        const { data } = record.safeParse(value);
        return data
          ? { id: ids[at]!, name: data.session.name, savedAt: data.savedAt, deletedAt: data.deletedAt }
          : [];
      });
      const expired = all.filter(({ deletedAt }) => deletedAt && now() - deletedAt > DAYS_TO_UNDO * DAY_MS);
      for (const { id } of expired) await purge(id);
      return all.filter((each) => !expired.includes(each)).sort((a, b) => b.savedAt - a.savedAt);
    },

    async load(id: string) {
      const [value, apart] = await database('readonly', (store) => read(store, id));
      const stored = record.safeParse(value).data;
      if (!stored || stored.deletedAt) return undefined;
      const events = apart.concat(stored.session.events ?? []);
      return {
        revision: stored.revision,
        savedAt: stored.savedAt,
        session: parseSession({ ...stored.session, events }),
      };
    },

    /** Gives the new revision. If another tab has changed or deleted it since `revision`, it says so and saves nothing. */
    async save(id: string, { events, ...session }: Session, revision = 0, savedAt = now()) {
      const clash = await transaction(async (store) => {
        const old = await answerTo<z.infer<typeof record> | undefined>(store.get(id));
        if (old?.deletedAt) return 'deleted' as const;
        if (old && old.revision !== revision) return 'changed' as const;
        const kept = old && lastSaved?.id === id && lastSaved.revision === revision ? lastSaved.events : [];
        const firstNew = events.findIndex((event, at) => event !== kept[at]);
        store.put({ revision: revision + 1, savedAt, session }, id);
        putEvents(store, id, events, firstNew < 0 ? events.length : firstNew);
      });
      return clash ?? (lastSaved = { id, revision: revision + 1, events }).revision;
    },

    rename: (id: string, name: string) =>
      change(id, (old) => ({ ...old, revision: old.revision + 1, session: { ...old.session, name } })),
    delete: (id: string) => change(id, (old) => ({ ...old, deletedAt: now() })),
    bringBack: (id: string) => change(id, (old) => ({ ...old, deletedAt: undefined })),
    purge,
  };
}

export type SessionStore = ReturnType<typeof createSessionStore>;
