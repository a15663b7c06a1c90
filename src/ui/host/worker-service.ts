import { Failure } from '../../core/failure.ts';
import { onDeath, type Greeting } from '../../core/life-lock.ts';
import { wrap } from '../../core/rpc.ts';

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;

export type Thread = (Worker | MessagePort) & EventTarget & { terminate(): void };

/** `isSound` tells that the worker lives, and has not been silent for long with a call waiting. */
type Start = (isSound: () => boolean) => Thread | Promise<Thread>;

const LONG_WAIT_MS = 2000;

async function connect(label: string, start: Start, onDied: () => void) {
  /** The way to fail each call under way. */
  const waiting = new Set<(error: Failure) => void>();
  let silentSince = 0;
  let failure: Failure | undefined;
  const worker = await start(
    () => !failure && (!waiting.size || performance.now() - silentSince < LONG_WAIT_MS),
  );

  function died(why: string) {
    if (!failure) onDied();
    failure ??= new Failure('INTERNAL', `The ${label} stopped: ${why}. Try again.`);
    worker.terminate();
    for (const fail of waiting) fail(failure);
    return failure;
  }

  function whileAlive<T>(answer: Promise<T>) {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    if (!waiting.size) silentSince = performance.now();
    waiting.add(reject);
    answer.then(resolve, reject);
    return promise.finally(() => {
      waiting.delete(reject);
      silentSince = performance.now();
    });
  }

  worker.addEventListener('error', (event) => {
    event.preventDefault();
    died((event as ErrorEvent).message || 'its script could not be loaded');
  });
  const greeting = new Promise((resolve) => worker.addEventListener('message', resolve, { once: true }));
  const { lock, problem } = ((await whileAlive(greeting)) as MessageEvent<Greeting>).data;
  if (problem) throw died(`it could not be loaded (${problem})`);
  if (lock) onDeath(lock, () => died('the browser ended it, most likely for lack of memory'));
  const methods = wrap(worker) as unknown as Methods;
  return (method: string, args: unknown[]) => whileAlive(methods[method]!(...args));
}

/** A service in a worker that starts on the first call. If it dies, its calls fail and the next starts another. */
export function workerService<Service>(label: string, start: Start): Service {
  let current: ReturnType<typeof connect> | undefined;
  const forget = () => void (current = undefined);
  const get =
    (_target: object, method: string) =>
    async (...args: unknown[]) => {
      current ??= connect(label, start, forget).catch((error: unknown) => {
        forget();
        throw error;
      });
      return (await current)(method, args);
    };
  return new Proxy({}, { get }) as Service;
}
