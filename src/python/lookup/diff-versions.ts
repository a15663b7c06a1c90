import { Failure } from '../../core/failure.ts';
import { emptyEnvironment, nameInRequirement, type PythonPackages } from '../environment.ts';
import type { PythonServices } from '../services.ts';

/** A bare `2` or `2.1` means the newest release that starts so, as it does for npm. */
function specifierOf(range: string) {
  const given = range.trim().replace(/^v(?=\d)/, '');
  if (/^(latest|\*|)$/.test(given)) return '';
  return /^\d+(\.\d+)?(\.[x*])?$/.test(given)
    ? `==${given.replace(/\.[x*]$/, '')}.*`
    : /^\d/.test(given)
      ? `==${given}`
      : given;
}

/** Compares one module, or a distribution's main one, in two versions, each installed apart from the workspace. */
export async function diffPythonVersions(
  { packages, historian }: PythonServices,
  install: PythonPackages['install'],
  module: string,
  ranges: [string, string],
  signal: AbortSignal,
) {
  if (!/^[\w.-]+$/.test(module))
    throw Failure.advising('INVALID_INPUT', `"${module}" is not the name of a package or a module.`, {
      tools: 'Give the versions in from and to.',
      screen: 'Type the name alone, and its versions under From and To.',
    });
  const supplier = module.includes('-') ? undefined : await packages.distributionOf(module.split('.')[0]!);
  const name = supplier ?? nameInRequirement(module);

  async function open(range: string) {
    const { distributions } = await install(
      { lock: emptyEnvironment().lock, add: [name + specifierOf(range)] },
      undefined,
      signal,
    );
    return {
      project: { distributions, files: {} },
      version: distributions.find((each) => each.name === name)!.version,
    };
  }
  const [older, newer] = await Promise.all([open(ranges[0]), open(ranges[1])]);
  const before = await historian.surface(older.project, module);
  const after = await historian.surface(newer.project, module);
  const only = (some: string[], others: string[]) => some.filter((each) => !others.includes(each));
  return {
    name,
    from: older.version,
    to: newer.version,
    source: 'types' as const,
    ...(await historian.migration(
      newer.project,
      module,
      [older.version, newer.version],
      before.surface,
      after.surface,
    )),
    entryPoints: { added: only(after.modules, before.modules), removed: only(before.modules, after.modules) },
  };
}
