import { keptArchive } from '../../packages/archive-schema.ts';
import type { Store } from '../../packages/store.ts';
import type { Frame } from '../../runtime/sandbox/frame.ts';
import type { GuestCode } from '../../runtime/sandbox/job.ts';
import type { Start } from './job.ts';
import { didNotStart, perform } from './perform.ts';

export interface InterpreterOptions {
  openFrame(code: GuestCode): Promise<Frame>;
  /** Our code and Pyodide's files. It is called for each frame, so it should keep what it has loaded. */
  load(): Promise<{ guest: GuestCode; engine: Start['engine'] }>;
  store: Store;
}

/**
 * Frames in which Python is starting. It takes seconds to start from nothing, so that is done once, in a frame that
 * runs no code but ours, and every other frame begins from a copy of that one's memory.
 */
export function createInterpreters({ openFrame, load, store }: InterpreterOptions) {
  let snapshot: Promise<Blob> | undefined;
  let trustsStore = true;

  async function start(from?: Blob) {
    const { guest, engine } = await load();
    const frame = await openFrame(guest);
    frame.guest.postMessage({ engine, snapshot: from } satisfies Start);
    return frame;
  }

  async function findSnapshot() {
    const key = `python-snapshot ${(await load()).guest.version}`;
    const kept = trustsStore ? keptArchive.safeParse(await store.get(key)).data : undefined;
    if (kept) return kept.archive.blob;
    let blob: Blob | undefined;
    const { stderr } = await perform(
      await start(),
      { type: 'snapshot' },
      { onMessage: (message) => message.type === 'snapshot' && (blob = new Blob([message.bytes])) },
    );
    if (!blob) throw didNotStart(stderr.trim() || 'it could not be saved');
    void store.set(key, { archive: { blob, ends: [blob.size] } });
    return blob;
  }

  return {
    async open() {
      snapshot ??= findSnapshot().catch((error: unknown) => {
        snapshot = undefined;
        throw error;
      });
      return start(await snapshot);
    },
    /** For a snapshot that would not load, as when the browser has dropped its file. */
    discardSnapshot() {
      [snapshot, trustsStore] = [undefined, false];
    },
  };
}
