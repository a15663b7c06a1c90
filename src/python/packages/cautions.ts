import { clip, plural } from '../../core/text.ts';
import { pinOf, PYTHON_VERSION } from '../environment.ts';
import { namesOurPython, type Release } from './index/releases.ts';
import type { Taken } from './stubs.ts';
import type { Requirement } from './syntax/requirement.ts';
import { allows, isPrerelease } from './syntax/specifier.ts';

const SHOWN_NAMES = 8;

const present = (cautions: unknown[]) => cautions.filter(Boolean) as string[];

const some = (names: string[]) =>
  names.slice(0, SHOWN_NAMES).join(', ') +
  (names.length > SHOWN_NAMES ? ` and ${names.length - SHOWN_NAMES} more` : '');

export const whyYanked = (release?: Release) =>
  release?.yanked !== undefined &&
  `was yanked${release.yanked ? `: ${clip(release.yanked, 200).replace(/\.$/, '')}` : ''}.`;

/** What someone about to rely on a distribution should know. `releases` are the index's, if it was asked. */
export function cautionsAbout(
  { wanted, wheel }: Taken,
  { extras, specifier }: Requirement,
  releases: Release[],
) {
  const { metadata, nativeModules } = wheel;
  const at = releases.findIndex(({ version }) => version === wanted.version);
  const [newest] = releases
    .slice(0, Math.max(at, 0))
    .filter(
      ({ version, yanked }) => yanked === undefined && !isPrerelease(version) && allows(specifier, version),
    );
  const unknown = extras.filter((extra) => !metadata.extras.includes(extra));
  const yanked = whyYanked(releases[at]);
  return present([
    yanked && `It ${yanked}`,
    unknown.length &&
      `It has no extra ${some(unknown)}. ${metadata.extras.length ? `It has ${some(metadata.extras)}.` : 'It has none at all.'}`,
    newest && !newest.wheel && `The newer ${newest.version} has no wheel that can be used here.`,
    !namesOurPython(metadata.requiresPython) &&
      `It is made for Python ${clip(metadata.requiresPython!, 100)}, and runs here on ${PYTHON_VERSION}.`,
    nativeModules.length &&
      `It has ${plural(nativeModules.length, 'compiled module')} that cannot load in a browser: it is checked from its sources and stubs, and runs that need more stay unverified.`,
  ]);
}

/** Of the distributions that came with others. */
export function cautionsAboutOthers(others: Taken[]) {
  const compiled = others
    .filter(({ wheel }) => wheel.nativeModules.length)
    .map(({ wanted }) => pinOf(wanted));
  return present([
    compiled.length &&
      `The compiled code of ${some(compiled)} cannot load in a browser, so runs that need it stay unverified.`,
  ]);
}

export function cautionsAboutHashes(all: Taken[]) {
  const unhashed = all.filter(({ wanted }) => !wanted.sha256).map(({ wanted }) => pinOf(wanted));
  return present([
    unhashed.length &&
      `The package index gives no sha256 hash for ${some(unhashed)}. The lock holds what was received.`,
  ]);
}
