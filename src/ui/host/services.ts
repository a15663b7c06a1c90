import brotliUrl from 'brotli-wasm/web.wasm?url';
import guestUrls from 'virtual:guest';
import EmbedderWorker from '../../../workers/embedder.ts?worker';
import PackagesWorker from '../../../workers/packages.ts?worker';
import TransformerWorker from '../../../workers/transformer.ts?worker';
import { lazily } from '../../core/async.ts';
import type { Service } from '../../core/rpc.ts';
import type { Packages } from '../../packages/service.ts';
import { createBrowserStore } from '../../packages/store.ts';
import { openFrame, openHolder } from '../../runtime/sandbox/frame.ts';
import type { Chunks, GuestCode } from '../../runtime/sandbox/job.ts';
import { createSandbox } from '../../runtime/sandbox/sandbox.ts';
import { createTransformCache } from '../../runtime/sandbox/transforms/cache.ts';
import type { Transformer } from '../../runtime/sandbox/transforms/transformer.ts';
import { createBoot } from '../../runtime/webcontainer/boot.ts';
import { createWebContainerRuntime } from '../../runtime/webcontainer/webcontainer.ts';
import type { Embedder } from '../../symbols/search/embedder.ts';
import { createMeaning } from '../../symbols/search/meaning.ts';
import { createDriftFinder, createHistorian } from '../../verify/drift.ts';
import type { Services } from '../../workspace/services.ts';
import { startCompiler } from './compiler.ts';
import { whyNoModelInTab } from './in-tab-needs.ts';
import { isAnswering } from './knock.ts';
import { createPythonServices } from './python.ts';
import { registryAddress } from './registry-address.ts';
import { searchModelAddress } from './search-model-address.ts';
import { loadWebContainers } from './webcontainers.ts';
import { workerService } from './worker-service.ts';

export type PageServices = Services & { sandbox: { warmUp(): void }; warmUp(): Promise<unknown> };

/** The browser's side of everything that the layers below are handed. */
export function createServices(
  settings: { registry: string; pythonIndex?: string; webContainersKey: string },
  compiler = startCompiler(),
): PageServices {
  const packages = workerService<Packages>(
    'installer',
    async () => new PackagesWorker({ name: JSON.stringify(await registryAddress(settings.registry)) }),
  );
  const holder = lazily(() =>
    openHolder(document.body, new URL('sandbox.html', document.baseURI).href, 'Touchstone sandbox'),
  );
  const historian = startCompiler();
  const pythonFor = createPythonServices(holder, settings.pythonIndex);
  const embedder = workerService<Embedder>(
    'search model',
    async () => new EmbedderWorker({ name: await searchModelAddress() }),
  );
  const loadGuest = lazily(async () => (await (await fetch(guestUrls.core)).json()) as GuestCode);
  const packFrom = (url: string) => lazily(async () => (await (await fetch(url)).json()) as Chunks);
  const packs = {
    node: packFrom(guestUrls.node),
    harness: packFrom(guestUrls.harness),
    page: packFrom(guestUrls.page),
  };
  const sandbox = createSandbox({
    openFrame: async () => openFrame(...(await Promise.all([holder(), loadGuest()]))),
    loadPack: (pack) => packs[pack](),
    loadBrotli: lazily(async () => (await fetch(brotliUrl)).arrayBuffer()),
    transforms: createTransformCache(
      createBrowserStore(),
      workerService<Service<Transformer>>('transformer', () => new TransformerWorker()),
      async () => (await loadGuest()).version,
    ),
  });

  const boot = createBoot({
    isIsolated: crossOriginIsolated,
    load: lazily(() => loadWebContainers(settings.webContainersKey)),
  });

  return {
    packages,
    compiler: compiler.onBehalfOf(),
    findDrift: createDriftFinder(
      createHistorian(packages, (lifetime) => historian.onBehalfOf(lifetime && { lifetime, signal: lifetime })),
    ),
    python: pythonFor(),
    onBehalfOf: (caller) => ({ compiler: compiler.onBehalfOf(caller), python: pythonFor(caller) }),
    meaning: createMeaning(embedder, Date.now),
    sandbox,
    boot,
    webcontainer: createWebContainerRuntime(boot),
    fetch: fetch.bind(window),
    isAnswering,
    async loadModel(model) {
      const lack = whyNoModelInTab();
      if (lack) throw new Error(lack);
      return (await import('./in-tab-model.ts')).loadModel(model);
    },
    now: Date.now,
    warmUp() {
      const warm = compiler.warmUp();
      sandbox.warmUp();
      return warm;
    },
  };
}
