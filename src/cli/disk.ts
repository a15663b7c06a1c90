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
const ENDINGS = ['', '.ts', '.tsx', '.js', '.json', '/index.ts', '/index.js'];

/** By absolute path, a file and those that it imports by relative ones. */
export function withImports(path: string, text: string, files = new Map<string, string>()) {
  files.set(path, text);
  for (const specifier of specifiersIn(text).filter((each) => /^\.\.?(\/|$)/.test(each))) {
    const target = resolve(dirname(path), specifier);
    const found = [
      ...ENDINGS.map((ending) => target + ending),
      target.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'),
    ].find(isFile);
    if (found && !files.has(found) && !/node_modules|package\.json$/.test(found))
      withImports(found, readText(found), files);
    if (files.size >= LIMITS.workspaceFiles)
      throw new Problem(`${path} imports more than the limit of ${LIMITS.workspaceFiles} files.`);
  }
  return files;
}
