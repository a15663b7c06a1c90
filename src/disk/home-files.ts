import { homedir } from 'node:os';
import { dirname } from 'pathe';
import type { Disk } from './disk.ts';
import { toView } from './paths.ts';
import { homeOf, type Home } from './repository.ts';
import { ownFilesIn } from './walk.ts';

/** A package's files, without those of the packages inside it. */
export const filesOfHome = (disk: Disk, { folder, manifest, problem }: Home) =>
  disk.memo(`home-files:${folder}`, () => {
    // A loose script may lie in a folder that has a whole disk below it.
    const isProject =
      (manifest ?? problem ?? disk.view.kind(`${folder}/.git`)) && folder !== toView(homedir());
    return isProject
      ? ownFilesIn(disk, folder).filter((file) => (homeOf(disk, dirname(file))?.folder ?? folder) === folder)
      : disk.view
          .list(folder)
          .map((name) => `${folder}/${name}`)
          .filter((path) => disk.view.kind(path) === 'file');
  });
