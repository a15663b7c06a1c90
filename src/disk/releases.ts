import { relative } from 'pathe';
import { printSpec } from '../packages/spec.ts';
import type { Disk } from './disk.ts';
import { installedFrom } from './installed.ts';
import { lockfileIn } from './lockfiles/read.ts';
import { placedOver } from './placement.ts';
import { repositoryOf, type Home } from './repository.ts';
import { localFolderOf, pinsOf, specOf } from './stand-in.ts';

/** What an installer must be told to get a project's versions: its dependencies as specs, and the versions to prefer. */
export const releasesOf = (disk: Disk, home: Home) =>
  disk.memo(`releases:${home.folder}`, () => {
    const repository = repositoryOf(disk, home);
    const { locked } = lockfileIn(disk, repository.root.folder);
    const view = placedOver(disk.view);
    const dependent = { folder: relative(repository.root.folder, home.folder), name: home.manifest?.name };
    const specs = Object.entries(home.declared).flatMap(([alias, range]) => {
      const need = { dependent: home, alias, range };
      const spec = !localFolderOf(repository, need) && specOf(repository, need);
      const exact =
        installedFrom(view, home.folder, alias) ??
        locked?.packages.get(locked.idFor(dependent, alias, range) ?? '');
      return spec ? [{ ...spec, range: exact?.version ?? spec.range, isExact: exact !== undefined }] : [];
    });
    const exact = specs.filter(({ isExact }) => isExact).map(({ name, range }) => `${name}@${range}`);
    return { packages: specs.map(printSpec), pins: [...new Set([...exact, ...pinsOf(locked)])] };
  });
