import { compare } from '@renovatebot/pep440';
import { hasCode } from '../../core/failure.ts';
import type { RawFinding } from '../../verify/finding.ts';
import { createSearches } from '../../verify/version-search.ts';
import { emptyEnvironment } from '../environment.ts';
import type { PythonServices } from '../services.ts';
import type { PythonSubject } from './subject.ts';

/** What each workspace has found in other versions, by its lifetime. */
const searches = new WeakMap<AbortSignal, ReturnType<typeof createSearches>>();

/** Asks the same question of the same code on other versions of a distribution. */
export function createDriftFinder({ packages, historian }: PythonServices, lifetime: AbortSignal) {
  const searchFor = searches.get(lifetime) ?? createSearches();
  searches.set(lifetime, searchFor);
  return ({ environment, files, folder, path }: PythonSubject, found: RawFinding) => {
    const { line, column, lacking, facts } = found;
    const { name, version: installed } =
      environment.distributions.find((each) => each.name === lacking) ?? found.onDisk ?? {};
    if (!name || !installed || !line || !column) return undefined;
    const install = (lock: typeof environment.lock, version: string) =>
      packages.install({ lock, add: [`${name}==${version}`] }, undefined, lifetime);
    return searchFor(found, lifetime, {
      specStart: `${name}==`,
      installed,
      compare,
      removesInMinors: true,
      versions: () => packages.versions(name),
      async lookUp(version, asks) {
        // The workspace's other packages may not go with that version, which can be read all the same.
        const { distributions } = await install(environment.lock, version).catch((error: unknown) =>
          hasCode(error, 'VERSION_NOT_FOUND')
            ? install(emptyEnvironment().lock, version)
            : Promise.reject(error),
        );
        const inquiry = { line, column, symbol: facts.symbol!, lacking: name, asks };
        return historian.lookUp({ distributions, files, folder }, found.path ?? path, inquiry);
      },
    });
  };
}
