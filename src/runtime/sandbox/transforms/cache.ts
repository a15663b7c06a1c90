import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { LIMITS } from '../../../core/limits.ts';
import type { Service } from '../../../core/rpc.ts';
import { keptArchive } from '../../../packages/archive-schema.ts';
import type { Archive } from '../../../packages/archive.ts';
import type { PlacedPackage } from '../../../packages/installer.ts';
import type { Store } from '../../../packages/store.ts';
import type { Transformer } from './transformer.ts';

type Entry = { archive?: Archive };

/**
 * Packages' ES modules as the sandbox evaluates them, by integrity. A run only names the files that it had
 * to transform. They are transformed again from the package's own archive, so a run cannot poison another.
 */
export function createTransformCache(
  store: Store,
  transformer: Service<Transformer>,
  /** Changes whenever the transform does. */
  version: () => Promise<string>,
) {
  const recent = new LRUCache<string, Entry>({ max: LIMITS.packagesInTree });
  const inTurn = pLimit(1);
  const keyOf = async (integrity: string) => `transforms:${await version()}:${integrity}`;

  async function find({ integrity }: PlacedPackage) {
    if (!recent.has(integrity)) {
      const stored = keptArchive.safeParse(await store.get(await keyOf(integrity))).data;
      if (!recent.has(integrity)) recent.set(integrity, stored ?? {});
    }
    return recent.get(integrity)?.archive;
  }

  async function add(placed: PlacedPackage, paths: string[], after: Promise<void>) {
    await after;
    const archive = await transformer.extend(placed.archive, paths, await find(placed));
    if (!archive) return;
    recent.set(placed.integrity, { archive });
    await store.set(await keyOf(placed.integrity), { archive });
  }

  return {
    find,
    /** Never rejects: what is not kept is transformed by the next run. */
    add: (...given: Parameters<typeof add>) => inTurn(add, ...given).catch(() => {}),
    cached: () => inTurn(() => {}),
  };
}

export type TransformCache = ReturnType<typeof createTransformCache>;
