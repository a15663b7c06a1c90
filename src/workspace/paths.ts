import { normalize } from 'pathe';
import { Failure } from '../core/failure.ts';

/** These follow from the installed packages, so they can be read and never written. */
export const NPM_FILES = ['package.json', 'package-lock.json'];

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

export function writablePath(written: string, existing: string[]) {
  const path = workspacePath(written);
  if (NPM_FILES.includes(path) || path.split('/').includes('node_modules'))
    throw new Failure(
      'INVALID_INPUT',
      `${path} follows from the installed packages. Use install to change it.`,
    );
  const clash = existing.find((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
  if (clash)
    throw new Failure('INVALID_INPUT', `${path} and ${clash} cannot both be files. Choose another name.`);
  return path;
}
