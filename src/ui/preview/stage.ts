import guestUrls from 'virtual:guest';
import { lazily, sleep } from '../../core/async.ts';
import { openFrame, openHolder, type Frame } from '../../runtime/sandbox/frame.ts';
import type { GuestCode } from '../../runtime/sandbox/job.ts';
import { SILENCE_MS } from '../../runtime/sandbox/supervise.ts';

const PULSE_MS = 1000;

const loadView = lazily(async () => (await (await fetch(guestUrls.view)).json()) as GuestCode);

/** The frames that previews are drawn in. The next one opens behind the last, so that an edit does not flicker. */
export function createStage(container: HTMLElement) {
  const holder = lazily(() =>
    openHolder(container, new URL('preview.html', document.baseURI).href, 'Touchstone preview', false),
  );
  const frames = new Set<Frame>();

  function closeAllBut(kept?: Frame) {
    for (const frame of frames) if (frame !== kept && frames.delete(frame)) frame.close();
  }

  return {
    closeAllBut,

    /** `onStuck` is told if drawing what the program sent keeps the frame from answering. */
    async open(onStuck: () => void) {
      const frame = await openFrame(...(await Promise.all([holder(), loadView()])));
      frames.add(frame);
      void (async () => {
        while (frames.has(frame) && (await frame.isAlive(SILENCE_MS))) await sleep(PULSE_MS);
        if (!frames.delete(frame)) return;
        frame.close();
        onStuck();
      })();
      return frame;
    },
  };
}

export type Stage = ReturnType<typeof createStage>;
