import type * as NodeFs from 'node:fs';
import { resolve } from 'pathe';
import { disk } from '../../disk.ts';
import { invalidType } from '../../errors.ts';
import { write } from '../../host.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { SYSTEM_ERRORS, systemError } from '../../system-errors.ts';
import { copyIn, memory } from './volume.ts';

const ONE_PATH =
  'access appendFile chmod chown lchown lstat lutimes mkdir mkdtemp open opendir readdir readFile readlink realpath rm rmdir stat statfs truncate unlink utimes writeFile';
const TWO_PATHS = 'copyFile cp link rename symlink';
const DESCRIPTOR = 'close fchmod fchown fdatasync fstat fsync ftruncate futimes read readv write writev';
export const PATH_OPERATIONS = `${ONE_PATH} ${TWO_PATHS} glob`.split(' ');
export const OPERATIONS = [...PATH_OPERATIONS, ...DESCRIPTOR.split(' ')];

const SYSTEM_CALLS: Record<string, string> = {
  ...{ readFile: 'open', writeFile: 'open', appendFile: 'open', truncate: 'open', readdir: 'scandir' },
  ...{ copyFile: 'copyfile', rm: 'lstat', cp: 'lstat', realpath: 'lstat', utimes: 'utime' },
};

export function pathOf(path: unknown) {
  if (path instanceof URL) return decodeURIComponent(path.pathname);
  if (typeof path === 'string' || Buffer.isBuffer(path)) return String(path);
  throw invalidType('path', 'of type string or an instance of Buffer or URL', path);
}

/** The library's error, as Node would word it: with the paths as they were written. */
function asNodeError(error: { code?: string }, operation: string, [path, dest]: string[]) {
  const known = SYSTEM_ERRORS.get(error.code ?? '');
  if (!known) return error;
  const readsFolder = error.code === 'EISDIR' && operation === 'readFile';
  const syscall = readsFolder ? 'read' : (SYSTEM_CALLS[operation] ?? operation);
  const paths = readsFolder || path === undefined ? {} : { path, ...(dest !== undefined && { dest }) };
  const where = Object.values(paths)
    .map((each) => ` '${each}'`)
    .join(' ->');
  return systemError(error.code!, syscall, `${error.code}: ${known.text}, ${syscall}${where}`, paths);
}

function levelsNeeded(operation: string, options: unknown) {
  const recursive = (options as { recursive?: boolean } | undefined)?.recursive;
  if (recursive ? operation !== 'mkdir' : ['rename', 'cp'].includes(operation)) return Infinity;
  return ['readdir', 'opendir', 'rmdir'].includes(operation) ? 1 : 0;
}

function adapt(operation: string) {
  const pathCount = TWO_PATHS.split(' ').includes(operation)
    ? 2
    : ONE_PATH.split(' ').includes(operation)
      ? 1
      : 0;
  return (...args: unknown[]): unknown => {
    const paths = args.slice(0, typeof args[0] === 'number' ? 0 : pathCount).map(pathOf);
    paths.forEach((path, at) => {
      // A link keeps its target as written.
      if (operation === 'symlink' && at === 0) return;
      copyIn(resolve(disk.cwd, path), levelsNeeded(operation, args[pathCount]));
      // The library's recursive listing is right only for an absolute path.
      const lists =
        operation === 'readdir' && !(args[1] as { withFileTypes?: boolean } | undefined)?.withFileTypes;
      args[at] = lists ? resolve(disk.cwd, path) : path;
    });
    try {
      return (memory as unknown as Record<string, AnyFunction>)[`${operation}Sync`]!(...args);
    } catch (error) {
      throw asNodeError(error as { code?: string }, operation, paths);
    }
  };
}

const adapted = Object.fromEntries(OPERATIONS.map((operation) => [`${operation}Sync`, adapt(operation)]));

/** Loggers write to descriptors 1 and 2 directly. */
const orStandardStreams =
  (original: AnyFunction, standard: (fd: number, ...rest: never[]) => unknown) =>
  (fd: unknown, ...rest: never[]) =>
    fd === 0 || fd === 1 || fd === 2 ? standard(fd, ...rest) : original(fd, ...rest);

function writeOut(fd: number, data: string | Uint8Array, offset?: unknown, length?: number) {
  const part =
    typeof data !== 'string' && typeof offset === 'number'
      ? data.subarray(offset, length && offset + length)
      : data;
  write(fd === 1 ? 'stdout' : 'stderr', Buffer.from(part as string).toString());
  return Buffer.byteLength(part);
}

export const sync = {
  ...adapted,
  writeSync: orStandardStreams(adapted.writeSync!, writeOut),
  writeFileSync: orStandardStreams(adapted.writeFileSync!, (fd, data) => void writeOut(fd, data)),
  appendFileSync: orStandardStreams(adapted.appendFileSync!, (fd, data) => void writeOut(fd, data)),
  readFileSync: orStandardStreams(adapted.readFileSync!, (_fd, options) => (options ? '' : Buffer.alloc(0))),
  fsyncSync: orStandardStreams(adapted.fsyncSync!, () => {}),
  closeSync: orStandardStreams(adapted.closeSync!, () => {}),
  readSync: orStandardStreams(
    (fd: number, buffer: Uint8Array, ...rest: unknown[]) => {
      const [first, ...others] = rest;
      const given =
        (typeof first === 'number' ? { offset: first, length: others[0], position: others[1] } : first) ?? {};
      const {
        offset = 0,
        length = buffer.byteLength - offset,
        position,
      } = given as Record<string, number | undefined>;
      return adapted.readSync!(fd, buffer, offset, length, position ?? null);
    },
    () => 0,
  ),
  globSync(pattern: string | string[], options: { cwd?: string } = {}) {
    const cwd = resolve(disk.cwd, pathOf(options.cwd ?? '.'));
    copyIn(cwd, Infinity);
    return [...new Set([pattern].flat().flatMap((each) => memory.globSync(each, { ...options, cwd })))];
  },
  existsSync(path: unknown) {
    try {
      return adapted.statSync!(path, { throwIfNoEntry: false }) !== undefined;
    } catch {
      return false;
    }
  },
} as unknown as Pick<typeof NodeFs, keyof typeof NodeFs & `${string}Sync`>;

export const syncVersionOf = (operation: string) =>
  sync[`${operation}Sync` as keyof typeof sync] as AnyFunction;
