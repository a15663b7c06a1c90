import { LIMITS, megabytes } from '../../../core/limits.ts';
import { pinOf, type LockedWheel } from '../../environment.ts';
import type { PackageIndex } from '../index/client.ts';
import { isTooLarge, suitsOurPython, type Release } from '../index/releases.ts';
import { allows, isPrerelease, isSameVersion } from '../syntax/specifier.ts';
import type { Metadata } from '../wheel/metadata.ts';
import type { Wanted } from '../wheel/supply.ts';
import { candidatesAmong, matching, meetsAll } from './candidates.ts';
import { needsIn, type Choice, type Demand } from './demands.ts';
import { whyNone, whyNoWheel } from './explain.ts';

interface Sources {
  index: Pick<PackageIndex, 'releasesOf'>;
  metadataOf(wanted: Wanted): Promise<Metadata>;
  locked: LockedWheel[];
  /** The version to prefer, by name. */
  pins: Map<string, string>;
  /** Why each of these, which the user asked for, is left out. */
  lacks: Map<string, string>;
}

/** Once a few versions have failed, more are likely to, so this many are fetched ahead. */
const AHEAD = 8;

function once<T>(known: Map<string, T>, key: string, make: () => T) {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}

export const wantedOf = (name: string, { version, wheel }: Release): Wanted => ({ name, version, ...wheel! });

export type Choices = ReturnType<typeof createChoices>;

/** What one install can choose from. A locked wheel that still fits comes first, and needs no index. */
export function createChoices({ index, metadataOf, locked, pins, lacks }: Sources) {
  const listings = new Map<string, Promise<Release[]>>();
  const loaded = new Map<string, Promise<Choice>>();
  const toldPythons = new Map<string, string | undefined>();
  const prefetched = new Map<string, unknown>();
  const releasesOf = (name: string) => once(listings, name, () => index.releasesOf(name));

  const load = (wheel: Wanted) =>
    once(loaded, wheel.filename, async () => {
      const metadata = await metadataOf(wheel);
      const { name, version } = wheel;
      toldPythons.set(wheel.filename, metadata.requiresPython);
      return { name, version, wheel, needs: needsIn(metadata) };
    });

  async function* of(name: string, demands: Demand[]): AsyncGenerator<Choice> {
    const leftOut = (version: string, lack: string) => ({ name, version, lack, needs: () => [] });
    const isDirect = demands.some(({ from }) => !from);
    const pin = pins.get(name);
    if (lacks.has(name)) {
      for (const { version } of matching(await releasesOf(name), demands, pin))
        yield leftOut(version, lacks.get(name)!);
      return;
    }
    const isOutdone = (version: string) =>
      pin !== undefined && !isSameVersion(pin, version) && meetsAll(demands, pin);
    const kept = locked.find(
      (wheel) => wheel.name === name && meetsAll(demands, wheel.version) && !isOutdone(wheel.version),
    );
    if (kept) yield load(kept);

    const releases = await releasesOf(name);
    const candidates = candidatesAmong(releases, demands, pin)
      .map((release) => wantedOf(name, release))
      .filter(({ version }) => version !== kept?.version);
    for (const [at, wheel] of candidates.entries()) {
      if (at >= 2)
        for (const next of candidates.slice(at, at + AHEAD))
          if (!isTooLarge(next)) load(next).catch(() => {});
      if (isTooLarge(wheel) && !isDirect) {
        yield leftOut(
          wheel.version,
          `the wheel of ${pinOf(wheel)} is larger than the limit of ${megabytes(LIMITS.tarballBytes)}`,
        );
        continue;
      }
      const choice = await load(wheel);
      // Not every index lists what a wheel says of this.
      if (suitsOurPython(toldPythons.get(wheel.filename))) yield choice;
    }

    // The code that needs it can still be checked, and may run without it.
    if (kept || candidates.length || isDirect) return;
    const unbuilt = matching(releases, demands).filter(({ wheel }) => !wheel);
    const finals = unbuilt.filter(({ version }) => !isPrerelease(version));
    for (const release of finals.length ? finals : unbuilt)
      yield leftOut(release.version, whyNoWheel(name, release));
  }

  return {
    of,
    releasesOf,

    /** Fetches what the first choice needs while others are being made. */
    prefetch: (name: string, demands: Demand[]) =>
      once(prefetched, name, () =>
        of(name, demands)
          .next()
          .catch(() => {}),
      ),

    /** The fewest choices that leave a distribution no more versions to try, and what to say if it had none. */
    async whyNoMore(name: string, demands: Demand[]) {
      const releases = await releasesOf(name);
      const ruling = new Set([demands[0]!]);
      for (const { version } of releases)
        ruling.add(demands.find(({ requirement }) => !allows(requirement.specifier, version)) ?? demands[0]!);
      function failure() {
        const known = releases.map((each) => {
          const told = each.wheel && toldPythons.get(each.wheel.filename);
          return told ? { ...each, requiresPython: told } : each;
        });
        return whyNone(name, known, demands);
      }
      return { causes: [...ruling].flatMap(({ causes }) => causes), failure };
    },

    anyMeets: async (name: string, demands: Demand[]) =>
      (await releasesOf(name)).some(({ version }) => meetsAll(demands, version)),
  };
}
