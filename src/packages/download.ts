import { LRUCache } from 'lru-cache';
import semver from 'semver';
import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { jsonIfValid } from '../core/json.ts';
import { keptArchive } from './archive-schema.ts';
import { packArchive } from './archive.ts';
import { inspectContents } from './contents.ts';
import { publishedManifest, type Manifest } from './manifest.ts';
import type { Registry } from './registry.ts';
import { isPackageName } from './spec.ts';
import type { Store } from './store.ts';
import { checkIntegrity, integrityOf, unpack } from './unpack.ts';

const downloadSchema = keptArchive.extend({
  hasTypes: z.boolean(),
  hasNativeAddon: z.boolean(),
  /** It came from a file of the user's, so its name in the registry may be a stranger's. */
  isPrivate: z.boolean().optional(),
});
export type Download = z.infer<typeof downloadSchema>;

const RECENT_BYTES = 200 * 1024 * 1024;

/** Packages by integrity: from memory, from storage, from the registry, or from a file of the user's. */
export function createDownloader(registry: Registry, store: Store) {
  const recent = new LRUCache<string, Download>({
    maxSize: RECENT_BYTES,
    sizeCalculation: ({ archive }) => archive.blob.size,
  });

  async function keep(integrity: string, files: Map<string, Uint8Array>, isPrivate = false) {
    const made = { ...inspectContents(files), archive: packArchive(files), isPrivate };
    const download = (await store.set(`archive:${integrity}`, made)) ?? made;
    recent.set(`archive:${integrity}`, download);
    return download;
  }

  async function download(manifest: Manifest, signal?: AbortSignal) {
    const key = `archive:${manifest.integrity}`;
    const known = recent.get(key) ?? downloadSchema.safeParse(await store.get(key)).data;
    if (known) return known;

    const id = `${manifest.name}@${manifest.version}`;
    const tarball = await registry.tarball(manifest, signal);
    await checkIntegrity(id, tarball, manifest.integrity);
    return keep(manifest.integrity, await unpack(id, tarball));
  }

  /** What `npm pack` made. From here on it is a package like any other in the cache. */
  async function adopt(tarball: Uint8Array<ArrayBuffer>) {
    const files = await unpack('that file', tarball);
    const dist = { tarball: '', integrity: await integrityOf(tarball) };
    const json = jsonIfValid(z.looseObject({}), new TextDecoder().decode(files.get('package.json')));
    const manifest = publishedManifest.safeParse({ ...json, dist }).data;
    if (!manifest || !isPackageName(manifest.name) || !semver.valid(manifest.version))
      throw new Failure(
        'CORRUPT_TARBALL',
        "The tarball's package.json has no valid name and version. Make it with npm pack.",
      );
    await keep(manifest.integrity, files, true);
    return manifest;
  }

  return Object.assign(download, { adopt });
}

export type Downloader = ReturnType<typeof createDownloader>;
