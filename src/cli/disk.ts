import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import { specifiersIn } from '../remote/project-packages.ts';
import { Problem } from './problem.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  EACCES: 'permission is denied. Make it readable',
  EISDIR: 'it is a folder. Name the files in it',
};

export function readText(path: string, limit = LIMITS.fileChars) {
  try {
    if (statSync(path).size > limit)
      throw new Error(`it is larger than the limit of ${limit} bytes. Split it`);
    const text = readFileSync(path, 'utf8');
    if (text.includes('\0')) throw new Error('it is not UTF-8 text. Save it as UTF-8');
    return text;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Problem(`Cannot read ${path}: ${CAUSES[code] ?? message}.`);
  }
}

/** The nearest file of that name, in `folder` or above it. */
export function findUp(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  return dirname(folder) === folder ? undefined : findUp(dirname(folder), name);
}

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '.json', '/index.ts', '/index.tsx', '/index.js'];

/** By absolute path, a file and those that it imports by relative ones. */
export function withImports(path: string, text: string, files = new Map<string, string>()) {
  if (files.set(path, text).size >= LIMITS.workspaceFiles)
    throw new Problem(
      `${path} is one of more than ${LIMITS.workspaceFiles} imported files, which is the limit.`,
    );
  for (const specifier of specifiersIn(text).filter((each) => /^\.\.?(\/|$)/.test(each))) {
    const target = resolve(dirname(path), specifier);
    const ending = ENDINGS.find((each) => isFile(target + each));
    const found =
      ending === undefined ? [target.replace(/\.([cm]?)js(x?)$/, '.$1ts$2')].find(isFile) : target + ending;
    // Projects with a bundler leave the ending out, and that says nothing about an API.
    if (ending && /\.(tsx?|jsx)$/.test(path))
      for (const quote of '\'"')
        files.set(
          path,
          files.get(path)!.replaceAll(quote + specifier + quote, () => quote + specifier + ending + quote),
        );
    if (found && !files.has(found) && !found.includes('node_modules'))
      withImports(found, readText(found), files);
  }
  return files;
}
