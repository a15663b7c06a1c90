import type { Plugin } from 'vite';
import { registriesFor } from '../src/disk/registries.ts';
import { registryRelay } from '../src/cli/relay.ts';
import { modelFilesOnNode } from '../src/cli/search-model.ts';

/** The dev server relays the registry. A build records its address, for hosts that only serve files. */
export const registryConfig = (): Plugin => ({
  name: 'touchstone:registry',
  configureServer: async (server) =>
    void server.middlewares.use(registryRelay(await registriesFor(), modelFilesOnNode())),
  async generateBundle() {
    const source = JSON.stringify({ registry: (await registriesFor()).url, relayed: false });
    this.emitFile({ type: 'asset', fileName: 'config.json', source });
  },
});
