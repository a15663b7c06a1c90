import { native } from '../native.ts';
import type { AnyFunction } from '../plumbing.ts';
import { timers } from '../timers.ts';

/** Code waits about this long to act out a slow server. A longer timer is a cache's or a poll's. */
const LONGEST_WAIT_MS = 2000;
const SETTLES_WITHIN_MS = 3000;
/** An animation or a chain of short timers may go on for ever, and after this it tells nothing new. */
const QUICK_TIMERS = { underMs: 100, inARow: 40 };

/**
 * A page never ends by itself, so a run of one ends when it has settled: when nothing is left but intervals,
 * long timers and those that keep setting themselves. These still fire for as long as the run lasts.
 */
export function endWhenSettled() {
  let deadline: number | undefined;
  let chain = 0;

  function setTimeout(callback: AnyFunction, ms = 0, ...args: unknown[]) {
    const depth = chain + 1;
    const run = () => {
      chain = depth;
      try {
        callback(...args);
      } finally {
        chain = 0;
      }
    };
    const timer = timers.setTimeout(typeof callback === 'function' ? run : callback, ms);
    const isLate = ms > LONGEST_WAIT_MS || native.now() + Number(ms) > (deadline ?? Infinity);
    return isLate || (ms < QUICK_TIMERS.underMs && depth > QUICK_TIMERS.inARow) ? timer.unref() : timer;
  }
  const setInterval = (...args: Parameters<typeof timers.setInterval>) => timers.setInterval(...args).unref();
  Object.assign(globalThis, { setTimeout, setInterval });

  /** Loading takes none of the page's time. */
  return { startClock: () => void (deadline = native.now() + SETTLES_WITHIN_MS) };
}
