// Runs the search model in a thread of its own, so that no check waits behind it.
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { readdir, readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { expose } from '../core/rpc.ts';
import { createDiskStore } from '../disk/store.ts';
import { createEmbedder } from '../symbols/search/embedder.ts';
import { loadEncoder } from '../symbols/search/encoder.ts';
import { modelFilesOnNode } from './search-model.ts';

/** The app that was built beside this file has the engine, and a second copy would add 15 MB to the package. */
async function readEngine() {
  const assets = new URL(/* @vite-ignore */ '../app/assets/', import.meta.url);
  const name = (await readdir(assets)).find((each) => /^ort-wasm.*\.wasm$/.test(each));
  if (!name) throw new Error('the built app lacks its engine');
  return readFile(new URL(name, assets));
}

const embedder = createEmbedder(() => loadEncoder(modelFilesOnNode()!, readEngine), createDiskStore());
expose(embedder, nodeEndpoint(parentPort!));
