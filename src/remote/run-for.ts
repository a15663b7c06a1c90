import { LRUCache } from 'lru-cache';
import { asFailure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import type { PythonRuntime } from '../python/runtime/observed.ts';
import type { Services } from '../workspace/services.ts';
import { requestMessage, type Request } from './protocol.ts';
import type { ServedStore } from './served-store.ts';

interface Parts extends Pick<Services, 'sandbox' | 'loadModel' | 'fetch'> {
  python: PythonRuntime;
  cached(): Promise<unknown>;
  store: ServedStore;
}

/** Runs code for the command line, for as long as `socket` is open. The page gets packages and no registry. */
export function runFor(socket: WebSocket, { sandbox, python, cached, store, loadModel, fetch }: Parts) {
  const running = new Map<number, AbortController>();
  const blobs = new LRUCache<string, Blob>({
    maxSize: LIMITS.cacheBytes,
    sizeCalculation: ({ size }) => size || 1,
    ignoreFetchAbort: true,
    fetchMethod: async (address) => (await fetch(address)).blob(),
  });

  const fetched = <Shared extends { address: string; ends: number[] }>(all: Shared[]) =>
    Promise.all(
      all.map(async ({ address, ends, ...rest }) => ({
        ...rest,
        archive: { blob: await blobs.forceFetch(address), ends },
      })),
    );

  async function answer(request: Request, signal: AbortSignal) {
    if (request.method === 'cancel') return running.get(request.target)?.abort();
    if (request.method === 'cache') return store.connect(request.address);
    if (request.method === 'flush') return void (await cached().then(store.written));
    if (request.method === 'model') {
      const complete = await loadModel({ ...request, signal, onProgress() {} });
      return request.body && (await complete('', { body: request.body, signal })).text();
    }
    if (request.method === 'python') {
      const { method: _method, distributions, ...rest } = request;
      return python.run({ ...rest, distributions: await fetched(distributions), signal });
    }
    if (request.method !== 'run') return undefined;
    const { lockfile, program, timeoutMs, env, routes, deniedBuiltins } = request;
    return sandbox.run({
      installation: { lockfile, packages: await fetched(request.packages) },
      program,
      timeoutMs,
      env,
      routes,
      deniedBuiltins,
      signal,
    });
  }

  socket.onmessage = async ({ data }) => {
    const { id, request } = requestMessage.parse(JSON.parse(data));
    const controller = new AbortController();
    running.set(id, controller);
    const value = await answer(request, controller.signal).then(
      (result) => ({ value: result }),
      (error: unknown) => ({ failure: { code: asFailure(error).code, message: asFailure(error).message } }),
    );
    running.delete(id);
    socket.send(JSON.stringify({ id, value }));
  };
}
