import { dirname } from 'pathe';
import { installedFrom } from '../../disk/installed.ts';
import type { Machine } from '../../disk/machine.ts';
import { shown } from '../../disk/paths.ts';
import { placedOver } from '../../disk/placement.ts';
import { declaredBy, homeAt, readManifest, repositoryOf } from '../../disk/repository.ts';
import { localFolderOf, specOf } from '../../disk/stand-in.ts';
import { readText } from '../../packages/file-view.ts';
import { finding, worded } from '../../verify/finding.ts';
import { placed, verdictWithoutRun, type Outcome } from '../outcome.ts';
import { findingsOfLookup } from './added-dependency.ts';

function declaredIn(text: string | undefined) {
  try {
    return declaredBy(readManifest(text || '{}'));
  } catch {
    // Nothing is known of a package.json that was broken, so all of its dependencies are looked at.
    return {};
  }
}

/** What a registry knows against the dependencies that a package.json has and did not have in the text `before`. */
export async function checkAddedPackages(
  { disk, packagesFor }: Machine,
  file: string,
  before?: string,
): Promise<Outcome> {
  const home = homeAt(disk, dirname(file));
  const repository = repositoryOf(disk, home);
  const had = declaredIn(before);
  const lines = (readText(disk.view, file) ?? '').split('\n');

  async function findingsOn(alias: string, range: string) {
    const need = { dependent: home, alias, range };
    const spec = !Object.hasOwn(had, alias) && !localFolderOf(repository, need) && specOf(repository, need);
    if (!spec) return [];
    const installed = installedFrom(placedOver(disk.view), home.folder, alias);
    const at = lines.findLastIndex((line) => line.includes(`"${alias}"`));
    const place = { line: at + 1, column: lines[at]!.indexOf(`"${alias}"`) + 1 };
    return findingsOfLookup(
      spec.name,
      place,
      async () => (await packagesFor(home).info(`${spec.name}@${installed?.version ?? spec.range}`)).warnings,
      // One that is installed came from somewhere, such as a registry that is not set up here.
      ({ code }) =>
        installed ? 'package-warning' : code === 'PACKAGE_NOT_FOUND' ? 'unknown-package' : 'cannot-install',
    );
  }

  const found = home.problem
    ? [finding('not-checked', { detail: home.problem })]
    : (await Promise.all(Object.entries(home.declared).map((each) => findingsOn(...each)))).flat();
  const findings = placed(found.map(worded), shown(file), String);
  return { file: shown(file), verdict: verdictWithoutRun(findings), findings };
}
