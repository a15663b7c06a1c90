import { svelte } from '@sveltejs/vite-plugin-svelte';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { generatedAssets } from './build/generated-asset.ts';
import { BROTLI_FOLDER, bundleGuest } from './build/guest.ts';
import { leanTypeScript } from './build/lean-typescript.ts';
import { pyright } from './build/pyright.ts';
import { readKnownNames } from './build/python-names.ts';
import { pyodideAssets } from './build/pyodide.ts';
import { registryConfig } from './build/registry-config.ts';
import { readStandardLibrary } from './build/standard-library.ts';
import { startChunks } from './build/start-chunks.ts';
import { staticSite } from './build/static-site.ts';
import manifest from './package.json' with { type: 'json' };

const standardLibrary = () =>
  generatedAssets('standard-library', async () => ({ types: readStandardLibrary() }));

const pythonNames = () => generatedAssets('python-names', async () => ({ known: readKnownNames() }));

const compilerPlugins = () => [standardLibrary(), leanTypeScript(), pythonNames(), pyright()];

export default defineConfig(({ isSsrBuild, mode }) =>
  mode === 'page'
    ? {
        publicDir: false,
        build: {
          outDir: 'dist/page',
          minify: false,
          lib: { entry: 'src/remote/page-library.ts', formats: ['es'], fileName: 'page' },
          rolldownOptions: { external: ['zod'] },
        },
      }
    : isSsrBuild
      ? {
          publicDir: false,
          plugins: compilerPlugins(),
          // The compiler asks where its own file is, as CommonJS can.
          define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
          // This one's main file loads its parts in a way that no bundler can follow.
          resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
          // Only what package.json lists under `dependencies` is installed with the package. The rest is bundled.
          ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
          build: {
            outDir: 'dist/cli',
            ssrEmitAssets: true,
            // The compiler is parsed at every start.
            minify: true,
            reportCompressedSize: false,
            rolldownOptions: {
              input: {
                main: 'src/cli/main.ts',
                library: 'src/cli/library.ts',
                'historian-worker': 'src/cli/historian-worker.ts',
                'embedder-worker': 'src/cli/embedder-worker.ts',
              },
              // Beside the entries, so that each finds the app at the same place.
              output: { chunkFileNames: '[name]-[hash].js' },
            },
          },
        }
      : {
          base: './',
          plugins: [
            svelte(),
            ...compilerPlugins(),
            generatedAssets('guest', bundleGuest),
            generatedAssets('pyodide', pyodideAssets),
            registryConfig(),
            staticSite(),
          ],
          worker: { format: 'es', plugins: compilerPlugins },
          resolve: {
            alias: [
              // Svelte's tooling is written for Node.
              { find: /^path$/, replacement: 'pathe' },
              { find: /^brotli-wasm\/web\.wasm/, replacement: join(BROTLI_FOLDER, 'brotli_wasm_bg.wasm') },
            ],
          },
          optimizeDeps: { entries: ['*.html', 'workers/*.ts'], include: ['typescript'] },
          server: { host: '127.0.0.1' },
          build: {
            outDir: 'dist/app',
            rolldownOptions: {
              input: ['index.html', 'embed.html', 'headless.html'],
              preserveEntrySignatures: false,
              output: { codeSplitting: startChunks },
            },
            modulePreload: { polyfill: false },
            target: 'es2023',
            chunkSizeWarningLimit: 5000,
            reportCompressedSize: false,
          },
        },
);
