// A worker that is closed or killed fires no event. But it holds a lock for as long as it lives, which the page can wait for.

/** A worker's first message: why it could not start, or the name of its lock where the browser gives one. */
export interface Greeting {
  problem?: string;
  lock?: string;
}

export function announceReady(greet: (greeting: Greeting) => void) {
  const lock = `touchstone-worker-${Math.random()}`;
  const hold = async () => navigator.locks.request(lock, () => new Promise(() => greet({ lock })));
  hold().catch(() => greet({}));
}

export const onDeath = (lock: string, listener: () => void) =>
  void navigator.locks.request(lock, listener).catch(() => {});
