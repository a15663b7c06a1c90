import { pinOf, type Environment, type LockedWheel } from '../environment.ts';
import { cautionsAbout, cautionsAboutOthers } from './cautions.ts';
import type { Release } from './index/releases.ts';
import { stubsMatch, type Taken } from './stubs.ts';
import { printRequirement, type Requirement } from './syntax/requirement.ts';
import { mainFirst } from './wheel/modules.ts';

interface Parts {
  roots: Requirement[];
  taken: Taken[];
  /** What the index lists, for the distributions that it was asked about. */
  listed: Map<string, Release[]>;
  signsOf(name: string): string[];
  warnings: string[];
}

const lockedOf = ({
  wanted: { name, version, filename },
  wheel: { sha256, stubsFor },
}: Taken): LockedWheel => ({
  name,
  version,
  filename,
  sha256,
  ...(stubsFor && { stubsFor }),
});

const modulesOf = ({ wanted, wheel }: Taken) => mainFirst(wheel.modules, wheel.stubsFor ?? wanted.name);

/** The environment that a set of wheels amounts to. */
export function environmentOf({ roots, taken, listed, signsOf, warnings }: Parts): Environment {
  const all = taken.toSorted((a, b) => (a.wanted.name < b.wanted.name ? -1 : 1));
  const dependencies = roots.flatMap((root) => {
    const own = all.find(({ wanted }) => wanted.name === root.name);
    if (!own) return [];
    const { name, version } = own.wanted;
    const stubs = all.find(({ wheel }) => wheel.stubsFor === name)?.wanted;
    const cautions = [
      ...signsOf(name),
      ...cautionsAbout(own, root, listed.get(name) ?? []),
      ...(stubs && !stubsMatch(stubs.version, version)
        ? [`${pinOf(stubs)} is for another version, so the types may not fit.`]
        : []),
    ];
    return {
      name,
      version,
      types: stubs ? pinOf(stubs) : own.wheel.hasTypes ? 'bundled' : 'none',
      modules: modulesOf(own),
      ...(signsOf(name).length > 0 && { flagged: true as const }),
      ...(cautions.length > 0 && { warnings: cautions }),
    };
  });
  const others = all.filter(({ wanted }) => !roots.some(({ name }) => name === wanted.name));
  return {
    lock: { requirements: roots.map(printRequirement), wheels: all.map(lockedOf) },
    dependencies,
    distributions: all.map((each) => ({
      ...lockedOf(each),
      archive: each.wheel.archive,
      modules: modulesOf(each),
      nativeModules: each.wheel.nativeModules,
    })),
    warnings: [...warnings, ...cautionsAboutOthers(others)],
  };
}
