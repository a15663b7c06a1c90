import { basename, dirname, join } from 'pathe';
import { isRelative, type Mode } from '../../../../packages/node/resolve.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import { host } from '../host.ts';
import type { Bundler } from '../modules/bundling.ts';
import { packageAt, resolver } from '../modules/resolve.ts';

// Where the files lie that both runners look for.

export const isOwnFile = (path: string) => path.startsWith(`${WORKSPACE_FOLDER}/`) && !packageAt(path);

export function attempt<T>(work: () => T) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const majorOfPackageAt = (path: string) =>
  Number.parseInt(resolver.manifestIn(`${WORKSPACE_FOLDER}/${packageAt(path)!.path}`)!.version!);

/** A set-up file is one of the workspace's files, or else a package. */
export const setUpFileAt = (resolve: Bundler['resolve'], name: string, mode: Mode) =>
  attempt(() => resolve(`./${name}`, `${WORKSPACE_FOLDER}/index.js`, mode)) ??
  resolve(name, `${WORKSPACE_FOLDER}/index.js`, mode);

/** A module may be mocked though it is not there. This is then the name by which its importers agree on it. */
export const nameOfAbsent = (specifier: string, parent: string) =>
  isRelative(specifier)
    ? join(dirname(parent), specifier).replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '')
    : specifier;

/** The file in a `__mocks__` folder that stands for a module: beside it, or for a package, at the project's root. */
export function manualMockOf(resolve: Bundler['resolve'], specifier: string, path: string, root: string) {
  const inFolder = (folder: string, name: string) =>
    attempt(() => resolve(`./__mocks__/${name}`, join(folder, 'index.js'), 'require'));
  if (isOwnFile(path)) return inFolder(dirname(path), basename(path).replace(/\.[cm]?js$/, ''));
  const name = specifier.replace(/^node:/, '');
  if (isRelative(name)) return undefined;
  return inFolder(join(WORKSPACE_FOLDER, root), name) ?? inFolder(join(WORKSPACE_FOLDER, root, 'src'), name);
}

/** Snapshots are filed under the name that a test was written with. */
export function sourcePathOf(compiled: string) {
  const isIt = ([, path]: [string, string]) => `${WORKSPACE_FOLDER}/${path}` === compiled;
  const [source] = Object.entries(host.job.harness!.compiledPaths).find(isIt) ?? [];
  return source ? `${WORKSPACE_FOLDER}/${source}` : compiled;
}
