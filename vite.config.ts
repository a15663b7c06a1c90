import { svelte } from '@sveltejs/vite-plugin-svelte';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { generatedAsset } from './build/generated-asset.ts';
import { BROTLI_FOLDER, bundleGuest } from './build/guest.ts';
import { registryConfig } from './build/registry-config.ts';
import { readStandardLibrary } from './build/standard-library.ts';
import { staticSite } from './build/static-site.ts';

const standardLibrary = () => generatedAsset('standard-library', async () => readStandardLibrary());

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
          staticSite(),
        ],
        worker: { format: 'es', plugins: () => [standardLibrary()] },
        resolve: {
          alias: [
            { find: /^brotli-wasm\/web\.wasm/, replacement: join(BROTLI_FOLDER, 'brotli_wasm_bg.wasm') },
          ],
        },
        optimizeDeps: { entries: ['*.html', 'workers/*.ts'], include: ['typescript'] },
        server: { host: '127.0.0.1' },
        build: {
          outDir: 'dist/app',
          rolldownOptions: { input: ['index.html', 'embed.html'] },
          target: 'es2023',
          chunkSizeWarningLimit: 5000,
          reportCompressedSize: false,
        },
      },
);
