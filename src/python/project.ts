import type { Distribution } from './environment.ts';

/** What the checker needs to know of an installed distribution, be it in an archive or in a virtual environment. */
export type Installed = Pick<Distribution, 'name' | 'version' | 'modules' | 'nativeModules' | 'stubsFor'>;

/** A project on disk and its virtual environment. Paths are those of the `PythonDisk` that the checker was given. */
export interface PythonFolder {
  /** What the paths of a request are relative to. */
  root: string;
  /** Where the project's own top-level modules lie, such as its root and `src`. */
  importRoots: string[];
  sitePackages: string[];
  /** Such as `3.12`. */
  pythonVersion: string;
  installed: Installed[];
}

/** All that the checker needs to answer. Every request carries it, so the worker holds only caches. */
export interface PythonProject {
  distributions: Distribution[];
  /** Text by path, relative to the workspace. */
  files: Record<string, string>;
  /** Whether the code may use names and files that it does not show. */
  fragment?: boolean;
  /** `files` and `distributions` lie over what it holds. */
  folder?: PythonFolder;
}

/** Read-only access to files, for a checker that runs on Node. */
export interface PythonDisk {
  read(path: string): string | undefined;
  /** The entries of a folder, or `undefined` if it is none. */
  list(path: string): { name: string; isFolder: boolean }[] | undefined;
  /** Changes when the file does. */
  versionOf(path: string): string;
}
