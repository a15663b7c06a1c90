import { setImmediate } from 'node:timers/promises';
import { lazily } from '../core/async.ts';
import { Failure, messageOf } from '../core/failure.ts';
import type { PythonRuntime } from '../python/runtime/observed.ts';
import { runAnswer, type Request } from '../remote/protocol.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Services } from '../workspace/services.ts';
import type { Driver } from './driver.ts';

/** What Node leaves to a browser: running code, and a model of the tab's. The browser starts when one is first needed. */
export function createHeadless() {
  let started: Promise<Driver> | undefined;
  const driver = lazily(() => (started = import('./driver.ts').then(({ createDriver }) => createDriver())));

  async function ask(request: Request, signal?: AbortSignal) {
    const answer = await (await driver()).send(request, signal).catch((error: unknown) => {
      throw error instanceof Failure ? error : new Failure('RUNTIME_UNAVAILABLE', messageOf(error));
    });
    const { failure, value } = runAnswer.parse(answer);
    if (failure) throw new Failure(failure.code, failure.message);
    return value;
  }

  const sandbox: Runtime = {
    async run({ installation: { lockfile, packages }, signal, ...rest }) {
      const { share } = await driver();
      const shared = packages.map(({ archive: { blob, ends }, ...placed }) => ({
        ...placed,
        ends,
        address: share(blob),
      }));
      return (await ask({ method: 'run', lockfile, packages: shared, ...rest }, signal)) as never;
    },
  };

  const python: PythonRuntime = {
    async run({ distributions, signal, ...rest }) {
      const { share } = await driver();
      const shared = distributions.map(({ archive: { blob, ends }, ...about }) => ({
        ...about,
        ends,
        address: share(blob),
      }));
      return (await ask({ method: 'python', distributions: shared, ...rest }, signal)) as never;
    },
  };

  const loadModel: Services['loadModel'] = async ({ source, contextTokens, signal }) => {
    const model = {
      source: typeof source === 'string' ? source : (await driver()).share(source),
      contextTokens,
    };
    await ask({ method: 'model', ...model }, signal);
    return async (_address, init) =>
      new Response(
        String(await ask({ method: 'model', ...model, body: String(init?.body) }, init?.signal ?? undefined)),
      );
  };

  return {
    sandbox,
    python,
    loadModel,
    /** Resolves once the browser has been asked to start. */
    async launch() {
      const connected = (await driver()).connect();
      connected.catch(() => {});
      await setImmediate();
      return { connected };
    },
    flush: async () => (await started?.catch(() => undefined))?.flush(),
    dispose: async () => void (await (await started?.catch(() => undefined))?.dispose()),
  };
}
