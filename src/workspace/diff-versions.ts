import { Failure, hasCode } from '../core/failure.ts';
import { emptyLockfile, isWithheld } from '../packages/lockfile.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isPackageName } from '../packages/spec.ts';
import type { Surface } from '../symbols/surface.ts';
import { realExports } from '../verify/dynamic/real-exports.ts';
import { projectOf, type Setting } from '../verify/subject.ts';
import type { Bench } from './language-tools.ts';

/** Compares one module in two versions, each installed apart from the workspace. */
export async function diffVersions(
  workspace: Bench,
  module: string,
  ranges: [string, string],
  signal: AbortSignal,
) {
  const { compiler } = workspace.services;
  const { name } = splitSpecifier(module);
  if (!isPackageName(name))
    throw Failure.advising('INVALID_INPUT', `"${name}" is not a package name.`, {
      tools: 'Give the versions in from and to.',
      screen: 'Type the name alone, and its versions under From and To.',
    });

  const { dependencies, lockfile } = workspace.contents.get().installation;
  if (isWithheld(lockfile, name) || dependencies.some((each) => each.name === name && each.private))
    throw new Failure(
      'INVALID_INPUT',
      `${name} is a private package here, so no registry has other versions of it.`,
    );

  async function open(range: string) {
    const request = { lockfile: emptyLockfile(), add: [`${name}@${range}`] };
    const setting = { installation: await workspace.install(request, undefined, signal), files: {} };
    const project = projectOf(setting);
    const typed = await compiler.surface(project, module).catch((error: unknown) => {
      if (hasCode(error, 'MODULE_NOT_FOUND')) return error;
      throw error;
    });
    return {
      ...setting.installation.dependencies[0]!,
      setting,
      typed,
      entryPoints: await compiler.entryPoints(project, name),
    };
  }

  async function loadedSurface(setting: Setting): Promise<Surface> {
    const members = await realExports(workspace.verifier.sandboxFor(setting, signal), module);
    return new Map(members.map(({ name, kind }) => [name, { kind, isValue: true, members: new Map() }]));
  }

  const [from, to] = await Promise.all([open(ranges[0]), open(ranges[1])]);
  if (from.typed instanceof Failure && to.typed instanceof Failure) throw to.typed;
  // One @types release for both versions would show no difference, whatever the truth.
  const byTypes = from.typed && to.typed && (from.types === 'bundled' || from.types !== to.types);
  const surface = ({ typed, setting }: typeof from) =>
    typed instanceof Failure ? (new Map() as Surface) : byTypes ? typed! : loadedSurface(setting);
  const only = (here: string[], there: string[]) => here.filter((entry) => !there.includes(entry));
  return {
    name: module,
    from: from.version,
    to: to.version,
    source: byTypes ? ('types' as const) : ('runtime' as const),
    ...(await compiler.migration(
      projectOf(to.setting),
      name,
      [from.version, to.version],
      await surface(from),
      await surface(to),
    )),
    entryPoints: {
      added: only(to.entryPoints, from.entryPoints),
      removed: only(from.entryPoints, to.entryPoints),
    },
  };
}
