import { createHash } from 'node:crypto';
import { relative } from 'pathe';
import { packArchive } from '../../packages/archive.ts';
import { readText } from '../../packages/file-view.ts';
import type { Distribution } from '../../python/environment.ts';
import { isPythonTestFile } from '../../python/names.ts';
import type { Wheel } from '../../python/packages/wheel/supply.ts';
import { MACHINE_CODE } from '../../python/packages/wheel/unpack.ts';
import type { Installed, PythonFolder } from '../../python/project.ts';
import type { PythonRun } from '../../python/runtime/observed.ts';
import type { Disk } from '../disk.ts';
import { sourcesOf, topModulesIn } from './own-imports.ts';
import { residentsOf, type Resident } from './site-packages.ts';

export type FindPortable = (name: string, version: string) => Promise<Wheel | undefined>;

function packed(disk: Disk, installed: Installed, folder: string, paths: string[]): Distribution {
  const files = paths
    .filter((path) => !MACHINE_CODE.test(path) && !/^[/.]/.test(path))
    .flatMap((path) => {
      const bytes = disk.view.read(`${folder}/${path}`);
      return bytes ? [[path, bytes] as const] : [];
    });
  const archive = packArchive(new Map(files));
  // The runtime keeps compiled sources by this hash, and files on disk may be edited.
  const hash = createHash('sha256');
  for (const [path, bytes] of files) hash.update(`${path}\0${bytes.length}\0`).update(bytes);
  return { ...installed, filename: '', sha256: hash.digest('hex'), archive };
}

/** Compiled code of this machine's cannot load in a browser, but the index may have a wheel of the same release that can. */
function distributionOf(
  disk: Disk,
  { installed, site, paths, isFromIndex }: Resident,
  findPortable: FindPortable,
) {
  const { name, version, modules, nativeModules } = installed;
  return disk.memo(`python-packed:${site}:${name}`, async () => {
    const wheel =
      nativeModules.length && isFromIndex
        ? await findPortable(name, version).catch(() => undefined)
        : undefined;
    if (wheel)
      return { ...installed, filename: '', sha256: wheel.sha256, archive: wheel.archive, nativeModules: [] };
    const listed = paths.length
      ? paths
      : modules.flatMap((module) => sourcesOf(disk, `${site}/${module}`)).map((file) => relative(site, file));
    return packed(disk, installed, site, listed);
  });
}

/** What a run needs of a project's environment beside what it has: the distributions that it imports, and theirs. */
export async function distributionsFor(
  disk: Disk,
  { root, importRoots, sitePackages }: PythonFolder,
  { files, entry = '', questions = [], distributions }: PythonRun,
  findPortable: FindPortable,
) {
  const tops = new Set([
    ...Object.values(files).flatMap(topModulesIn),
    ...questions.map(({ module }) => module.split('.')[0]!),
    ...(isPythonTestFile(entry) ? ['pytest'] : []),
  ]);

  // The run's own path has only the top of the project and its `src`, so modules from other roots come as packages.
  const local: Distribution[] = [];
  for (const top of tops)
    for (const folder of importRoots.filter((each) => each !== root && each !== `${root}/src`)) {
      const sources = sourcesOf(disk, `${folder}/${top}`);
      if (!sources.length) continue;
      const installed = { name: top, version: '0', modules: [top], nativeModules: [] };
      local.push(
        packed(
          disk,
          installed,
          folder,
          sources.map((file) => relative(folder, file)),
        ),
      );
      for (const file of sources)
        for (const next of topModulesIn(readText(disk.view, file) ?? '')) tops.add(next);
    }

  const all = sitePackages
    .flatMap((site) => residentsOf(disk, site))
    .filter(({ installed }) => !installed.stubsFor);
  const isImported = ({ installed }: Resident) =>
    installed.modules.some((module) => tops.has(module.split('.')[0]!));
  const names = new Set(all.filter(isImported).map(({ installed }) => installed.name));
  const needed: Resident[] = [];
  for (const name of names) {
    const resident = all.find(({ installed }) => installed.name === name);
    if (resident && !distributions.some((each) => each.name === name)) needed.push(resident);
    for (const next of resident?.requires ?? []) names.add(next);
  }
  return [...local, ...(await Promise.all(needed.map((each) => distributionOf(disk, each, findPortable))))];
}
