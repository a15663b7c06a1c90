import pLimit from 'p-limit';
import { messageOf } from '../../core/failure.ts';
import { declaredIn } from '../../packages/lockfile.ts';
import type { Session } from '../../session/format.ts';
import type { SessionStore } from '../../session/store.ts';

export const storageProblem = (error: unknown) =>
  `${(error as Error | null)?.name === 'QuotaExceededError' ? "The browser's storage is full" : `The browser's storage is not available (${messageOf(error)})`}, so your work is not being saved. Export it from Sessions.`;

/** What makes a session worth saving again. Its versions being filled in, or another file being shown, does not. */
const essenceOf = ({ name, files, events, lockfile, recorded }: Session) => [
  name,
  files,
  events,
  JSON.stringify([declaredIn(lockfile).sort((a, b) => a.alias.localeCompare(b.alias)), recorded]),
  lockfile.legacyPeerDeps === true,
];

export interface Place {
  id: string;
  revision?: number;
}

interface Listeners {
  onSaved(place: Place): void;
  onProblem(message: string): void;
  /** Another tab has saved the same session. This one goes on as a copy. */
  onForked(): void;
}

/** Saves each change at once, one write at a time, so that a killed tab loses at most the write under way. */
export function createAutosave(store: SessionStore, place: Place, opened: Session, listeners: Listeners) {
  let saved = essenceOf(opened);
  let latest = opened;
  const inTurn = pLimit(1);
  const isUnsaved = () => essenceOf(latest).some((part, at) => part !== saved[at]);

  async function write() {
    while (isUnsaved()) {
      const session = latest;
      const revision = await store.save(place.id, session, place.revision);
      if (revision === undefined) {
        place = { id: crypto.randomUUID() };
        listeners.onForked();
      } else {
        saved = essenceOf(session);
        listeners.onSaved((place = { ...place, revision }));
      }
    }
  }

  function note(session: Session) {
    latest = session;
    return inTurn(write).catch((error: unknown) => listeners.onProblem(storageProblem(error)));
  }

  return {
    note,
    isUnsaved,
    /** Saves even what has not changed. */
    force: (session: Session) => ((saved = []), note(session)),
  };
}
