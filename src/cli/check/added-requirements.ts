import { basename, dirname } from 'pathe';
import { asFailure } from '../../core/failure.ts';
import type { Machine } from '../../disk/machine.ts';
import { shown } from '../../disk/paths.ts';
import { nameInRequirement, normalizedName } from '../../python/environment.ts';
import { decodeProjectFile } from '../../python/packages/project-file-names.ts';
import { worded } from '../../verify/finding.ts';
import { placed, verdictWithoutRun, withheld, type Outcome } from '../outcome.ts';
import { pythonPackagesAt } from '../python.ts';
import { findingsOfLookup } from './added-dependency.ts';

/** The file names an index of its own, which is not asked. */
const NAMES_INDEX = /^\s*(-i|-f|--(extra-)?index-url|--find-links)\b|tool\.(poetry|pdm)\.source/m;

/** What the index knows against the requirements that a file has and did not have in the text `before`. */
export async function checkAddedRequirements(machine: Machine, file: string, before = ''): Promise<Outcome> {
  const { readPythonProject } = await import('../../python/packages/project-files.ts');
  const { pythonFolderAt } = await import('../../disk/python/folder.ts');
  const { installed } = pythonFolderAt(machine.disk, dirname(file));
  const packages = pythonPackagesAt(machine, dirname(file));
  const text = decodeProjectFile(machine.disk.view.read(file) ?? new Uint8Array());
  const lines = text.split(/\r\n?|\n/);

  function requirementsIn(content: string) {
    try {
      return readPythonProject({ [basename(file)]: content }).requirements;
    } catch (error) {
      return asFailure(error);
    }
  }

  async function findingsOn(requirement: string) {
    const symbol = nameInRequirement(requirement);
    const at = lines.findIndex((line) =>
      line.split(/[^\w.-]+/).some((word) => normalizedName(word) === symbol),
    );
    // One that is installed came from somewhere, such as an index that is not set up here.
    const mayBeElsewhere = installed.some(({ name }) => name === symbol) || NAMES_INDEX.test(text);
    return findingsOfLookup(
      symbol,
      { line: at + 1, column: 1 },
      () => packages.doubtsAbout(requirement),
      () => (mayBeElsewhere ? 'package-warning' : 'cannot-install'),
    );
  }

  const [now, had] = [text, before].map(requirementsIn);
  if (!Array.isArray(now)) return withheld(shown(file), 'not-checked', now!.message);
  const added = now.filter((each) => !Array.isArray(had) || !had.includes(each));
  const findings = placed((await Promise.all(added.map(findingsOn))).flat().map(worded), shown(file), String);
  return { file: shown(file), verdict: verdictWithoutRun(findings), findings };
}
