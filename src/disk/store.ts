import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { lazily } from '../core/async.ts';
import { DAY_MS, LIMITS } from '../core/limits.ts';
import { archiveEnds } from '../packages/archive-schema.ts';
import type { Archive } from '../packages/archive.ts';
import type { Store } from '../packages/store.ts';
import { blobOfBytes, blobOfFile } from './blobs.ts';
import { cacheFolder } from './cache-folder.ts';

/** Another process may be reading what was used this recently. */
const IN_USE_MS = DAY_MS;

const entrySchema = z.looseObject({ archive: z.object({ ends: archiveEnds }).optional() });

/** Removes the entries that were used longest ago, until the rest fit. */
async function prune(folder: string) {
  const entries = await Promise.all(
    (await readdir(folder))
      .filter((name) => name.endsWith('.json'))
      .map(async (name) => {
        const [path, bytes] = [join(folder, name), join(folder, name.replace(/json$/, 'bin'))];
        const [own, archive] = await Promise.all([stat(path), stat(bytes).catch(() => undefined)]);
        return { paths: [path, bytes], usedAt: own.mtimeMs, size: own.size + (archive?.size ?? 0) };
      }),
  );
  let total = 0;
  for (const { paths, usedAt, size } of entries.sort((a, b) => b.usedAt - a.usedAt))
    if ((total += size) > LIMITS.cacheBytes && Date.now() - usedAt > IN_USE_MS)
      for (const path of paths) await rm(path, { force: true });
}

/** A cache that processes share. Each file appears whole or not at all, so none needs a lock. */
export function createDiskStore(folder = join(cacheFolder(), 'packages-1')): Store {
  const pathOf = (key: string) => join(folder, createHash('sha256').update(key).digest('hex').slice(0, 40));
  const makeRoom = lazily(async () => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await prune(folder).catch(() => {});
  });

  async function write(path: string, content: string | Uint8Array) {
    const partial = `${path}.${randomUUID()}`;
    await writeFile(partial, content)
      .then(() => rename(partial, path))
      .finally(() => rm(partial, { force: true }));
  }

  async function read(key: string) {
    const path = pathOf(key);
    const { archive, ...rest } = entrySchema.parse(JSON.parse(await readFile(`${path}.json`, 'utf8')));
    await utimes(`${path}.json`, new Date(), new Date()).catch(() => {});
    if (!archive) return rest;
    const blob = await blobOfFile(`${path}.bin`);
    return blob.size === archive.ends.at(-1) ? { ...rest, archive: { ...archive, blob } } : undefined;
  }

  return {
    get: (key) => read(key).catch(() => undefined),
    async set<Value>(key: string, value: Value) {
      const { archive } = value as { archive?: Archive };
      const bytes = archive && new Uint8Array(await archive.blob.arrayBuffer());
      try {
        await makeRoom();
        if (bytes) await write(`${pathOf(key)}.bin`, bytes);
        await write(`${pathOf(key)}.json`, JSON.stringify(value));
        return (await read(key)) as Value;
      } catch {
        // The disk may be full or read-only, and installing must work all the same.
        return bytes && { ...value, archive: { ...archive, blob: blobOfBytes(bytes) } };
      }
    },
  };
}
