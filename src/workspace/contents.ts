import pLimit from 'p-limit';
import { Failure, throwIfCancelled } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { observable } from '../core/observable.ts';
import { emptyInstallation, type InstallProgress, type InstallRequest } from '../packages/installer.ts';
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

/**
 * A workspace's files and packages, as seen with a given installer: an agent's asks for approval.
 * Each change makes a new `Setting`, so a call in progress keeps its own.
 */
export function createContents() {
  const { get, set, subscribe } = observable<Setting>({ installation: emptyInstallation(), files: {} });
  const change = (part: Partial<Setting>) => set({ ...get(), ...part });
  const installs = pLimit(1);

  const shared = {
    get,
    subscribe,
    replace: set,

    /** The contents once the installs that were already asked for have ended. */
    settled: () => installs(get),

    write(written: string, text: string) {
      const paths = Object.keys(get().files);
      const path = writablePath(written, paths);
      assertFits(path, text);
      if (!paths.includes(path) && paths.length >= LIMITS.workspaceFiles)
        throw new Failure(
          'LIMIT_EXCEEDED',
          `A workspace holds at most ${LIMITS.workspaceFiles} files. Delete one first.`,
        );
      change({ files: { ...get().files, [path]: text } });
      return path;
    },

    delete(written: string) {
      const path = workspacePath(written);
      if (!Object.hasOwn(get().files, path)) throw fileNotFound(path);
      change({
        files: Object.fromEntries(Object.entries(get().files).filter(([other]) => other !== path)),
      });
      return path;
    },
  };

  return (install: Packages['install']) => ({
    ...shared,
    changePackages: (request: Partial<InstallRequest>, { onProgress, signal }: InstallOptions = {}) =>
      installs(async () => {
        throwIfCancelled(signal);
        const installation = await install(
          { lockfile: get().installation.lockfile, ...request },
          onProgress,
          signal,
        );
        throwIfCancelled(signal);
        change({ installation });
        return installation;
      }),
  });
}

export const fileNotFound = (path: string) =>
  new Failure('FILE_NOT_FOUND', `There is no file ${path}. list_files shows what the workspace has.`);

export type Contents = ReturnType<ReturnType<typeof createContents>>;
