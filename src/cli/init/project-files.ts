import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { Problem } from '../problem.ts';

const isWithin = (folder: string, path: string) => (path + sep).startsWith(join(folder, sep));

const home = () => (existsSync(homedir()) ? realpathSync(homedir()) : homedir());

export const foldersUpFrom = (folder: string): string[] =>
  folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];

/** The nearest folder with a package.json, a pyproject.toml or a repository, short of the home folder, or else `start`. */
export function projectRoot(start: string) {
  if (start === home())
    throw new Problem(
      'This is your home folder, whose settings hold for every project. Run init in a project.',
    );
  const marked = foldersUpFrom(start)
    .filter((folder) => !isWithin(folder, home()))
    .find((folder) =>
      ['package.json', 'pyproject.toml', '.git'].some((name) => existsSync(join(folder, name))),
    );
  return marked ?? start;
}

/** Follows links, also for a file that is yet to be made. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (lstatSync(path, { throwIfNoEntry: false })) throw new Problem(`the link ${path} leads nowhere`);
  return join(realPath(dirname(path)), basename(path));
}

/** Where a file of the project really is. Writing there keeps a link a link. */
export function locate(root: string, file: string) {
  const path = realPath(join(root, file));
  if (!isWithin(root, path) && isWithin(home(), path))
    throw new Problem(`it is a link to ${path}, which is in your home folder and not in the project`);
  return path;
}

export function readConfig(path: string) {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw new Problem('it is not UTF-8 text');
  return text;
}

export function writeConfig(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
