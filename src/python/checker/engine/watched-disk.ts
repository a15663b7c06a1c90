import { basename, dirname } from 'pathe';
import type { PythonDisk } from '../../project.ts';
import type { Files } from './file-system.ts';

/** A disk that is read once, and that can tell which of those readings are out of date. Installed packages never are. */
export function watched(disk: PythonDisk, isInstalled: (path: string) => boolean) {
  function kept<Value>(read: (path: string) => Value | undefined) {
    const [values, versions] = [new Map<string, Value | undefined>(), new Map<string, string>()];
    return {
      get(path: string) {
        if (!values.has(path)) {
          if (!isInstalled(path)) versions.set(path, disk.versionOf(path));
          values.set(path, read(path));
        }
        return values.get(path);
      },
      takeChanged() {
        const changed = [...versions].flatMap(([path, version]) =>
          disk.versionOf(path) === version ? [] : path,
        );
        for (const path of changed) for (const map of [values, versions]) map.delete(path);
        return changed;
      },
    };
  }
  const texts = kept(disk.read);
  const folders = kept((path) => {
    const entries = disk.list(path);
    return entries && new Map(entries.map((entry) => [entry.name, entry]));
  });
  const files: Files = {
    read: texts.get,
    list: (path) => folders.get(path) && [...folders.get(path)!.values()],
    kindOf(path) {
      // The folder above a project or its environment may be out of sight.
      const above = folders.get(dirname(path));
      const entry = above?.get(basename(path));
      if (entry) return entry.isFolder ? 'folder' : 'file';
      return !above && folders.get(path) ? 'folder' : undefined;
    },
  };
  return { ...files, changes: () => ({ files: texts.takeChanged(), folders: folders.takeChanged() }) };
}
