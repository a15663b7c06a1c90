import { createStore, del, entries, get, update } from 'idb-keyval';
import { z } from 'zod';
import { parseSession, type Session } from './format.ts';

/** `session` stays unparsed until it is opened, so that one from a newer release is still listed and never lost. */
const record = z.object({
  revision: z.number(),
  savedAt: z.number(),
  session: z.looseObject({ name: z.string() }),
});

export interface Listed {
  id: string;
  name: string;
  savedAt: number;
}

/** Sessions in IndexedDB, apart from the package cache. Each method rejects if the storage is blocked or full. */
export function createSessionStore(now: () => number) {
  const database = createStore('touchstone-sessions', 'sessions');
  return {
    /** Newest first. */
    async list(): Promise<Listed[]> {
      const all = (await entries<string>(database)).flatMap(([id, value]) => {
        const { data } = record.safeParse(value);
        return data ? { id, name: data.session.name, savedAt: data.savedAt } : [];
      });
      return all.sort((a, b) => b.savedAt - a.savedAt);
    },

    async load(id: string) {
      const stored = record.safeParse(await get(id, database)).data;
      return stored && { revision: stored.revision, session: parseSession(stored.session) };
    },

    /** Saves in one transaction, unless another tab has saved since `revision`. Gives the new revision if it did. */
    async save(id: string, session: Session, revision = 0) {
      let saved: number | undefined;
      await update(
        id,
        (old?: z.infer<typeof record>) =>
          old && old.revision !== revision
            ? old
            : { revision: (saved = revision + 1), savedAt: now(), session },
        database,
      );
      return saved;
    },

    /** Gives the way to undo it. */
    async delete(id: string) {
      const old: unknown = await get(id, database);
      await del(id, database);
      return () => update(id, (newer: unknown) => newer ?? old, database);
    },
  };
}

export type SessionStore = ReturnType<typeof createSessionStore>;
