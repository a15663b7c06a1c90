import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { wrap } from '../core/rpc.ts';
import { emptyInstallation } from '../packages/installer.ts';
import type { Historian } from '../verify/drift.ts';
import type { HistorianData } from './historian-worker.ts';

/** The worker starts with the first question. If it dies, the questions under way fail and the next starts another. */
export function startHistorian(workerData: HistorianData) {
  let current: { worker: Worker; methods: Historian; died: Promise<never> } | undefined;

  function start() {
    const worker = new Worker(new URL('./historian-worker.js', import.meta.url), {
      workerData,
      execArgv: [],
    });
    const died = once(worker, 'exit')
      .then(() => Promise.reject(new Error('The search in other versions has stopped.')))
      .finally(() => (current = undefined));
    died.catch(() => {});
    return { worker, died, methods: wrap(nodeEndpoint(worker)) as unknown as Historian };
  }

  function ask<T>(question: (methods: Historian) => Promise<T>) {
    current ??= start();
    return Promise.race([question(current.methods), current.died]);
  }

  const historian: Historian = {
    versions: (name) => ask((methods) => methods.versions(name)),
    lookUpOn(spec, subject, path, position) {
      // Packages cannot cross to the thread, which gets them from the cache by the lockfile.
      const installation = { ...emptyInstallation(), lockfile: subject.installation.lockfile };
      return ask((methods) => methods.lookUpOn(spec, { ...subject, installation }, path, position));
    },
  };
  return { historian, dispose: async () => void (await current?.worker.terminate()) };
}
