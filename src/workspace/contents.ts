import pLimit from 'p-limit';
import { Failure, throwIfCancelled } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { observable } from '../core/observable.ts';
import {
  emptyInstallation,
  type Installation,
  type InstallProgress,
  type InstallRequest,
} from '../packages/installer.ts';
import { emptyEnvironment, type Environment, type EnvironmentRequest } from '../python/environment.ts';
import type { Setting } from '../verify/subject.ts';
import type { Reach } from './language-tools.ts';
import { madeFromPackages, REQUIREMENTS_FILE, workspacePath, writablePath } from './paths.ts';
import { requestFor } from './wanted-lock.ts';

/** All that a workspace holds. */
export interface Holdings extends Setting {
  /** Its Python packages, if it has any. */
  python?: Environment;
}

export interface InstallOptions {
  onProgress?: (progress: InstallProgress) => void;
  signal?: AbortSignal;
}

/** The new text by path, or `undefined` to delete the file. */
export type FileChanges = Record<string, string | undefined>;

type ChangePackages = (request: Partial<InstallRequest>) => Promise<Installation>;
type ChangePython = (request: Partial<EnvironmentRequest>) => Promise<Environment>;

export function assertFits(what: string, text: string) {
  if (text.length > LIMITS.fileChars)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `${what} has ${text.length} characters, and the limit is ${LIMITS.fileChars}. Split it or shorten it.`,
    );
}

/**
 * A workspace's files and packages, as seen with a given installer: an agent's asks for approval.
 * Each change makes new `Holdings`, so a call in progress keeps its own.
 */
export function createContents() {
  const { get, set, subscribe } = observable<Holdings>({ installation: emptyInstallation(), files: {} });
  const change = (part: Partial<Holdings>) => set({ ...get(), ...part });
  const installs = pLimit(1);

  /** Makes all of the changes or none. A file that is `moved` keeps its place among the others. */
  function changeFiles(changes: FileChanges, moved: Record<string, string> = {}) {
    const before = get().files;
    const files = new Map(
      Object.entries(before).map(([path, text]) => [Object.hasOwn(moved, path) ? moved[path]! : path, text]),
    );
    const entries = Object.entries(changes);
    for (const [path, text] of entries) if (text === undefined) files.delete(path);
    for (const [path, text] of entries) {
      if (text === undefined) continue;
      assertFits(path, text);
      files.set(writablePath(path, [...files.keys()]), text);
    }
    if (files.size > LIMITS.workspaceFiles)
      throw new Failure(
        'LIMIT_EXCEEDED',
        `A workspace holds at most ${LIMITS.workspaceFiles} files. Delete one first.`,
      );
    change({ files: Object.fromEntries(files) });
  }

  const shared = {
    get,
    subscribe,
    replace: set,
    changeFiles,

    /** The contents once the installs that were already asked for have ended. */
    settled: () => installs(get),

    write(written: string, text: string) {
      const path = workspacePath(written);
      const { python, files } = get();
      if (path === REQUIREMENTS_FILE && python && !Object.hasOwn(files, path))
        throw madeFromPackages(path, path);
      changeFiles({ [path]: text });
      return path;
    },

    delete(written: string) {
      const path = workspacePath(written);
      if (!Object.hasOwn(get().files, path)) throw fileNotFound(path);
      changeFiles({ [path]: undefined });
      return path;
    },
  };

  return ({ install, installPython }: Pick<Reach, 'install' | 'installPython'>) => {
    /** Gives `work` its turn at the packages, which no other change comes between. */
    const withPackages = <T>(
      work: (changePackages: ChangePackages) => Promise<T>,
      { onProgress, signal }: InstallOptions = {},
    ) =>
      installs(() =>
        work(async (request) => {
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
      );
    const withPython = <T>(
      work: (changePython: ChangePython) => Promise<T>,
      { onProgress, signal }: InstallOptions = {},
    ) =>
      installs(() =>
        work(async (request) => {
          throwIfCancelled(signal);
          const { lock } = get().python ?? emptyEnvironment();
          const python = await installPython(requestFor(lock, request), onProgress, signal);
          throwIfCancelled(signal);
          change({ python: python.lock.requirements.length ? python : undefined });
          return python;
        }),
      );
    return {
      ...shared,
      withPackages,
      changePackages: (request: Partial<InstallRequest>, options?: InstallOptions) =>
        withPackages((changePackages) => changePackages(request), options),
      withPython,
      changePython: (request: Partial<EnvironmentRequest>, options?: InstallOptions) =>
        withPython((changePython) => changePython(request), options),
    };
  };
}

export const fileNotFound = (path: string) =>
  Failure.advising('FILE_NOT_FOUND', `There is no file ${path}.`, {
    tools: 'list_files shows what the workspace has.',
  });

export type Contents = ReturnType<ReturnType<typeof createContents>>;
