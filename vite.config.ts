import { svelte } from '@sveltejs/vite-plugin-svelte';
import { join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import { generatedAsset } from './build/generated-asset.ts';
import { BROTLI_FOLDER, bundleGuest } from './build/guest.ts';
import { registryConfig } from './build/registry-config.ts';
import { readStandardLibrary } from './build/standard-library.ts';
import { isolationHeaders } from './src/cli/isolation.ts';

const standardLibrary = () => generatedAsset('standard-library', async () => readStandardLibrary());

const isolation = (): Plugin => ({
  name: 'touchstone:isolation',
  configureServer: (server) =>
    void server.middlewares.use((request, response, next) => {
      response.setHeaders(new Headers(isolationHeaders(request.url)));
      next();
    }),
});

export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? { publicDir: false, build: { outDir: 'dist/cli' } }
    : {
        base: './',
        plugins: [
          svelte(),
          standardLibrary(),
          generatedAsset('guest', bundleGuest),
          registryConfig(),
          isolation(),
        ],
        worker: { format: 'es', plugins: () => [standardLibrary()] },
        resolve: {
          alias: [
            { find: /^brotli-wasm\/web\.wasm/, replacement: join(BROTLI_FOLDER, 'brotli_wasm_bg.wasm') },
          ],
        },
        optimizeDeps: { entries: ['index.html', 'workers/*.ts'], include: ['typescript'] },
        server: { host: '127.0.0.1' },
        build: {
          outDir: 'dist/app',
          target: 'es2023',
          chunkSizeWarningLimit: 5000,
          reportCompressedSize: false,
        },
      },
);
