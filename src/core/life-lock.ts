// A worker that is closed or killed fires no event. But it holds a lock for as long as it lives, which the page can wait for.

/** For a worker: says that it is ready, with the name of its lock where the browser gives one. */
export function announceReady(post: (lock?: string) => void) {
  const name = `touchstone-worker-${Math.random()}`;
  const hold = async () => navigator.locks.request(name, () => new Promise(() => post(name)));
  hold().catch(() => post());
}

export const onDeath = (lock: string, listener: () => void) =>
  void navigator.locks.request(lock, listener).catch(() => {});
