import { clip, takeWithin } from '../../core/text.ts';
import { cautionsAbout } from './cautions.ts';
import type { PackageIndex } from './index/client.ts';
import { ageOf, type Reputation } from './reputation.ts';
import { candidatesAmong } from './resolve/candidates.ts';
import { wantedOf } from './resolve/choices.ts';
import { whyNone } from './resolve/explain.ts';
import { parseRequirement, type Requirement } from './syntax/requirement.ts';
import { isPrerelease, releaseNumbers } from './syntax/specifier.ts';
import { mainFirst } from './wheel/modules.ts';
import type { WheelSupply } from './wheel/supply.ts';

/** The release that a requirement would get by itself. If there is none, the failure says what was probably meant. */
export async function bestRelease(
  index: Pick<PackageIndex, 'releasesOf'>,
  reputation: Reputation,
  requirement: Requirement,
  pin?: string,
) {
  const releases = await index.releasesOf(requirement.name);
  const demands = [{ requirement, causes: [] }];
  const [release] = candidatesAmong(releases, demands, pin);
  if (release) return { release, releases };
  throw await reputation.explained(requirement.name, whyNone(requirement.name, releases, demands));
}

export function createPackageInfo(
  index: PackageIndex,
  supply: WheelSupply,
  reputation: Reputation,
  now: () => number,
) {
  return async function info(text: string) {
    const requirement = parseRequirement(text);
    const { name } = requirement;
    const { release, releases } = await bestRelease(index, reputation, requirement);
    const wanted = wantedOf(name, release);
    const wheel = await supply.wheelOf(wanted);
    const { summary, requiresPython, extras } = wheel.metadata;
    const stable = releases
      .filter(({ version, yanked }) => yanked === undefined && !isPrerelease(version))
      .map(({ version }) => version);
    const majorOf = (version = '') => releaseNumbers(version)[0];

    return {
      name,
      version: release.version,
      description: summary && clip(summary, 200),
      published: release.uploaded?.slice(0, 10),
      ageDays: ageOf(releases, now()),
      requiresPython: requiresPython && clip(requiresPython, 100),
      bundledTypes: wheel.hasTypes,
      versionCount: releases.length,
      versions: stable.slice(0, 8),
      newestOfEachMajor: stable
        .filter((version, at) => majorOf(version) !== majorOf(stable[at - 1]))
        .slice(0, 12),
      extras: takeWithin(extras, 400),
      entryPointCount: wheel.modules.length,
      entryPoints: takeWithin(mainFirst(wheel.modules, name), 1400),
      warnings: [
        ...(await reputation.look(name)),
        ...cautionsAbout({ wanted, wheel }, requirement, releases),
      ],
    };
  };
}
