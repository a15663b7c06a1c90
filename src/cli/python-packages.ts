import { readFile } from 'node:fs/promises';
import namesUrls from 'virtual:python-names';
import { indexesFor } from '../disk/python/indexes.ts';
import { pythonPackagesOn } from '../disk/python/packages.ts';
import { createDiskStore } from '../disk/store.ts';
import type { KnownNames } from '../python/packages/known-names.ts';

/** Python's installer, on the indexes that are set up in a folder, with the names that were built beside this file. */
export const startPythonPackages = (folder?: string, offline?: boolean) =>
  pythonPackagesOn(indexesFor(folder), {
    offline,
    store: createDiskStore(),
    loadKnownNames: async () => JSON.parse(await readFile(new URL(namesUrls.known), 'utf8')) as KnownNames,
  });
