import { AbortError } from '../errors.ts';
import { timers } from '../timers.ts';

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

function wait<T>(
  start: (done: () => void) => { close(): void; unref(): void },
  value: T,
  { signal, ref = true }: Options = {},
) {
  return new Promise<T>((resolve, reject) => {
    if (signal?.aborted) throw new AbortError(signal);
    const task = start(() => resolve(value));
    if (!ref) task.unref();
    signal?.addEventListener('abort', () => (task.close(), reject(new AbortError(signal))));
  });
}

const setTimeout = (ms?: number, value?: unknown, options?: Options) =>
  wait((done) => timers.setTimeout(done, ms), value, options);
const setImmediate = (value?: unknown, options?: Options) => wait(timers.setImmediate, value, options);

export default {
  setTimeout,
  setImmediate,
  async *setInterval(ms?: number, value?: unknown, options?: Options) {
    for (;;) yield await setTimeout(ms, value, options);
  },
  scheduler: {
    wait: (ms: number, options?: Options) => setTimeout(ms, undefined, options),
    yield: () => setImmediate(),
  },
};
