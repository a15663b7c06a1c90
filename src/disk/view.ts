import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { DISK, foldersFrom, isInside, toDisk, toView } from './paths.ts';

interface Entry {
  kind: 'file' | 'directory';
  real: string;
}

interface Folder {
  stamp: string;
  /** The names that were asked for, with what each was. */
  entries: Map<string, Entry | undefined>;
  names?: string[];
}

/** A change to one of these can change what an import means, and not just what a file says. */
const SHAPES_PROJECT = /\.(jsonc?|ya?ml|lock|toml|pth|d\.[cm]?ts)$|\/\.gitignore$|\/node_modules\//;
/** Editors and builds leave other files about, which no program is made of. */
const MATTERS = /^[^.]+$|\.([cm]?[jt]sx?|vue|svelte|json|mdx?|pyi?|pth|(dist|egg)-info)$/;
/** Where credentials are kept. */
const SECRET =
  /\/(\.git|\.npmrc|\.pypirc|\.netrc|pip\.(conf|ini)|uv\.toml|\.yarnrc(\.yml)?|bunfig\.toml|\.env(?!\.(example|sample|template)$)(\.[^/]*)?)(\/|$)/;

/** What cannot be read is as good as absent. A file that the user named is read apart, with a message. */
function attempt<T>(read: () => T) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function stampOf(path: string) {
  const stats = attempt(() => statSync(toDisk(path), { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

const probe = (path: string) =>
  attempt((): Entry | undefined => {
    const own = lstatSync(toDisk(path), { throwIfNoEntry: false });
    const real = own?.isSymbolicLink() ? toView(realpathSync.native(toDisk(path))) : path;
    const stats = real === path ? own : statSync(toDisk(real));
    // Reading a pipe or a device may never end.
    return stats?.isFile()
      ? { kind: 'file', real }
      : stats?.isDirectory()
        ? { kind: 'directory', real }
        : undefined;
  });

const namesIn = (folder: string) => (attempt(() => readdirSync(toDisk(folder))) ?? []).sort();

/**
 * The disk, read once and remembered until `refresh` finds that it has changed. With a `boundary`, no file is seen
 * but those inside it and those of its installed packages, wherever links lead.
 */
export function createDiskView(boundary?: string) {
  let folders = new Map<string, Folder>();
  let resolved = new Map<string, Entry | undefined>();
  let stamps = new Map<string, string>();
  const counts = { edits: 0, layouts: 0 };
  const open = new Set(
    boundary ? [boundary, ...[...foldersFrom(boundary)].map((each) => `${each}/node_modules`)] : [],
  );

  const isOpen = (real: string) =>
    !boundary || (!SECRET.test(real) && [...foldersFrom(real)].some((folder) => open.has(folder)));

  function folderAt(real: string) {
    if (!folders.has(real)) folders.set(real, { stamp: stampOf(real), entries: new Map() });
    return folders.get(real)!;
  }

  function lookUp(path: string): Entry | undefined {
    if (path === DISK) return { kind: 'directory', real: DISK };
    const slash = path.lastIndexOf('/');
    const name = path.slice(slash + 1);
    const parent = isInside(DISK, path) && name !== '..' ? entryAt(path.slice(0, slash)) : undefined;
    if (parent?.kind !== 'directory') return undefined;
    if (!name || name === '.') return parent;
    const { entries } = folderAt(parent.real);
    if (!entries.has(name)) entries.set(name, probe(`${parent.real}/${name}`));
    const entry = entries.get(name);
    const isPackage = /\/node_modules(\/@[^/]+)?$/.test(parent.real) || name === 'node_modules';
    if (boundary && isPackage && entry?.kind === 'directory' && isOpen(parent.real)) admitPackage(entry.real);
    return entry?.kind === 'file' && !isOpen(entry.real) ? undefined : entry;
  }

  /** A package in a store has its dependencies beside it. */
  function admitPackage(real: string) {
    const store = /^.*\/node_modules(?=\/|$)/.exec(real)?.[0];
    if (store ?? probe(`${real}/package.json`)) open.add(store ?? real);
  }

  function entryAt(path: string) {
    if (!resolved.has(path)) resolved.set(path, lookUp(path));
    return resolved.get(path);
  }

  function versionOf(path: string) {
    const real = entryAt(path)?.real;
    if (real && !stamps.has(real)) stamps.set(real, stampOf(real));
    return stamps.get(real ?? '') ?? '';
  }

  function hasChanged(path: string, folder: Folder) {
    const stamp = stampOf(path);
    if (stamp === folder.stamp) return false;
    folder.stamp = stamp;
    const mattering = (names: string[]) => names.filter((name) => MATTERS.test(name)).join('/');
    return (
      (folder.names && mattering(folder.names) !== mattering((folder.names = namesIn(path)))) ||
      [...folder.entries].some(
        ([name, was]) => JSON.stringify(probe(`${path}/${name}`)) !== JSON.stringify(was),
      )
    );
  }

  return {
    counts,
    versionOf,
    kind: (path: string) => entryAt(path)?.kind,
    realPathOf: (path: string) => entryAt(path)?.real,

    /** Lets the files in a folder be seen though it lies beyond the boundary, because they are installed packages. */
    admit(real: string) {
      if (!boundary || open.has(real)) return;
      open.add(real);
      resolved = new Map();
    },

    read(path: string) {
      const entry = entryAt(path);
      if (entry?.kind !== 'file') return undefined;
      if (/\.(jsonc?|ya?ml|lock)$|\/\.gitignore$/.test(path)) versionOf(path);
      return attempt(() => readFileSync(toDisk(entry.real)));
    },

    list(path: string) {
      const entry = entryAt(path);
      if (entry?.kind !== 'directory' || !isOpen(entry.real)) return [];
      return (folderAt(entry.real).names ??= namesIn(entry.real));
    },

    /** Looks again at all that was read, and counts what it finds as an edit or as a new layout. */
    refresh() {
      const edited = [...stamps].filter(([path, stamp]) => stampOf(path) !== stamp).map(([path]) => path);
      for (const path of edited) stamps.set(path, stampOf(path));
      if (edited.length) counts.edits++;
      if (
        !edited.some((path) => SHAPES_PROJECT.test(path)) &&
        ![...folders].some((each) => hasChanged(...each))
      )
        return;
      counts.layouts++;
      [folders, resolved, stamps] = [new Map(), new Map(), new Map()];
    },
  };
}

export type DiskView = ReturnType<typeof createDiskView>;
