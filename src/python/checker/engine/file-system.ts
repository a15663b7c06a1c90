import { basename, dirname } from 'pathe';
import { openArchive, type ReadBlob } from '../../../packages/archive.ts';
import type { Distribution } from '../../environment.ts';
import type { PythonDisk } from '../../project.ts';
import { typeshed, uriOf } from './pyright.ts';
import type { Uri } from './types.ts';

export const STANDARD_LIBRARY = '/typeshed/stdlib';
export const SITE = '/site-packages';

export type Files = Pick<PythonDisk, 'read' | 'list'> & {
  kindOf(path: string): 'file' | 'folder' | undefined;
};

/** Files that are read when they are asked for, by their absolute paths. */
export function filesFrom(readers: Iterable<[string, () => string]>): Files {
  const files = new Map(readers);
  const folders = new Map<string, Map<string, boolean>>();
  for (const file of files.keys())
    for (let path = file; path !== '/'; path = dirname(path)) {
      const entries = folders.get(dirname(path)) ?? new Map<string, boolean>();
      if (entries.has(basename(path))) break;
      folders.set(dirname(path), entries.set(basename(path), path !== file));
    }
  return {
    read: (path) => files.get(path)?.(),
    kindOf: (path) => (files.has(path) ? 'file' : folders.has(path) ? 'folder' : undefined),
    list: (path) =>
      folders.has(path) ? [...folders.get(path)!].map(([name, isFolder]) => ({ name, isFolder })) : undefined,
  };
}

let stubs: Files | undefined;

export const standardStubs = () =>
  (stubs ??= filesFrom(Object.entries(typeshed).map(([path, text]) => [path, () => text])));

/** Separate stubs are laid beside the sources, so that a module which they leave out is still found. */
export const sitePackagesOf = (distributions: Distribution[], readBlob: ReadBlob) =>
  filesFrom(
    distributions.flatMap(({ archive, stubsFor }) => {
      const { paths, read } = openArchive(archive, readBlob);
      return paths.map((path): [string, () => string] => {
        let text: string | undefined;
        return [
          `${SITE}/${stubsFor ? path.replace('-stubs/', '/') : path}`,
          () => (text ??= new TextDecoder().decode(read(path))),
        ];
      });
    }),
  );

/** The first layer that has a file gives it. A folder has the entries of all. */
export const layered = (layers: () => Files[]): Files => ({
  read: (path) => layers().reduce<string | undefined>((text, layer) => text ?? layer.read(path), undefined),
  kindOf: (path) =>
    layers().reduce<ReturnType<Files['kindOf']>>((kind, layer) => kind ?? layer.kindOf(path), undefined),
  list(path) {
    const lists = layers()
      .map((layer) => layer.list(path))
      .filter((entries) => entries !== undefined);
    return lists.length > 1 ? [...new Map(lists.flat().map((each) => [each.name, each])).values()] : lists[0];
  },
});

const entryOf = (isFolder: boolean) => ({
  isFile: () => !isFolder,
  isDirectory: () => isFolder,
  isSymbolicLink: () => false,
});

function readOnly(): never {
  throw new Error('The checker only reads files.');
}

/** Files as Pyright asks for them. */
export function fileSystemOn({ read, list, kindOf }: Files) {
  function must<Value>(value: Value | undefined, uri: Uri) {
    if (value === undefined) throw new Error(`There is no ${uri.getFilePath()}.`);
    return value;
  }
  function stat(uri: Uri) {
    const kind = kindOf(uri.getFilePath());
    // Pyright asks for a size only to pass over a file that is empty or huge.
    return kind && { ...entryOf(kind === 'folder'), size: 1 };
  }
  const same = (uri: Uri) => uri;
  return {
    existsSync: (uri: Uri) => stat(uri) !== undefined,
    statSync: (uri: Uri) => must(stat(uri), uri),
    readFileSync: (uri: Uri) => must(read(uri.getFilePath()), uri),
    readdirEntriesSync: (uri: Uri) =>
      must(list(uri.getFilePath()), uri).map(({ name, isFolder }) => ({ name, ...entryOf(isFolder) })),
    realpathSync: same,
    realCasePath: same,
    getOriginalUri: same,
    getMappedUri: same,
    getModulePath: () => uriOf('/'),
    isMappedUri: () => false,
    isInZip: () => false,
    // Pyright knows a file system by these four.
    createFileSystemWatcher: readOnly,
    createReadStream: readOnly,
    createWriteStream: readOnly,
    copyFileSync: readOnly,
  };
}
