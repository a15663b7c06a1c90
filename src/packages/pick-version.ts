import semver from 'semver';
import { z } from 'zod';
import { shareInFlight } from '../core/async.ts';
import { Failure, hasCode } from '../core/failure.ts';
import { NODE_VERSION } from '../core/limits.ts';
import { manifestSchema, publishedManifest, type Manifest, type Packument } from './manifest.ts';
import type { Registry } from './registry.ts';
import type { Store } from './store.ts';

const LOOSE = { loose: true };
const RANGE_TTL_MS = 10 * 60_000;

export const isTag = (range: string) => semver.validRange(range, LOOSE) === null;

/** As npm judges a version that is already in a tree: any version serves `*` or a tag. */
export const fits = (version: string, range: string) =>
  range === '*' || isTag(range) || semver.satisfies(version, range, LOOSE);

const suitsNode = ({ engines }: Manifest) =>
  !engines?.node || semver.satisfies(NODE_VERSION, engines.node, LOOSE);
const rank = (manifest: Manifest) => (suitsNode(manifest) ? 0 : 2) + (manifest.deprecated ? 1 : 0);

/** Newest first. */
export const versionsOf = (packument: Packument) =>
  semver.rsort(Object.keys(packument.versions).filter((version) => semver.valid(version)));

/** npm's choice: `latest` if it fits, else the newest that suits our Node and is not deprecated. */
export function pickFromPackument(packument: Packument, name: string, range: string): Manifest {
  const { 'dist-tags': tags } = packument;
  const all = versionsOf(packument);
  const parsed = isTag(range) ? undefined : new semver.Range(range, LOOSE);
  const candidates = parsed ? all.filter((version) => parsed.test(version)) : [tags[range]];
  if (parsed && tags.latest && fits(tags.latest, range)) candidates.unshift(tags.latest);

  let best: Manifest | undefined;
  for (const version of candidates) {
    const manifest = publishedManifest.safeParse(packument.versions[version ?? '']).data;
    if (manifest && (!best || rank(manifest) < rank(best))) best = manifest;
    if (best && rank(best) === 0) break;
  }
  if (best) return best;
  const newest = all.filter((version) => !semver.prerelease(version)).slice(0, 5);
  throw new Failure(
    'VERSION_NOT_FOUND',
    `${name} has no version that matches "${range}". Newest versions: ${newest.join(', ') || all[0]}. Tags: ${Object.keys(tags).slice(0, 8).join(', ')}.`,
  );
}

const rememberedPick = z.object({ at: z.number(), manifest: manifestSchema });

export type PickVersion = (name: string, range: string) => Promise<Manifest>;

export function createVersionPicker(registry: Registry, store: Store, now: () => number): PickVersion {
  const share = shareInFlight<Manifest>();

  async function ask(name: string, range: string) {
    // One manifest is a few kB where a packument can be 10 MB, and it usually settles the question.
    const exact = semver.valid(range, LOOSE);
    if (exact || range === 'latest' || !isTag(range)) {
      const manifest = await registry.manifest(name, exact ?? 'latest');
      const settled = manifest && (exact || range === 'latest' || rank(manifest) === 0);
      if (settled && fits(manifest.version, range)) return manifest;
    }
    return pickFromPackument(await registry.packument(name), name, range);
  }

  return (name, range) => {
    const key = `pick:${registry.url}${name}@${range}`;
    return share(key, async () => {
      const known = rememberedPick.safeParse(await store.get(key)).data;
      if (known && (semver.valid(range) || now() - known.at < RANGE_TTL_MS || registry.isDown()))
        return known.manifest;
      try {
        const manifest = await ask(name, range);
        void store.set(key, { at: now(), manifest });
        return manifest;
      } catch (error) {
        if (known && hasCode(error, 'REGISTRY_UNREACHABLE')) return known.manifest;
        throw error;
      }
    });
  };
}
