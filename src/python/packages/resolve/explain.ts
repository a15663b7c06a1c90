import { compare } from '@renovatebot/pep440';
import { Failure } from '../../../core/failure.ts';
import { clip } from '../../../core/text.ts';
import { pinOf, PYTHON_VERSION } from '../../environment.ts';
import { isOrdinary, suitsOurPython, type Release } from '../index/releases.ts';
import { printRequirement } from '../syntax/requirement.ts';
import { allows, isPrerelease, isVersion, printSpecifier } from '../syntax/specifier.ts';
import { matching, meetsAll } from './candidates.ts';
import type { Demand } from './demands.ts';

const SHOWN_DEMANDS = 4;

const told = ({ requirement, from }: Demand) =>
  `${from ? `${pinOf(from)} needs` : 'you asked for'} ${printRequirement(requirement)}`;

const neededBy = ([first]: Demand[]) => (first?.from ? ` ${told(first)}.` : '');

export const notFound = (name: string) =>
  new Failure(
    'PACKAGE_NOT_FOUND',
    `There is no package named "${name}" in the package index. Check the spelling.`,
  );

export function conflictOver(name: string, demands: Demand[]) {
  const binding = demands.filter(({ requirement }) => requirement.specifier.length);
  // The user's own come first, and the last is the one that brought the conflict about.
  const shown = [...new Set([...binding.slice(0, SHOWN_DEMANDS - 1), ...binding.slice(-1)])];
  return new Failure(
    'VERSION_NOT_FOUND',
    `No version of ${name} suits everything: ${shown.map(told).join(', and ')}. Loosen or remove one of these packages.`,
  );
}

/** The installable release that is next after `version`, or else the newest. */
function nearest(releases: Release[], version: string) {
  const ordinary = releases.filter(isOrdinary);
  return ordinary.findLast((each) => compare(each.version, version) > 0) ?? ordinary[0];
}

export const whyNoWheel = (name: string, { version, hasWheels }: Release) =>
  hasWheels
    ? `${name}==${version} has wheels only for other systems or other Pythons`
    : `${name}==${version} has no wheel, and Touchstone never builds a source distribution`;

/** Why there is no release to try. */
export function whyNone(name: string, releases: Release[], demands: Demand[]) {
  const newest = (some: Release[]) => some.find(({ version }) => !isPrerelease(version)) ?? some[0];
  if (!releases.length)
    return demands[0]!.from
      ? new Failure('VERSION_NOT_FOUND', `${told(demands[0]!)}, which is not in the package index.`)
      : notFound(name);

  const best = newest(matching(releases, demands));
  if (best) {
    const near = nearest(releases, best.version);
    const cause = suitsOurPython(best.requiresPython)
      ? whyNoWheel(name, best)
      : `${name}==${best.version} needs Python ${clip(best.requiresPython!, 100)}, and Touchstone has ${PYTHON_VERSION}`;
    const advice = near
      ? `The nearest release that can be installed is ${name}==${near.version}.`
      : 'No other release can be installed either.';
    return new Failure('UNSUPPORTED_SPEC', `${cause}.${neededBy(demands)} ${advice}`);
  }

  const yanked = releases.find(({ version }) => meetsAll(demands, version));
  if (yanked)
    return new Failure(
      'VERSION_NOT_FOUND',
      `Every release of ${name} that fits was yanked.${neededBy(demands)} To take one all the same, name it: ${name}==${yanked.version}.`,
    );

  const unmet = demands.find(
    ({ requirement }) => !releases.some(({ version }) => allows(requirement.specifier, version)),
  );
  if (!unmet) return conflictOver(name, demands);
  const finals = releases.filter(
    ({ version, yanked: reason }) => !isPrerelease(version) && reason === undefined,
  );
  const versions = (finals.length ? finals : releases).slice(0, 5).map(({ version }) => version);
  const { specifier } = unmet.requirement;
  const near = isVersion(specifier[0]!.version) && nearest(releases, specifier[0]!.version);
  const nearer = near && !versions.includes(near.version) ? ` Nearest: ${near.version}.` : '';
  return new Failure(
    'VERSION_NOT_FOUND',
    `${name} has no version that matches "${printSpecifier(specifier)}".${neededBy([unmet])} Newest versions: ${versions.join(', ')}.${nearer}`,
  );
}
