import { unzipSync } from 'fflate';
import { openArchive, readBlobInWorker, type Archive, type ReadBlob } from '../../../packages/archive.ts';
import { PYTHON_VERSION } from '../../environment.ts';

const [MAJOR, MINOR] = PYTHON_VERSION.split('.');
export const STANDARD_LIBRARY = `/lib/python${MAJOR}.${MINOR}`;
export const SITE_PACKAGES = `${STANDARD_LIBRARY}/site-packages`;

export const bytecodePathOf = (source: string) =>
  source.replace(/([^/]*)\.py$/, `__pycache__/$1.cpython-${MAJOR}${MINOR}.pyc`);

/** Files whose bytes are got only when they are asked for. */
export interface Files {
  paths: string[];
  read(path: string): Uint8Array;
  sizeOf(path: string): number;
}

export function textFiles(texts: Record<string, string>): Files {
  const read = (path: string) => new TextEncoder().encode(texts[path]);
  return { paths: Object.keys(texts), read, sizeOf: (path) => read(path).length };
}

export function archivedFiles(archive: Archive, readBlob: ReadBlob = readBlobInWorker): Files {
  const { paths, read } = openArchive(archive, readBlob);
  return { paths, read: (path) => read(path)!, sizeOf: (path) => read(path)!.length };
}

export function zippedFiles(zip: Uint8Array, isWanted: (path: string) => boolean): Files {
  const sizes = new Map<string, number>();
  unzipSync(zip, {
    filter({ name, originalSize }) {
      if (!name.endsWith('/') && isWanted(name)) sizes.set(name, originalSize);
      return false;
    },
  });
  return {
    paths: [...sizes.keys()],
    read: (path) => unzipSync(zip, { filter: ({ name }) => name === path })[path]!,
    sizeOf: (path) => sizes.get(path)!,
  };
}
