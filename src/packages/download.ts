import { LRUCache } from 'lru-cache';
import { packArchive, type Archive } from './archive.ts';
import { inspectContents, type Contents } from './contents.ts';
import type { Manifest } from './manifest.ts';
import type { Registry } from './registry.ts';
import type { Store } from './store.ts';
import { checkIntegrity, unpack } from './unpack.ts';

export interface Download extends Contents {
  archive: Archive;
}

export type Downloader = (manifest: Manifest, signal?: AbortSignal) => Promise<Download>;

const RECENT_BYTES = 200 * 1024 * 1024;

/** Packages by integrity: from memory, from storage, or from the registry. */
export function createDownloader(registry: Registry, store: Store): Downloader {
  const recent = new LRUCache<string, Download>({
    maxSize: RECENT_BYTES,
    sizeCalculation: ({ archive }) => archive.blob.size,
  });

  return async (manifest, signal) => {
    const key = `archive:${manifest.integrity}`;
    const known = recent.get(key) ?? ((await store.get(key)) as Download | undefined);
    if (known) return known;

    const id = `${manifest.name}@${manifest.version}`;
    const tarball = await registry.tarball(manifest, signal);
    await checkIntegrity(id, tarball, manifest.integrity);
    const files = await unpack(id, tarball);
    const download = { ...inspectContents(files), archive: packArchive(files) };
    recent.set(key, download);
    await store.set(key, download);
    return download;
  };
}
