import { batched, openArchive, type Archive, type OpenArchive, type ReadBlob } from './archive.ts';

/** A read-only file system with absolute paths. */
export interface FileView {
  kind(path: string): 'file' | 'directory' | undefined;
  read(path: string): Uint8Array | undefined;
  list(directory: string): string[];
  /** Given where there are links. */
  realPath?(path: string): string;
}

export function readText(view: FileView, path: string) {
  const bytes = view.read(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** Each folder on the way to `paths`, with the names in it. The top folder is `''`. */
export function indexFolders(paths: Iterable<string>) {
  const folders = new Map<string, Set<string>>([['', new Set()]]);
  for (let path of paths) {
    for (let known = false; !known;) {
      const slash = path.lastIndexOf('/');
      const folder = path.slice(0, Math.max(slash, 0));
      known = folders.has(folder);
      if (!known) folders.set(folder, new Set());
      folders.get(folder)!.add(path.slice(slash + 1));
      path = folder;
    }
  }
  return folders;
}

export interface MountedView extends FileView {
  /** Every file of the package mounted at `path`, relative to it. */
  filesOf(path: string): string[];
}

/** Archives at absolute paths, each opened when a file in it is first asked for. */
export function mountArchives(mounts: { path: string; archive: Archive }[], readBlob: ReadBlob): MountedView {
  const archives = new Map(mounts.map(({ path, archive }) => [path, archive]));
  const read = readBlob.isAtHand ? readBlob : batched(readBlob, [...archives.values()]);
  const between = indexFolders(archives.keys());
  const opened = new Map<string, OpenArchive & { folders: Map<string, Set<string>> }>();

  function locate(path: string) {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const mount = path.slice(0, end);
      if (!archives.has(mount)) continue;
      if (!opened.has(mount)) {
        const archive = openArchive(archives.get(mount)!, read);
        opened.set(mount, { ...archive, folders: indexFolders(archive.paths) });
      }
      return { archive: opened.get(mount)!, inner: path.slice(end + 1) };
    }
  }

  const bare = (path: string) => (path.endsWith('/') ? path.slice(0, -1) : path);

  return {
    kind(path) {
      if (between.has(bare(path)) || archives.has(bare(path))) return 'directory';
      const found = locate(path);
      if (found?.archive.has(found.inner)) return 'file';
      return found?.archive.folders.has(bare(found.inner)) ? 'directory' : undefined;
    },
    read(path) {
      const found = locate(path);
      return found?.archive.read(found.inner);
    },
    list(directory) {
      const found = locate(bare(directory));
      return [
        ...new Set([
          ...(between.get(bare(directory)) ?? []),
          ...(found?.archive.folders.get(found.inner) ?? []),
        ]),
      ];
    },
    filesOf: (path) => (archives.has(path) ? locate(path)!.archive.paths : []),
  };
}

/** `base` with text files laid over it. */
export function overlay(base: FileView, files: Map<string, string>): FileView {
  const folders = indexFolders(files.keys());
  return {
    kind: (path) =>
      files.has(path) ? 'file' : folders.has(path.replace(/\/$/, '')) ? 'directory' : base.kind(path),
    read: (path) => (files.has(path) ? new TextEncoder().encode(files.get(path)) : base.read(path)),
    list: (directory) => [...new Set([...(folders.get(directory) ?? []), ...base.list(directory)])],
  };
}
