import { LRUCache } from 'lru-cache';
import { asFailure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import type { Services } from '../workspace/services.ts';
import { requestMessage, type Request } from './protocol.ts';

/** Runs code for the command line, for as long as `socket` is open. The page gets packages and no registry. */
export function runFor(
  socket: WebSocket,
  { sandbox, loadModel, fetch }: Pick<Services, 'sandbox' | 'loadModel' | 'fetch'>,
) {
  const running = new Map<number, AbortController>();
  const blobs = new LRUCache<string, Blob>({
    maxSize: LIMITS.cacheBytes,
    sizeCalculation: ({ size }) => size || 1,
    ignoreFetchAbort: true,
    fetchMethod: async (address) => (await fetch(address)).blob(),
  });

  async function answer(request: Request, signal: AbortSignal) {
    if (request.method === 'cancel') return running.get(request.target)?.abort();
    if (request.method === 'model') {
      const complete = await loadModel({ ...request, signal, onProgress() {} });
      return request.body && (await complete('', { body: request.body, signal })).text();
    }
    if (request.method !== 'run') return undefined;
    const { lockfile, program, timeoutMs, env, routes, deniedBuiltins } = request;
    const packages = await Promise.all(
      request.packages.map(async ({ address, ends, ...placed }) => ({
        ...placed,
        archive: { blob: await blobs.forceFetch(address), ends },
      })),
    );
    return sandbox.run({
      installation: { lockfile, packages },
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
