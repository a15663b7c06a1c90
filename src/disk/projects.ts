import { existsSync, statSync } from 'node:fs';
import { Failure } from '../core/failure.ts';
import { createDisk, type Disk } from './disk.ts';
import { foldersFrom, isInside, realFolder } from './paths.ts';
import { pythonHomeOf, pythonRepositoryOf } from './python/homes.ts';
import { homeOf, repositoryOf } from './repository.ts';

/** The folder of the repository that `folder` is in, or that folder itself if it is in none. */
export function repositoryRootOf(disk: Disk, folder: string) {
  const home = homeOf(disk, folder);
  return home ? repositoryOf(disk, home).root.folder : (pythonRepositoryOf(disk, folder) ?? folder);
}

/** The nearer of the package and the Python project that `folder` is in. */
export function projectFolderOf(disk: Disk, folder: string) {
  const [ofNpm, ofPython] = [homeOf(disk, folder)?.folder, pythonHomeOf(disk, folder)];
  return ofNpm && !(ofPython && isInside(ofNpm, ofPython)) ? ofNpm : ofPython;
}

/** The top of the Git checkout that `folder` is in. */
export const checkoutOf = (disk: Disk, folder: string) =>
  [...foldersFrom(folder)].find((above) => disk.view.kind(`${above}/.git`));

/** A folder that the user gave as their project, with the package that it is in and all that may be read for it. */
export function projectAt(given: string) {
  if (!existsSync(given) || !statSync(given).isDirectory())
    throw new Failure('INVALID_INPUT', `There is no folder ${given}. Check the path.`);
  const disk = createDisk();
  const root = realFolder(given);
  return { root, home: projectFolderOf(disk, root), boundary: repositoryRootOf(disk, root) };
}

export type ProjectPlace = ReturnType<typeof projectAt>;
