import type { Plugin } from 'vite';
import { registryRelay } from '../src/cli/relay.ts';
import { modelFilesOnNode } from '../src/cli/search-model.ts';
import { lazily } from '../src/core/async.ts';
import { indexesFor } from '../src/disk/python/indexes.ts';
import { registriesFor } from '../src/disk/registries.ts';

const loadIndexes = lazily(async () => indexesFor());

/** The dev server relays the registry and Python's index. A build records their addresses, for hosts that only serve files. */
export const registryConfig = (): Plugin => ({
  name: 'touchstone:registry',
  configureServer: async (server) =>
    void server.middlewares.use(registryRelay(await registriesFor(), modelFilesOnNode(), loadIndexes)),
  async generateBundle() {
    const indexes = await loadIndexes().catch((error: Error) => this.warn(error.message));
    const source = JSON.stringify({
      registry: (await registriesFor()).url,
      relayed: false,
      pythonIndex: indexes?.url,
    });
    this.emitFile({ type: 'asset', fileName: 'config.json', source });
  },
});
