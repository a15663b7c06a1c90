import * as posixFunctions from 'path-unified/posix';
import { checkObject, checkString } from '../checks.ts';
import { host } from '../host.ts';
import type { AnyFunction } from '../plumbing.ts';
import { windows } from './path/windows.ts';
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

const ONE_PATH = ['normalize', 'isAbsolute', 'dirname', 'extname', 'parse'] as const;

function completed({ default: _all, ...functions }: typeof posixFunctions | typeof windows) {
  const platform = functions.sep === '/' ? 'linux' : 'win32';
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
    _makeLong: functions.toNamespacedPath,
    format(parts: Parameters<typeof functions.format>[0]) {
      checkObject('pathObject', parts);
      return functions.format(parts);
    },
    matchesGlob: (path: string, pattern: string) =>
      host.builtin<typeof rare>('util/rare').matchesGlob(path, pattern, platform),
  };
}

const [posix, win32] = [completed(posixFunctions), completed(windows)];
Object.assign(win32, { posix, win32 });

export default Object.assign(posix, { posix, win32 });
