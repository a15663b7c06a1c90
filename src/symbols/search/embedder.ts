import pLimit from 'p-limit';
import { lazily } from '../../core/async.ts';
import type { Service } from '../../core/rpc.ts';
import type { Store } from '../../packages/store.ts';
import type { Embed } from './encoder.ts';
import { createVectorCache } from './kept-vectors.ts';
import { dot } from './vectors.ts';

/** All that the model's worker offers. */
export function createEmbedder(loadEncoder: () => Promise<Embed>, store: Store) {
  const encoder = lazily(loadEncoder);
  const vectorsOf = createVectorCache(store);
  const inTurn = pLimit(1);

  return {
    load: async () => void (await encoder()),

    /** The cosine of the query and each of a module's passages. */
    compare: (module: string, query: string, passages: string[]) =>
      inTurn(async () => {
        const embed = await encoder();
        // With this start, the query reads like the doc comments that it is compared with.
        const asked = await embed(`function to ${query}`);
        return (await vectorsOf(module, passages, embed)).map((vector) => dot(asked, vector));
      }),
  };
}

export type Embedder = Service<ReturnType<typeof createEmbedder>>;
