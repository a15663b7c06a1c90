import type { Files } from './files.ts';

/** The parts of Emscripten's file system in memory that are used here. */
interface DiskNode {
  contents: Record<string, DiskNode>;
}
interface FileSystem {
  root: DiskNode;
  currentPath: string;
  mayDelete(...given: unknown[]): number;
  filesystems: { MEMFS: { createNode(parent: DiskNode, name: string, mode: number, device: 0): DiskNode } };
}

const [FOLDER, FILE] = [0o40755, 0o100644];

/** A property that is worked out when it is first read, and is an ordinary one from then on. */
function defineLazily(node: object, key: string, load: () => unknown) {
  const set = (value: unknown) => Object.defineProperty(node, key, { value, writable: true });
  Object.defineProperty(node, key, { configurable: true, set, get: () => Reflect.get(set(load()), key) });
}

/** Linux lets a program remove the folder that it is in, as one does that has entered a temporary folder. */
function letCurrentFolderGo(system: FileSystem) {
  const { mayDelete } = system;
  system.mayDelete = (...given) => {
    const { currentPath } = system;
    system.currentPath = '/';
    const refusal = mayDelete(...given);
    system.currentPath = currentPath;
    return refusal;
  };
}

export type Disk = ReturnType<typeof createDisk>;

/** Lays files on Python's disk without reading them. A tree has thousands, and a run opens few. */
export function createDisk(given: unknown) {
  const system = given as FileSystem;
  letCurrentFolderGo(system);
  const { createNode } = system.filesystems.MEMFS;
  const folders = new Map([['', system.root]]);
  const opened = new Set<string>();

  function nodeAt(path: string, mode: number) {
    const cut = path.lastIndexOf('/');
    const [parent, name] = [folderAt(path.slice(0, cut)), path.slice(cut + 1)];
    return Object.hasOwn(parent.contents, name) ? parent.contents[name]! : createNode(parent, name, mode, 0);
  }

  function folderAt(path: string): DiskNode {
    if (!folders.has(path)) folders.set(path, nodeAt(path, FOLDER));
    return folders.get(path)!;
  }

  function mount(folder: string, { paths, read, sizeOf }: Files, placeOf = (path: string) => path) {
    folderAt(folder);
    for (const path of paths) {
      const whole = `${folder}/${placeOf(path)}`;
      const node = nodeAt(whole, FILE);
      defineLazily(node, 'usedBytes', () => sizeOf(path));
      defineLazily(node, 'contents', () => (opened.add(whole), read(path)));
    }
  }

  return { mount, wasRead: (path: string) => opened.has(path) };
}
