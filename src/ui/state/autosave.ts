import pLimit from 'p-limit';
import { messageOf } from '../../core/failure.ts';
import { declaredIn, placesIn, type Lockfile } from '../../packages/lockfile.ts';
import type { Session } from '../../session/format.ts';
import type { SessionStore } from '../../session/store.ts';

export const storageProblem = (error: unknown) =>
  `${(error as Error | null)?.name === 'QuotaExceededError' ? "The browser's storage is full" : `The browser's storage is not available (${messageOf(error)})`}, so your work is not being saved. Export it from Sessions.`;

const isSameTree = (a: Lockfile, b: Lockfile) =>
  a === b || (!a.expected === !b.expected && JSON.stringify(placesIn(a)) === JSON.stringify(placesIn(b)));

const hasSameVersions = (a: Session, b: Session) =>
  isSameTree(a.lockfile, b.lockfile) && JSON.stringify(a.python?.wheels) === JSON.stringify(b.python?.wheels);

/** What makes an example or a link worth saving. Its versions being filled in, or another file being shown, does not. */
const essenceOf = ({
  name,
  files,
  events,
  lockfile,
  python,
  recorded,
  target,
  tarballs,
  env,
  routes,
}: Session) => [
  name,
  files,
  events,
  JSON.stringify([declaredIn(lockfile).sort((a, b) => a.alias.localeCompare(b.alias)), recorded]),
  String(python?.requirements.toSorted()),
  target,
  env,
  routes,
  Object.keys(tarballs).join(),
  String(lockfile.withheld),
  lockfile.legacyPeerDeps === true,
];

export interface Place {
  id: string;
  revision?: number;
}

interface Listeners {
  onSaved(place: Place): void;
  onProblem(message: string): void;
  /** Another tab has changed or deleted the same session. This one goes on as a copy. */
  onForked(why: 'changed' | 'deleted'): void;
}

/** Saves each change at once, one write at a time, so that a killed tab loses at most the write under way. */
export function createAutosave(store: SessionStore, place: Place, opened: Session, listeners: Listeners) {
  let saved = essenceOf(opened);
  let written = opened;
  let latest = opened;
  const inTurn = pLimit(1);
  const isUnsaved = () =>
    essenceOf(latest).some((part, at) => part !== saved[at]) ||
    (place.revision !== undefined && !hasSameVersions(latest, written));

  async function write() {
    while (isUnsaved()) {
      const session = latest;
      const revision = await store.save(place.id, session, place.revision);
      if (typeof revision === 'string') {
        place = { id: crypto.randomUUID() };
        saved = [];
        listeners.onForked(revision);
      } else {
        [saved, written] = [essenceOf(session), session];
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
