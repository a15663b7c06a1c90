import type { PackageIndex } from './index/client.ts';
import { isOrdinary } from './index/releases.ts';
import { wantedOf } from './resolve/choices.ts';
import { needsIn } from './resolve/demands.ts';
import { releaseNumbers } from './syntax/specifier.ts';
import type { Wanted, Wheel } from './wheel/supply.ts';

export interface Taken {
  wanted: Wanted;
  wheel: Wheel;
}

const FIRST_YEAR = 1990;

/** Stubs are numbered after the major and minor version that they describe. A date, or a 0.0.x, must agree in its third number too. */
export function stubsMatch(stubs: string, version: string) {
  const [ours, theirs] = [releaseNumbers(version), releaseNumbers(stubs)];
  const [major = 0, minor = 0] = ours;
  const places = major >= FIRST_YEAR || major + minor === 0 ? [0, 1, 2] : [0, 1];
  return places.every((at) => (ours[at] ?? 0) === (theirs[at] ?? 0));
}

interface Sources {
  index: Pick<PackageIndex, 'releasesOf'>;
  take(wanted: Wanted): Promise<Wheel>;
  installed: Map<string, Taken>;
}

/** The stubs that match an installed distribution without types, and those that they build on, where these match too. */
export async function stubsFor(target: Taken, sources: Sources, seen = new Set<string>()): Promise<Taken[]> {
  const { name, version } = target.wanted;
  if (target.wheel.hasTypes || seen.has(name)) return [];
  seen.add(name);
  const releases = await sources.index.releasesOf(`types-${name}`);
  const release = releases.find((each) => isOrdinary(each) && stubsMatch(each.version, version));
  if (!release) return [];
  const wanted = wantedOf(`types-${name}`, release);
  const wheel = await sources.take(wanted);
  // Anyone can register such a name, so it must be about a module that this distribution has.
  const tops = new Set(target.wheel.modules.map((module) => module.split('.')[0]));
  if (wheel.stubsFor !== name || !wheel.modules.some((module) => tops.has(module.split('.')[0]))) return [];

  const builtOn = needsIn(wheel.metadata)().flatMap(
    (need) =>
      (need.name.startsWith('types-') && sources.installed.get(need.name.slice('types-'.length))) || [],
  );
  return [
    { wanted, wheel },
    ...(await Promise.all(builtOn.map((each) => stubsFor(each, sources, seen)))).flat(),
  ];
}
