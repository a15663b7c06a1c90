import { readCapped } from '../../core/read-capped.ts';
import type { Store } from '../../packages/store.ts';
import { keepBytes, keptBytes } from './kept-bytes.ts';

export const MODEL_HUB = 'https://huggingface.co';
export const MODEL_PATH = 'Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/';

/** No other bytes are accepted, from the hub, a relay or a cache. */
export const MODEL_FILES = {
  weights: {
    path: 'onnx/model_quantized.onnx',
    bytes: 22_972_370,
    sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
  tokenizer: {
    path: 'tokenizer.json',
    bytes: 711_661,
    sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  },
};

export type ModelFile = typeof MODEL_FILES.weights;
export type ReadModelFile = (file: ModelFile) => Promise<Uint8Array<ArrayBuffer>>;

const DOWNLOAD_MS = 600_000;

async function isPinned(file: ModelFile, bytes: Uint8Array<ArrayBuffer>) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, '0')).join('') === file.sha256;
}

export async function checked(file: ModelFile, bytes: Uint8Array<ArrayBuffer>) {
  if (await isPinned(file, bytes)) return bytes;
  throw new Error(`${file.path} does not have the pinned hash`);
}

/** Reads the model's files from the cache, or else from under an address that ends in a slash. */
export const modelFilesAt =
  (address: string, store: Store, request: typeof fetch): ReadModelFile =>
  async (file) => {
    const key = `search-model:${file.sha256}`;
    const kept = await keptBytes(store, key);
    if (kept && (await isPinned(file, kept))) return kept;
    const response = await request(address + file.path, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status} for ${file.path}`);
    const bytes = await checked(
      file,
      await readCapped(response.body, file.bytes, `${file.path} is too large`),
    );
    await keepBytes(store, key, bytes);
    return bytes;
  };
