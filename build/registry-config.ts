import type { Plugin } from 'vite';
import { npmRegistry } from '../src/cli/npm-registry.ts';
import { registryRelay } from '../src/cli/relay.ts';

/** The dev server relays the registry. A build records its address, for hosts that only serve files. */
export const registryConfig = (): Plugin => ({
  name: 'touchstone:registry',
  configureServer: (server) => void server.middlewares.use(registryRelay(npmRegistry())),
  generateBundle() {
    const source = JSON.stringify({ registry: npmRegistry().url, relayed: false });
    this.emitFile({ type: 'asset', fileName: 'config.json', source });
  },
});
