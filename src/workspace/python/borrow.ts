import { Failure, hasCode } from '../../core/failure.ts';
import { emptyEnvironment, nameInRequirement, pinOf, type Environment } from '../../python/environment.ts';
import { readRequirement } from '../../python/packages/syntax/requirement.ts';
import { allows } from '../../python/packages/syntax/specifier.ts';
import type { Installed } from '../../python/project.ts';
import { finding } from '../../verify/finding.ts';
import type { Bench } from '../language-tools.ts';

/** Whether one of `installed` is of that name and version. Its extras are another matter. */
export function isMetBy(installed: Pick<Installed, 'name' | 'version'>[], requirement: string) {
  const had = installed.find(({ name }) => name === nameInRequirement(requirement));
  const { specifier } = readRequirement(requirement) ?? {};
  return had !== undefined && specifier !== undefined && allows(specifier, had.version);
}

/** The packages that the code itself asks for serve this call only: checking code never changes a workspace. */
export async function borrow(
  { installPython }: Bench,
  own: Environment,
  add: string[],
  signal?: AbortSignal,
) {
  if (!add.length) return { environment: own, notes: [] };
  try {
    const environment = await installPython({ lock: own.lock, add }, undefined, signal).catch(
      // What the code asks for may be at odds only with packages of the workspace's that it does not use.
      (error: unknown) =>
        own.distributions.length && hasCode(error, 'VERSION_NOT_FOUND')
          ? installPython({ lock: emptyEnvironment().lock, add }, undefined, signal)
          : Promise.reject(error),
    );
    const names = add.map(nameInRequirement);
    const notes = environment.dependencies
      .filter((each) => names.includes(each.name) && !own.dependencies.map(pinOf).includes(pinOf(each)))
      .map((each) => {
        const owner = pinOf(each);
        return finding(
          'borrowed-package',
          { owner, detail: each.warnings?.join(' ') ?? '' },
          { install: owner },
        );
      });
    return { environment, notes };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const detail = error.message;
    const unobtained = hasCode(error, 'PACKAGE_NOT_FOUND') ? add.map(nameInRequirement) : undefined;
    if (hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND'))
      return { environment: own, notes: [finding('cannot-install', { detail })], unobtained };
    // Such as a release with no wheel, which pip could build.
    if (!hasCode(error, 'UNSUPPORTED_SPEC', 'INVALID_INPUT')) throw error;
    return { environment: own, notes: [finding('not-checked', { detail })] };
  }
}
