import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { jsonIfValid } from '../../core/json.ts';
import type { Store } from '../../packages/store.ts';
import type { Embed } from './encoder.ts';
import { keepBytes, keptBytes } from './kept-bytes.ts';
import { MODEL_FILES } from './model-files.ts';
import { DIMENSIONS } from './vectors.ts';

const [MODULES_IN_MEMORY, VECTORS_OF_A_MODULE] = [8, 1500];
/** Whole numbers are short as text. A fresh vector is rounded too, so that an answer is the same with and without the cache. */
const SCALE = 1000;

const stored = z.array(z.tuple([z.string(), z.array(z.number()).length(DIMENSIONS)]));

/** Embeds the passages of a module, each only once. They are kept by their text, so versions share what has not changed. */
export function createVectorCache(store: Store) {
  const modules = new LRUCache<string, Map<string, number[]>>({ max: MODULES_IN_MEMORY });

  return async (module: string, passages: string[], embed: Embed) => {
    const key = `search-vectors:${MODEL_FILES.weights.sha256}:${module}`;
    const known =
      modules.get(key) ?? new Map(jsonIfValid(stored, new TextDecoder().decode(await keptBytes(store, key))));
    modules.set(key, known);
    const missing = new Set(passages.filter((passage) => !known.has(passage)));
    for (const passage of missing)
      known.set(
        passage,
        Array.from(await embed(passage), (value) => Math.round(value * SCALE)),
      );
    const vectors = passages.map((passage) => known.get(passage)!.map((value) => value / SCALE));
    if (missing.size) {
      for (const oldest of [...known.keys()].slice(0, -VECTORS_OF_A_MODULE)) known.delete(oldest);
      await keepBytes(store, key, new TextEncoder().encode(JSON.stringify([...known])));
    }
    return vectors;
  };
}
