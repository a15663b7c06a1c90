import { LIMITS } from '../../core/limits.ts';

/** A run's time limit. Loading packages is ours to answer for, so it has an allowance of its own. */
export function createRunClock(timeoutMs: number, onEnd: (whileLoading: boolean) => void) {
  const left = { running: timeoutMs, loading: LIMITS.loadingMs };
  let phase: keyof typeof left = 'running';
  let since = performance.now();
  let loadedMs = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function enter(next: typeof phase) {
    clearTimeout(timer);
    left[phase] -= performance.now() - since;
    if (phase === 'loading') loadedMs += performance.now() - since;
    [phase, since] = [next, performance.now()];
    // A program that switches all the time would keep any timer from firing.
    if (left[phase] <= 0) return onEnd(phase === 'loading');
    timer = setTimeout(onEnd, left[phase], phase === 'loading');
  }
  enter('running');

  return {
    setLoading: (isLoading: boolean) => enter(isLoading ? 'loading' : 'running'),
    /** Starts again, by default with the program's whole time. */
    renew(ms = timeoutMs) {
      [left.running, left.loading, since] = [ms, LIMITS.loadingMs, performance.now()];
      enter('running');
    },
    /** Gives the time that was spent loading. */
    stop() {
      clearTimeout(timer);
      return Math.round(loadedMs + (phase === 'loading' ? performance.now() - since : 0));
    },
  };
}
