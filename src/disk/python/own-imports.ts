import { dirname, join, relative } from 'pathe';
import { Failure } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import { readText } from '../../packages/file-view.ts';
import { modulesIn } from '../../pasted/python/statements.ts';
import { isPythonTestFile } from '../../python/names.ts';
import type { PythonFolder } from '../../python/project.ts';
import type { Disk } from '../disk.ts';
import { foldersFrom, isInside } from '../paths.ts';
import { ownFilesIn } from '../walk.ts';

/** The sources of a top-level module. A package is taken whole, since its parts may be imported by computed names. */
export const sourcesOf = (disk: Disk, place: string) =>
  [`${place}.py`, ...(disk.view.kind(place) === 'directory' ? ownFilesIn(disk, place) : [])].filter(
    (file) => file.endsWith('.py') && disk.view.kind(file) === 'file',
  );

export const topModulesIn = (text: string) => modulesIn(text).map((module) => module.split('.')[0]!);

/** The files below `root` that a run of the one at `path` may import, by their paths from there. */
export function ownImportsOf(disk: Disk, { root, importRoots }: PythonFolder, path: string, text: string) {
  const home = dirname(join(root, path));
  const roots = [home, ...importRoots].filter((folder) => isInside(root, folder));
  const above = [...foldersFrom(home)].filter((folder) => isInside(root, folder) && folder !== root);
  const ownPackage = above.findLast((folder) => disk.view.kind(`${folder}/__init__.py`)) ?? home;
  const placesIn = (code: string) =>
    topModulesIn(code).flatMap((top) => roots.map((each) => `${each}/${top}`));

  const files = new Map<string, string>();
  const places = new Set([
    ...placesIn(text),
    ...(/^[ \t]*from +\./m.test(text) ? [ownPackage] : []),
    ...(isPythonTestFile(path) ? [root, ...above].map((each) => `${each}/conftest`) : []),
  ]);
  for (const place of places)
    for (const file of sourcesOf(disk, place)) {
      const code = readText(disk.view, file) ?? '';
      files.set(relative(root, file), code);
      for (const next of placesIn(code)) places.add(next);
      if (files.size > LIMITS.importedFiles)
        throw new Failure(
          'LIMIT_EXCEEDED',
          `${path} imports packages of the project with more than the limit of ${LIMITS.importedFiles} files. Check it instead.`,
        );
    }
  return Object.fromEntries(files);
}
