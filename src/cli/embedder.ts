import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { wrap } from '../core/rpc.ts';
import type { Embedder } from '../symbols/search/embedder.ts';
import { createMeaning } from '../symbols/search/meaning.ts';
import { modelFilesOnNode } from './search-model.ts';

let current: { methods: Embedder; died: Promise<never> } | undefined;

function start() {
  if (!modelFilesOnNode()) throw new Error('it is turned off');
  const worker = new Worker(new URL('./embedder-worker.js', import.meta.url), { execArgv: [] });
  const methods = wrap(nodeEndpoint(worker)) as unknown as Embedder;
  const died = once(worker, 'exit')
    .then(() => Promise.reject(new Error('its thread has stopped')))
    .finally(() => (current = undefined));
  died.catch(() => {});
  // A search that waits for the thread has a timer, which keeps the process alive for as long as is needed.
  worker.unref();
  return { methods, died };
}

async function ask<T>(question: (methods: Embedder) => Promise<T>) {
  current ??= start();
  return Promise.race([question(current.methods), current.died]);
}

/** All the workspaces of a process share one model. Its thread starts with the first search in plain words. */
export const meaningOnNode = createMeaning(
  {
    load: () => ask((methods) => methods.load()),
    compare: (...args) => ask((methods) => methods.compare(...args)),
  },
  Date.now,
);
