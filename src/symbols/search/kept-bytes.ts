import { z } from 'zod';
import type { Store } from '../../packages/store.ts';

// The cache of packages counts and evicts what has the shape of an archive, so bytes are kept as an archive of one file.
const entry = z.object({ archive: z.object({ blob: z.instanceof(Blob) }) });

export async function keptBytes(store: Store, key: string) {
  const blob = entry.safeParse(await store.get(key)).data?.archive.blob;
  const buffer = await blob?.arrayBuffer().catch(() => undefined);
  return buffer && new Uint8Array(buffer);
}

export async function keepBytes(store: Store, key: string, bytes: Uint8Array<ArrayBuffer>) {
  await store.set(key, { archive: { blob: new Blob([bytes]), ends: [bytes.length] } });
}
