import brotliUrl from 'brotli-wasm/web.wasm?url';
import guestUrls from 'virtual:guest';
import TransformerWorker from '../../../workers/transformer.ts?worker';
import { lazily, lazyService } from '../../core/async.ts';
import type { Service } from '../../core/rpc.ts';
import type { Store } from '../../packages/store.ts';
import { openFrame, openHolder } from '../../runtime/sandbox/frame.ts';
import type { Chunks, GuestCode } from '../../runtime/sandbox/job.ts';
import { createSandbox } from '../../runtime/sandbox/sandbox.ts';
import { createTransformCache } from '../../runtime/sandbox/transforms/cache.ts';
import type { Transformer } from '../../runtime/sandbox/transforms/transformer.ts';
import type { Services } from '../../workspace/services.ts';
import { whyNoModelInTab } from './in-tab-needs.ts';
import { workerService } from './worker-service.ts';

const jsonAt = <Value>(url: string) => lazily(async () => (await (await fetch(url)).json()) as Value);

/** What runs code in this page: the sandbox, and Python in it. They keep their caches in `store`. */
export function createRunners(store: Store) {
  const holder = lazily(() =>
    openHolder(document.body, new URL('sandbox.html', document.baseURI).href, 'Touchstone sandbox'),
  );
  const loadGuest = jsonAt<GuestCode>(guestUrls.core);
  const packs = {
    node: jsonAt<Chunks>(guestUrls.node),
    harness: jsonAt<Chunks>(guestUrls.harness),
    page: jsonAt<Chunks>(guestUrls.page),
  };
  const transformer = workerService<Service<Transformer>>('transformer', () => new TransformerWorker());
  const transforms = createTransformCache(store, transformer, async () => (await loadGuest()).version);
  const sandbox = createSandbox({
    openFrame: async () => openFrame(...(await Promise.all([holder(), loadGuest()]))),
    loadPack: (pack) => packs[pack](),
    loadBrotli: lazily(async () => (await fetch(brotliUrl)).arrayBuffer()),
    transforms,
  });

  let python: { cached(): Promise<unknown> } | undefined;
  const loadPython = async () =>
    (python = (await import('./python-runtime.ts')).openPythonRuntime(holder, store));
  return {
    sandbox,
    python: lazyService(lazily(loadPython)),
    /** Resolves once all that the runs so far have left to be cached has been given to the store. */
    cached: () => Promise.all([transforms.cached(), python?.cached()]),
  };
}

export const loadModel: Services['loadModel'] = async (model) => {
  const lack = whyNoModelInTab();
  if (lack) throw new Error(lack);
  return (await import('./in-tab-model.ts')).loadModel(model);
};
