/** A time limit that can stand still, so that waiting for a person is not counted as work. */
export function startTimer(limitMs: number, now: () => number) {
  const expiry = new AbortController();
  let used = 0;
  let since: number | undefined;
  let timeout: ReturnType<typeof setTimeout>;
  const usedMs = () => used + (since === undefined ? 0 : now() - since);

  function run() {
    since = now();
    timeout = setTimeout(() => expiry.abort(), limitMs - used);
  }
  function stop() {
    clearTimeout(timeout);
    used = usedMs();
    since = undefined;
  }
  run();
  return {
    signal: expiry.signal,
    usedMs,
    stop,
    async pausedFor<T>(wait: () => Promise<T>) {
      stop();
      try {
        return await wait();
      } finally {
        run();
      }
    },
  };
}

export type Timer = ReturnType<typeof startTimer>;
