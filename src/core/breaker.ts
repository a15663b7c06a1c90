const OPEN_MS = 30_000;

/** Opens after `failures` in a row, so that callers stop waiting on a service that is down. A success closes it. */
export function createBreaker(failures: number, now: () => number) {
  let inARow = 0;
  let lastFailure = 0;
  return {
    /** 0 when it is closed, or when enough time has passed for another try. */
    openForMs: () => (inARow < failures ? 0 : Math.max(0, lastFailure + OPEN_MS - now())),
    succeeded: () => void (inARow = 0),
    failed() {
      inARow++;
      lastFailure = now();
    },
  };
}

export type Breaker = ReturnType<typeof createBreaker>;

/** Doubles with each attempt from 0, and is spread so that callers who failed together do not return together. */
export const backoffMs = (firstMs: number, attempt: number) =>
  Math.round(firstMs * 2 ** attempt * (0.5 + Math.random()));
