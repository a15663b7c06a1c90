import { Failure } from '../../core/failure.ts';
import { onDeath } from '../../core/life-lock.ts';
import { wrap } from '../../core/rpc.ts';

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;

/** A service in a worker that starts on the first call. If it dies, its calls fail and the next starts another. */
export function workerService<Service>(label: string, start: () => Worker | Promise<Worker>): Service {
  let current: Promise<{ methods: Methods; waiting: Set<(error: Failure) => void> }> | undefined;

  async function connect() {
    const worker = await start();
    const { promise: ready, resolve, reject } = Promise.withResolvers<MessageEvent<{ lock?: string }>>();
    const waiting = new Set<(error: Failure) => void>([reject]);
    let isAlive = true;
    function died(why: string) {
      if (!isAlive) return;
      isAlive = false;
      worker.terminate();
      current = undefined;
      for (const fail of waiting) fail(new Failure('INTERNAL', `The ${label} stopped: ${why}. Try again.`));
    }
    worker.addEventListener('message', resolve, { once: true });
    worker.addEventListener(
      'error',
      (event) => (event.preventDefault(), died(event.message || 'its script could not be loaded')),
    );
    const { lock } = (await ready).data;
    if (lock) onDeath(lock, () => died('the browser ended it, most likely for lack of memory'));
    return { methods: wrap(worker) as unknown as Methods, waiting };
  }

  async function call(method: string, args: unknown[]) {
    const { methods, waiting } = await (current ??= connect()).catch((error: unknown) => {
      current = undefined;
      throw error;
    });
    const { promise, resolve, reject } = Promise.withResolvers();
    waiting.add(reject);
    methods[method]!(...args).then(resolve, reject);
    return promise.finally(() => waiting.delete(reject));
  }

  return new Proxy(
    {},
    {
      get:
        (_target, method: string) =>
        (...args: unknown[]) =>
          call(method, args),
    },
  ) as Service;
}
