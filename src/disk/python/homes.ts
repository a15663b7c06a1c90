import { homedir } from 'node:os';
import type { Disk } from '../disk.ts';
import { foldersFrom, toView } from '../paths.ts';

const BUILD_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg'];
/** These also lie in folders of docs and examples. */
const LISTS = ['requirements.txt', 'Pipfile', 'environment.yml'];
const ENVIRONMENT_NAMES = ['.venv', 'venv', 'env'];

const hasAny = ({ view }: Disk, folder: string, names: string[]) =>
  names.some((name) => view.kind(`${folder}/${name}`) === 'file');

/** Whether a folder with these entries is a virtual environment, or one of Conda's. */
export const isEnvironment = (names: string[]) =>
  names.includes('pyvenv.cfg') || names.includes('conda-meta');

/** The environment that lies in a folder. It may have any name, though the usual ones come first. */
export const environmentIn = (disk: Disk, folder: string) =>
  disk.memo(`python-environment:${folder}`, () =>
    [...ENVIRONMENT_NAMES, ...disk.view.list(folder), '.pixi/envs/default']
      .map((name) => `${folder}/${name}`)
      .find(
        (path) =>
          disk.view.kind(`${path}/conda-meta`) ??
          disk.view.kind(`${path}/pyvenv.cfg`) ??
          isLinkToOne(disk, path),
      ),
  );

/** A link may lead out of what can be seen, where only folders show. */
const isLinkToOne = ({ view }: Disk, path: string) =>
  ENVIRONMENT_NAMES.includes(path.split('/').at(-1)!) &&
  view.realPathOf(path) !== path &&
  view.kind(`${path}/lib`);

/** `folder` and those above it that may be of the same project: as far as its checkout, and short of the user's home. */
export function foldersOfProject(disk: Disk, folder: string) {
  const all = [...foldersFrom(folder)];
  const top = all.findIndex((each) => disk.view.kind(`${each}/.git`));
  const home = all.indexOf(toView(homedir()));
  return all.slice(0, top >= 0 ? top + 1 : home >= 0 ? Math.max(home, 1) : Math.max(all.length - 1, 1));
}

export const isPythonProject = (disk: Disk, folder: string) =>
  hasAny(disk, folder, [...BUILD_FILES, ...LISTS]);

/** The nearest Python project that a folder is in. */
export const pythonHomeOf = (disk: Disk, folder: string) =>
  disk.memo(`python-home:${folder}`, () => {
    const folders = foldersOfProject(disk, folder);
    // Outside a checkout, a folder further up may hold anyone's environments.
    const hasEnvironment = (each: string) =>
      ENVIRONMENT_NAMES.some((name) => disk.view.kind(`${each}/${name}/pyvenv.cfg`));
    return (
      folders.find((each) => hasAny(disk, each, BUILD_FILES) || hasEnvironment(each)) ??
      folders.findLast((each) => hasAny(disk, each, LISTS))
    );
  });

export const hasPython = (disk: Disk, folder: string) => pythonHomeOf(disk, folder) !== undefined;

/** The outermost Python project of the checkout that a folder is in. Outside a checkout it is the nearest one. */
export function pythonRepositoryOf(disk: Disk, folder: string) {
  const folders = foldersOfProject(disk, folder);
  const home = pythonHomeOf(disk, folder);
  if (!home || !disk.view.kind(`${folders.at(-1)}/.git`)) return home;
  return folders.slice(folders.indexOf(home)).findLast((each) => isPythonProject(disk, each)) ?? home;
}
