import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import { readPastedCode } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { isAsset, localFileOf, usualAliases } from '../symbols/setting/specifiers.ts';
import { Problem } from './problem.ts';
import { tsconfigOf } from './tsconfig.ts';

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

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** By absolute path, a file, the tsconfig.json that covers it, and the project's own files that it imports. */
export function withImports(entry: string, text: string) {
  const files = new Map([[entry, text]]);
  const config = tsconfigOf(entry);
  const root = dirname(config?.path ?? findUp(dirname(entry), 'package.json') ?? entry);
  const aliases = { ...usualAliases(root), ...config?.aliases };
  for (const [path, code] of files) {
    if (files.size >= LIMITS.workspaceFiles - 1)
      throw new Problem(
        `${path} is one of more than ${LIMITS.workspaceFiles} imported files, which is the limit.`,
      );
    for (const specifier of path.endsWith('.json') ? [] : specifiersIn(readPastedCode(code).code)) {
      const found = localFileOf(isFile, path, specifier, aliases)?.path;
      if (!found || files.has(resolve(found)) || found.includes('node_modules')) continue;
      // An image or a font is not text, and only its being there matters.
      files.set(resolve(found), isAsset(found) && !specifier.includes('?raw') ? '' : readText(found));
    }
  }
  return config ? files.set(config.path, config.text) : files;
}
