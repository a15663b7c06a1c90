import semver from 'semver';
import type { Environment } from '../environment.ts';
import { changesIn } from './changes.ts';
import { manualOf } from './manual.ts';

/** What the installed version's changelog says of the releases after `from`. */
export function changelogBetween(env: Environment, name: string, from: string, to: string) {
  const isBetween = (version = '') =>
    semver.valid(version) && semver.gt(version, from) && semver.lte(version, to);
  return changesIn(manualOf(env, name).changelog.filter(({ version }) => isBetween(version)));
}
