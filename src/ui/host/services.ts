import EmbedderWorker from '../../../workers/embedder.ts?worker';
import PackagesWorker from '../../../workers/packages.ts?worker';
import { lazily } from '../../core/async.ts';
import type { Packages } from '../../packages/service.ts';
import { createBrowserStore } from '../../packages/store.ts';
import { createBoot } from '../../runtime/webcontainer/boot.ts';
import { createWebContainerRuntime } from '../../runtime/webcontainer/webcontainer.ts';
import type { Embedder } from '../../symbols/search/embedder.ts';
import { createMeaning } from '../../symbols/search/meaning.ts';
import { createDriftFinder, createHistorian } from '../../verify/drift.ts';
import type { Services } from '../../workspace/services.ts';
import { startCompiler } from './compiler.ts';
import { isAnswering } from './knock.ts';
import { createPythonServices } from './python.ts';
import { registryAddress } from './registry-address.ts';
import { createRunners, loadModel } from './runners.ts';
import { searchModelAddress } from './search-model-address.ts';
import { loadWebContainers } from './webcontainers.ts';
import { workerService } from './worker-service.ts';

export type PageServices = Services & { warmUp(): Promise<unknown> };

/** The browser's side of everything that the layers below are handed. */
export function createServices(
  settings: { registry: string; pythonIndex?: string; webContainersKey: string },
  compiler = startCompiler(),
): PageServices {
  const packages = workerService<Packages>(
    'installer',
    async () => new PackagesWorker({ name: JSON.stringify(await registryAddress(settings.registry)) }),
  );
  const historian = startCompiler();
  const historianFor = (lifetime?: AbortSignal) =>
    historian.onBehalfOf(lifetime && { lifetime, signal: lifetime });
  const embedder = workerService<Embedder>(
    'search model',
    async () => new EmbedderWorker({ name: await searchModelAddress() }),
  );
  const { sandbox, python } = createRunners(createBrowserStore());
  const pythonFor = createPythonServices(python, settings.pythonIndex);
  const boot = createBoot({
    isIsolated: crossOriginIsolated,
    load: lazily(() => loadWebContainers(settings.webContainersKey)),
  });

  return {
    packages,
    compiler: compiler.onBehalfOf(),
    findDrift: createDriftFinder(createHistorian(packages, historianFor)),
    python: pythonFor(),
    onBehalfOf: (caller) => ({ compiler: compiler.onBehalfOf(caller), python: pythonFor(caller) }),
    meaning: createMeaning(embedder, Date.now),
    sandbox,
    boot,
    webcontainer: createWebContainerRuntime(boot),
    fetch: fetch.bind(window),
    isAnswering,
    loadModel,
    now: Date.now,
    warmUp: () => (sandbox.warmUp(), compiler.warmUp()),
  };
}
