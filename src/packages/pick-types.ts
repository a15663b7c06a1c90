import semver from 'semver';
import { hasCode } from '../core/failure.ts';
import type { Manifest } from './manifest.ts';
import { typesPackageOf } from './names.ts';
import type { PickVersion } from './pick-version.ts';

/** The `@types` release written for this version, or failing that the closest there is. */
export async function pickTypes(pick: PickVersion, { name, version }: Pick<Manifest, 'name' | 'version'>) {
  const { major, minor } = semver.parse(version, { loose: true })!;
  for (const range of [`${major}.${minor}.x`, `${major}.x`, '*']) {
    try {
      return await pick(typesPackageOf(name), range);
    } catch (error) {
      if (hasCode(error, 'PACKAGE_NOT_FOUND', 'REGISTRY_REFUSED')) return undefined;
      if (!hasCode(error, 'VERSION_NOT_FOUND')) throw error;
    }
  }
}
