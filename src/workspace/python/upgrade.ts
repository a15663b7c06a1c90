import { Failure, throwIfCancelled } from '../../core/failure.ts';
import { isPythonFile } from '../../core/language.ts';
import { requirementsIn } from '../../pasted/python/requirements.ts';
import { emptyEnvironment, nameInRequirement, pinOf } from '../../python/environment.ts';
import { finding, type RawFinding } from '../../verify/finding.ts';
import type { Holdings } from '../contents.ts';
import type { Bench } from '../language-tools.ts';
import { placeOf, upgradeAnswer, type UpgradeOptions } from '../upgrade.ts';
import { openPython } from './open.ts';

/** What would be wrong with a workspace's Python files, or its project's, on another version of a package. */
export async function checkPythonUpgrade(
  bench: Bench,
  written: string,
  { signal, only = () => true, onFile }: UpgradeOptions,
) {
  const { folder, pythonFolder } = bench.services;
  const setting = await bench.contents.settled();
  const { lock, dependencies } = setting.python ?? emptyEnvironment();
  const [requirement] = requirementsIn(written) as [string];
  const name = nameInRequirement(requirement);
  const now = [...dependencies, ...((await pythonFolder?.(''))?.installed ?? [])].find(
    (each) => each.name === name,
  );
  if (!now)
    throw new Failure('NOT_INSTALLED', `"${name}" is not a dependency here, so there is nothing to upgrade.`);
  // Its wheel is left out of the lock, or a bare name would keep the version that is there.
  const request = {
    lock: { ...lock, wheels: lock.wheels.filter((each) => each.name !== name) },
    add: [requirement],
  };
  const python = await bench.installPython(request, undefined, signal);
  const next = python.dependencies.find((each) => each.name === name)!;

  async function findingsIn(holdings: Holdings, path: string) {
    const { programs } = await openPython(bench, holdings, { path }, { mayBorrow: false });
    const all = await Promise.all(programs.map((program) => program.marks(false)));
    return all.flatMap(({ findings }) => findings).filter(({ severity }) => severity !== 'info');
  }

  const paths = [...new Set([...Object.keys(setting.files), ...(folder?.list() ?? [])])]
    .filter(isPythonFile)
    .filter(only);
  // All files on one version first, because the checker starts anew for each set of packages.
  const after = new Map<string, RawFinding[]>();
  for (const path of paths) {
    throwIfCancelled(signal);
    onFile?.(after.size, paths.length, path);
    after.set(path, await findingsIn({ ...setting, python }, path));
  }
  const findings: RawFinding[] = [];
  for (const [path, found] of after) {
    throwIfCancelled(signal);
    const known = new Set(found.length ? (await findingsIn(setting, path)).map(placeOf) : []);
    findings.push(...found.filter((each) => !known.has(placeOf(each))).map((each) => ({ ...each, path })));
  }
  const warnings = [...(next.warnings ?? []), ...python.warnings].map((detail) =>
    finding('package-warning', { symbol: pinOf(next), detail }),
  );
  return upgradeAnswer([...findings, ...warnings], { name, from: [now.version], to: next.version, paths });
}
