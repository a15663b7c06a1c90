import { serviceCalling } from '../../core/async.ts';
import { Failure } from '../../core/failure.ts';
import { onDeath, type Greeting } from '../../core/life-lock.ts';
import { wrap } from '../../core/rpc.ts';
import { createThreadPool, type Caller, type Thread } from '../../core/thread-pool.ts';

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;
type Start = () => Worker | Promise<Worker>;

async function connect(label: string, start: Start, onDied: () => void) {
  /** The way to fail each call under way. */
  const waiting = new Set<(error: Failure) => void>();
  let failure: Failure | undefined;
  const worker = await start();

  function end(why: string) {
    if (!failure) onDied();
    failure ??= new Failure('INTERNAL', `The ${label} stopped: ${why}. Try again.`);
    worker.terminate();
    for (const fail of waiting) fail(failure);
    return failure;
  }

  function whileAlive<T>(answer: Promise<T>) {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    waiting.add(reject);
    answer.then(resolve, reject);
    return promise.finally(() => waiting.delete(reject));
  }

  worker.addEventListener('error', (event) => {
    event.preventDefault();
    end(event.message || 'its script could not be loaded');
  });
  const greeting = new Promise((resolve) => worker.addEventListener('message', resolve, { once: true }));
  const { lock, problem } = ((await whileAlive(greeting)) as MessageEvent<Greeting>).data;
  if (problem) throw end(`it could not be loaded (${problem})`);
  if (lock) onDeath(lock, () => end('the browser ended it, most likely for lack of memory'));
  const methods = wrap(worker) as unknown as Methods;
  return { call: (method: string, args: unknown[]) => whileAlive(methods[method]!(...args)), end };
}

/** A worker that starts on the first call. If it dies, its calls fail and the next starts another. */
function workerThread(label: string, start: Start): Thread {
  let current: ReturnType<typeof connect> | undefined;
  const forget = () => void (current = undefined);
  const ready = () =>
    (current ??= connect(label, start, forget).catch((error: unknown) => {
      forget();
      throw error;
    }));
  return {
    ready,
    call: async (method, args) => (await ready()).call(method, args),
    end: () => void current?.then(({ end }) => end('its work was cancelled')).catch(() => {}),
  };
}

export const workerService = <Service>(label: string, start: Start) =>
  serviceCalling<Service>(workerThread(label, start).call);

/** A service whose work can be long, as it serves a given caller. Its workers are shared fairly, and stop when asked. */
export function pooledService<Service>(label: string, start: Start) {
  const call = createThreadPool(() => workerThread(label, start));
  return (caller?: Caller) => serviceCalling<Service>((method, args) => call(method, args, caller));
}
