import { extname, normalize } from 'pathe';
import { Failure } from '../core/failure.ts';
import { isPythonFile } from '../core/language.ts';

/** These follow from the installed packages, so they can be read and never written. */
export const NPM_FILES = ['package.json', 'package-lock.json'];

/** The same holds for this one, in a workspace that has Python packages and no file of that name. */
export const REQUIREMENTS_FILE = 'requirements.txt';

/** The one spelling of a path inside the workspace. */
export function workspacePath(written: string) {
  const path = normalize(written.trim()).replace(/^\/(workspace\/)?/, '');
  if (/^(\.\.?(\/|$)|[a-z]:|__proto__$|$)|\/$|\p{Cc}/iu.test(path) || path.length > 200)
    throw new Failure(
      'INVALID_INPUT',
      `${JSON.stringify(written.slice(0, 200))} is not a file inside the workspace. Give a relative path, such as lib/util.ts.`,
    );
  return path;
}

export const madeFromPackages = (path: string, manifest: string) =>
  Failure.advising('INVALID_INPUT', `${path} is made from the installed packages, and cannot be written.`, {
    tools: 'Use install to change it.',
    screen: `Add or remove packages under Packages, or import a project's ${manifest} under Sessions.`,
  });

export function writablePath(written: string, existing: string[]) {
  const path = workspacePath(written);
  if (NPM_FILES.includes(path) || path.split('/').includes('node_modules'))
    throw madeFromPackages(path, 'package.json');
  const clash = existing.find((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
  if (clash)
    throw new Failure('INVALID_INPUT', `${path} and ${clash} cannot both be files. Choose another name.`);
  return path;
}

/** `path` if it is free, or else the first of `name-2.ts`, `name-3.ts` and so on that is. */
export function freePath(path: string, isTaken: (path: string) => boolean) {
  const ending = /\.(d|test|spec)\.\w+$/.exec(path)?.[0] ?? extname(path);
  // Python cannot import a module with a hyphen in its name.
  const joint = isPythonFile(path) ? '_' : '-';
  let free = path;
  for (let count = 2; isTaken(free); count++)
    free = `${path.slice(0, path.length - ending.length)}${joint}${count}${ending}`;
  return free;
}
