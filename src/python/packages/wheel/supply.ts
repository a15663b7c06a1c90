import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Failure } from '../../../core/failure.ts';
import { LIMITS, megabytes } from '../../../core/limits.ts';
import { packArchive } from '../../../packages/archive.ts';
import type { Store } from '../../../packages/store.ts';
import { pinOf } from '../../environment.ts';
import type { PackageIndex } from '../index/client.ts';
import { isTooLarge, type WheelFile } from '../index/releases.ts';
import { isSameVersion } from '../syntax/specifier.ts';
import { metadataSchema, readMetadata, type Metadata } from './metadata.ts';
import { unpackWheel } from './unpack.ts';

/** A wheel to take: one that the index lists, or one of a lock, which has a hash and no address. */
export interface Wanted extends Partial<WheelFile> {
  name: string;
  version: string;
  filename: string;
}

const wheelSchema = z.object({
  archive: z.object({ blob: z.instanceof(Blob), ends: z.array(z.number()) }),
  sha256: z.string(),
  metadata: metadataSchema,
  modules: z.array(z.string()),
  nativeModules: z.array(z.string()),
  hasTypes: z.boolean(),
  stubsFor: z.string().optional(),
});
export type Wheel = z.infer<typeof wheelSchema>;

const RECENT_BYTES = 200 * 1024 * 1024;
const RECENT_METADATA = 5000;

async function sha256Of(bytes: Uint8Array<ArrayBuffer>) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

const isAbout = ({ name, version }: Wanted, metadata: Metadata) =>
  metadata.name === name && isSameVersion(metadata.version.split('+')[0]!, version.split('+')[0]!);

/** The file name decides what is unpacked, and a lock may come from anyone. */
const keyOf = ({ filename, sha256, url }: Wanted) => `${filename}:${sha256 ?? url}`;

export function assertWithinLimit(wanted: Wanted) {
  if (isTooLarge(wanted))
    throw new Failure(
      'LIMIT_EXCEEDED',
      `The wheel of ${pinOf(wanted)} is ${megabytes(wanted.size!)}, which is larger than the limit of ${megabytes(LIMITS.tarballBytes)}.`,
    );
}

export type WheelSupply = ReturnType<typeof createWheelSupply>;

/** Wheels and their metadata: from memory, from storage or from the index. */
export function createWheelSupply(index: PackageIndex, store: Store) {
  const recent = new LRUCache<string, Wheel>({
    maxSize: RECENT_BYTES,
    sizeCalculation: ({ archive }) => archive.blob.size,
  });
  const recentMetadata = new LRUCache<string, Metadata>({ max: RECENT_METADATA });

  async function cached(wanted: Wanted) {
    const key = `wheel:${keyOf(wanted)}`;
    const wheel = recent.get(key) ?? wheelSchema.safeParse(await store.get(key)).data;
    if (wheel) recent.set(key, wheel);
    return wheel;
  }

  async function fileOf(wanted: Wanted) {
    const file = wanted.url ? (wanted as WheelFile) : await index.fileNamed(wanted.name, wanted.filename);
    if (!file)
      throw new Failure(
        'VERSION_NOT_FOUND',
        `The package index has no ${wanted.filename}, which the lock names. Remove ${wanted.name} or install another version.`,
      );
    assertWithinLimit({ ...wanted, ...file });
    return file;
  }

  async function fetchWheel(wanted: Wanted, signal?: AbortSignal) {
    const bytes = await index.wheel(await fileOf(wanted), signal);
    const sha256 = await sha256Of(bytes);
    if (wanted.sha256 !== undefined && wanted.sha256 !== sha256)
      throw new Failure(
        'INTEGRITY_MISMATCH',
        `The wheel of ${pinOf(wanted)} does not match its ${wanted.url ? 'published' : 'locked'} sha256 hash: it was damaged or altered. Nothing was installed. Try again; if it persists, distrust this index.`,
      );
    const { files, ...facts } = unpackWheel(wanted.filename, bytes);
    const made = { ...facts, sha256, archive: packArchive(files) };
    const wheel = (await store.set(`wheel:${keyOf({ ...wanted, sha256 })}`, made)) ?? made;
    recent.set(`wheel:${keyOf(wanted)}`, wheel);
    return wheel;
  }

  async function wheelOf(wanted: Wanted, signal?: AbortSignal) {
    const wheel = (await cached(wanted)) ?? (await fetchWheel(wanted, signal));
    if (isAbout(wanted, wheel.metadata)) return wheel;
    throw new Failure(
      'CORRUPT_TARBALL',
      `The wheel ${wanted.filename} holds ${pinOf(wheel.metadata)}, not ${pinOf(wanted)}. Choose another version.`,
    );
  }

  async function servedApart(wanted: Wanted) {
    const key = `wheel-metadata:${keyOf(wanted)}`;
    const known = metadataSchema.safeParse(await store.get(key)).data;
    if (known) return known;
    const bytes = await index.metadataOf(wanted as WheelFile);
    if (!bytes || (wanted.metadata && wanted.metadata !== (await sha256Of(bytes)))) return undefined;
    const metadata = readMetadata(new TextDecoder().decode(bytes));
    if (!metadata || !isAbout(wanted, metadata)) return undefined;
    void store.set(key, metadata);
    return metadata;
  }

  return {
    wheelOf,

    /** Without the wheel, where the index serves it apart. Otherwise from what `whole` gives. */
    async metadataOf(wanted: Wanted, whole: (wanted: Wanted) => Promise<Wheel>) {
      const metadata =
        recentMetadata.get(keyOf(wanted)) ??
        (await cached(wanted))?.metadata ??
        (wanted.url ? await servedApart(wanted) : undefined) ??
        (await whole(wanted)).metadata;
      recentMetadata.set(keyOf(wanted), metadata);
      return metadata;
    },
  };
}
