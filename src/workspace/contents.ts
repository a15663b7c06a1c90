import pLimit from 'p-limit';
import { Failure, throwIfCancelled } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { emptyInstallation, type InstallProgress } from '../packages/installer.ts';
import type { Packages } from '../packages/service.ts';
import type { Setting } from '../verify/subject.ts';
import { workspacePath, writablePath } from './paths.ts';

export interface InstallOptions {
  onProgress?: (progress: InstallProgress) => void;
  signal?: AbortSignal;
}

export function assertFits(what: string, text: string) {
  if (text.length > LIMITS.fileChars)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `${what} has ${text.length} characters, and the limit is ${LIMITS.fileChars}. Split it or shorten it.`,
    );
}

/** A workspace's files and packages. Each change makes a new `Setting`, so a call in progress keeps its own. */
export function createContents(install: Packages['install']) {
  let current: Setting = { installation: emptyInstallation(), files: {} };
  const listeners = new Set<(setting: Setting) => void>();
  const installs = pLimit(1);

  function change(part: Partial<Setting>) {
    current = { ...current, ...part };
    for (const listener of listeners) listener(current);
  }

  return {
    get current() {
      return current;
    },

    /** The contents once the installs that were already asked for have ended. */
    settled: () => installs(() => current),

    subscribe(listener: (setting: Setting) => void) {
      listeners.add(listener);
      listener(current);
      return () => void listeners.delete(listener);
    },

    changePackages: (
      request: { add?: string[]; remove?: string[] },
      { onProgress, signal }: InstallOptions = {},
    ) =>
      installs(async () => {
        throwIfCancelled(signal);
        const installation = await install(
          { lockfile: current.installation.lockfile, ...request },
          onProgress,
          signal,
        );
        throwIfCancelled(signal);
        change({ installation });
        return installation;
      }),

    write(written: string, text: string) {
      const paths = Object.keys(current.files);
      const path = writablePath(written, paths);
      assertFits(path, text);
      if (!paths.includes(path) && paths.length >= LIMITS.workspaceFiles)
        throw new Failure(
          'LIMIT_EXCEEDED',
          `A workspace holds at most ${LIMITS.workspaceFiles} files. Delete one first.`,
        );
      change({ files: { ...current.files, [path]: text } });
      return path;
    },

    delete(written: string) {
      const path = workspacePath(written);
      if (!Object.hasOwn(current.files, path)) throw fileNotFound(path);
      change({
        files: Object.fromEntries(Object.entries(current.files).filter(([other]) => other !== path)),
      });
      return path;
    },
  };
}

export const fileNotFound = (path: string) =>
  new Failure('FILE_NOT_FOUND', `There is no file ${path}. list_files shows what the workspace has.`);

export type Contents = ReturnType<typeof createContents>;
