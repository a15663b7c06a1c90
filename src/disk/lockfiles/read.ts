import { readText } from '../../packages/file-view.ts';
import type { Disk } from '../disk.ts';
import { shown } from '../paths.ts';
import { repositoryOf, unreadable, type Home } from '../repository.ts';
import { readBun } from './bun.ts';
import type { Locked } from './locked.ts';
import { readNpm } from './npm.ts';
import { readPnpm } from './pnpm.ts';
import { readYarn } from './yarn.ts';

/** Where a project has two, npm's is the one that gets written by mistake. */
const READERS = {
  'pnpm-lock.yaml': readPnpm,
  'bun.lock': readBun,
  'yarn.lock': readYarn,
  'npm-shrinkwrap.json': readNpm,
  'package-lock.json': readNpm,
};

export const lockfileIn = (
  disk: Disk,
  folder: string,
): { path?: string; locked?: Locked; problem?: string } =>
  disk.memo(`lockfile:${folder}`, () => {
    const [name, read] = Object.entries(READERS).find(([each]) => disk.view.kind(`${folder}/${each}`)) ?? [];
    const path = `${folder}/${name ?? 'bun.lockb'}`;
    if (!read)
      return disk.view.kind(path)
        ? { problem: `${shown(path)} is binary and cannot be read. Run bun install --save-text-lockfile.` }
        : {};
    try {
      return { path, locked: read(readText(disk.view, path) ?? '') };
    } catch (error) {
      return { path, problem: unreadable(path, error) };
    }
  });

export function isLocked(disk: Disk, home: Home, name: string) {
  const { locked } = lockfileIn(disk, repositoryOf(disk, home).root.folder);
  return [...(locked?.packages.values() ?? [])].some((each) => each.name === name);
}
