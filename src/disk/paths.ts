import { realpathSync } from 'node:fs';
import { join, relative } from 'pathe';

/** The compiler has the standard library at its top, so it sees the disk under a folder. */
export const DISK = '/disk';

/** A path on disk as the compiler sees it. */
export const toView = (absolute: string) => join(DISK, absolute).replace(/\/$/, '');

export const toDisk = (path: string) => path.slice(DISK.length).replace(/^\/(?=[a-z]:)/i, '') || '/';

/** Packages are told apart by their real paths, so a project's folder must be one too. */
export const realFolder = (folder: string) => toView(realpathSync.native(folder));

export const isInside = (folder: string, path: string) => path === folder || path.startsWith(`${folder}/`);

/** `folder` and each one above it, as far as the top of the disk. */
export function* foldersFrom(folder: string) {
  for (let each = folder; isInside(DISK, each); each = each.slice(0, each.lastIndexOf('/'))) yield each;
}

/** A path as its user would type it. */
export const shown = (path: string) => relative(realFolder('.'), path) || '.';
