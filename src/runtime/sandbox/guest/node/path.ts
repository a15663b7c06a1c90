import * as posixFunctions from 'path-unified/posix';
import * as win32Functions from 'path-unified/win32';
import { checkObject, checkString } from '../checks.ts';
import { suspectGap } from '../gaps.ts';
import { host } from '../host.ts';
import type { AnyFunction } from '../plumbing.ts';
import type rare from './util.rare.ts';

/** The library's errors have no code, so the arguments are checked here. `nameAt` names those that must be strings. */
function checking(
  original: AnyFunction,
  nameAt: (at: number, value: unknown) => string | undefined,
  required = 1,
) {
  return (...args: unknown[]) => {
    for (let at = 0; at < Math.max(args.length, required); at++) {
      const name = typeof args[at] === 'string' ? undefined : nameAt(at, args[at]);
      if (name) checkString(name, args[at]);
    }
    return original(...args);
  };
}

/** `resolve` never looks at what comes before an absolute path, so only the library knows if it has to fail. */
const checkingLate =
  (original: AnyFunction) =>
  (...paths: unknown[]) => {
    try {
      return original(...paths);
    } catch (error) {
      const at = paths.findLastIndex((path) => typeof path !== 'string');
      if (at >= 0) checkString(`paths[${at}]`, paths[at]);
      throw error;
    }
  };

/** The library's version resolves the path by the rules of POSIX. */
function namespaced(path: string) {
  if (typeof path !== 'string' || !path) return path;
  const full = win32Functions.resolve(path);
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC${full.slice(1)}`;
  if (/^[a-z]:\\/i.test(full)) return `\\\\?\\${full}`;
  return full.length > 2 ? full : path;
}

const ONE_PATH = ['normalize', 'isAbsolute', 'dirname', 'extname', 'parse'] as const;

function completed({ default: _all, ...functions }: typeof posixFunctions | typeof win32Functions) {
  const platform = functions.sep === '/' ? 'linux' : 'win32';
  const toNamespacedPath = platform === 'linux' ? functions.toNamespacedPath : namespaced;
  return {
    ...functions,
    ...Object.fromEntries(ONE_PATH.map((name) => [name, checking(functions[name], (at) => ['path'][at])])),
    resolve: checkingLate(functions.resolve),
    join: checking(functions.join, () => 'path', 0),
    relative: checking(functions.relative, (at) => ['from', 'to'][at], 2),
    basename: checking(
      functions.basename,
      (at, value) => (value === undefined ? ['path'] : ['path', 'suffix'])[at],
    ),
    toNamespacedPath,
    _makeLong: toNamespacedPath,
    format(parts: Parameters<typeof functions.format>[0]) {
      checkObject('pathObject', parts);
      return functions.format(parts);
    },
    matchesGlob: (path: string, pattern: string) =>
      host.builtin<typeof rare>('util/rare').matchesGlob(path, pattern, platform),
  };
}

const [posix, win32] = [completed(posixFunctions), completed(win32Functions)];
// The library is from before Node tightened its rules for Windows's devices and stray colons.
for (const name of ['normalize', 'join', 'resolve', 'relative'] as const) {
  const original = win32[name] as AnyFunction;
  win32[name] = (...paths: unknown[]) => {
    if (paths.some((path) => typeof path === 'string' && /^[\\/]{2}[.?]|..:|[^ -~]/.test(path)))
      suspectGap('Windows paths with devices, colons or letters beyond ASCII');
    return original(...paths);
  };
}
Object.assign(win32, { posix, win32 });

export default Object.assign(posix, { posix, win32 });
