import type { Frame } from './frame.ts';
import { SILENCE_MS } from './supervise.ts';

/** Keeps one frame opened ahead of the run that will take it. */
export function createSpare(openFrame: () => Promise<Frame>) {
  let spare: Promise<Frame | undefined> | undefined;
  return {
    warmUp: () => void (spare ??= openFrame().catch(() => undefined)),
    /** As `warmUp`, in the frame of a run that is under way. */
    warmUpBeside: (frame: Frame) => void (spare ??= frame.another().catch(() => undefined)),
    discard() {
      void spare?.then((frame) => frame?.close());
      spare = undefined;
    },
    async takeFrame() {
      const waiting = spare;
      spare = undefined;
      const frame = await waiting;
      // Frames may share a process, and so may have died with the one before.
      if (await frame?.isAlive(SILENCE_MS)) return frame!;
      frame?.close();
      return openFrame();
    },
  };
}
