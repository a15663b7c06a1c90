import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { shareInFlight } from '../../../core/async.ts';
import { Failure, hasCode } from '../../../core/failure.ts';
import { createGetter, type GetterOptions } from '../../../packages/getter.ts';
import type { Store } from '../../../packages/store.ts';
import { isDistributionName } from '../syntax/requirement.ts';
import { LISTING_TYPES, metadataAddress, readListing } from './listing.ts';
import { releasesAmong, releaseSchema, type WheelFile } from './releases.ts';

const LISTING_TTL_MS = 10 * 60_000;
const KEPT_RELEASES = 50_000;
/** Any index that mirrors the public one has this distribution. */
const CANARY = 'pip/';

const remembered = z.object({ at: z.number(), releases: z.array(releaseSchema) });
type Remembered = z.infer<typeof remembered>;

export type PackageIndex = ReturnType<typeof createPackageIndex>;

/** A Python package index that speaks the simple API. Names are normalized. */
export function createPackageIndex(options: GetterOptions, store: Store) {
  const { url, now } = options;
  const { get, getOnce, getDocument, unreachable, isDown } = createGetter(options, 'package index', CANARY);
  const recent = new LRUCache<string, Remembered>({
    maxSize: KEPT_RELEASES,
    sizeCalculation: ({ releases }) => releases.length + 1,
  });
  const share = shareInFlight<Remembered>();

  async function filesOf(name: string) {
    const answer = isDistributionName(name) ? await getDocument(`${name}/`, name, LISTING_TYPES) : undefined;
    const files = answer ? readListing(answer.bytes, answer.url) : [];
    if (!files) throw unreachable(name, 'its answer is not a list of files');
    return files;
  }

  async function lookUp(name: string) {
    const key = `python-releases:${url}${name}`;
    const known = recent.get(name) ?? remembered.safeParse(await store.get(key)).data;
    if (known && (now() - known.at < LISTING_TTL_MS || isDown())) return known;
    try {
      const fresh = { at: now(), releases: releasesAmong(name, await filesOf(name)) };
      if (fresh.releases.length) void store.set(key, fresh);
      return fresh;
    } catch (error) {
      if (known && hasCode(error, 'REGISTRY_UNREACHABLE')) return known;
      throw error;
    }
  }

  /** Newest first, and none if the index has no such distribution. */
  async function releasesOf(name: string) {
    const found = await share(name, () => lookUp(name));
    if (found.releases.length) recent.set(name, found);
    return found.releases;
  }

  return {
    isDown,
    releasesOf,

    /** A release may have gained a better wheel since a lock named this one. */
    async fileNamed(name: string, filename: string): Promise<WheelFile | undefined> {
      const best = (await releasesOf(name)).find(({ wheel }) => wheel?.filename === filename)?.wheel;
      const other = best ? undefined : (await filesOf(name)).find((file) => file.filename === filename);
      return best ?? (other && { filename, url: other.url, size: other.size ?? undefined });
    },

    /** Some indexes serve it without saying so. Any trouble gives `undefined`, since the wheel holds it too. */
    async metadataOf({ url: address, filename, metadata }: WheelFile) {
      if (metadata === false || isDown()) return undefined;
      return (await getOnce(metadataAddress(address), filename).catch(() => undefined))?.bytes;
    },

    async wheel({ url: address, filename }: WheelFile, signal?: AbortSignal) {
      const answer = await get(address, filename, { signal });
      if (answer) return answer.bytes;
      throw new Failure(
        'VERSION_NOT_FOUND',
        `The package index lists ${filename} but does not serve it. Choose another version.`,
      );
    },
  };
}
