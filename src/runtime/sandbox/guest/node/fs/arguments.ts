import { fileURLToPath } from 'node:url';
import {
  ANY_VIEW,
  checkBoolean,
  checkInteger,
  checkObject,
  checkOneOf,
  checkSignal,
  MAX_INT32,
  MAX_UINT32,
  modeFrom,
} from '../../checks.ts';
import { invalidType, invalidValue, nativeError } from '../../errors.ts';
import { noteGap } from '../../gaps.ts';
import { isUint8Array } from '../buffer/encodings.ts';

export interface Options {
  encoding?: BufferEncoding | null;
  signal?: AbortSignal;
  flag?: string | number;
  mode?: number;
  flush?: boolean;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
}

/** Checks an argument as Node does, and gives it in the form that the library takes. */
type Reader = (value: never, name: string) => unknown;

export function pathOf(given: unknown, name = 'path') {
  const path = given instanceof URL ? fileURLToPath(given) : given;
  if (typeof path !== 'string' && !isUint8Array(path))
    throw invalidType(name, 'of type string or an instance of Buffer or URL', path);
  const text = typeof path === 'string' ? path : Buffer.from(path).toString();
  if (typeof path !== 'string' && text.includes('\ufffd')) noteGap('file names that are not UTF-8');
  if (text.includes('\0'))
    throw invalidValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  return text;
}

export function descriptorOf(fd: unknown) {
  checkInteger('fd', fd, 0, MAX_INT32);
  return fd;
}

export function optionsOf(given?: unknown): Options {
  if (given === undefined || given === null || typeof given === 'function') return {};
  if (typeof given !== 'string' && typeof given !== 'object')
    throw invalidType('options', 'one of type string or object', given);
  const options: Record<string, unknown> = typeof given === 'string' ? { encoding: given } : {};
  // Node takes inherited options too.
  if (typeof given === 'object') for (const key in given) options[key] = Reflect.get(given, key);
  const { encoding, signal } = options as Options;
  if (encoding && (encoding as string) !== 'buffer' && !Buffer.isEncoding(encoding))
    throw invalidValue('encoding', encoding, 'is invalid encoding');
  checkSignal('options.signal', signal);
  return options;
}

export function writeOptionsOf(given: unknown) {
  const options = optionsOf(given);
  checkBoolean('options.flush', options.flush ?? false);
  return { ...options, mode: modeFrom('mode', options.mode ?? 0o666) };
}

export function secondsOf(time: unknown, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return (time as number) < 0 ? Date.now() / 1000 : (time as number);
  if (time instanceof Date) return time.getTime() / 1000;
  throw invalidType(name, 'an instance of Date or an Time in seconds', time);
}

export function checkData(data: unknown): asserts data is string | NodeJS.ArrayBufferView {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw invalidType('data', `of type string or ${ANY_VIEW}`, data);
}

function accessMode(mode: unknown) {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== 'number')
    throw nativeError('ERR_INVALID_ARG_TYPE', 'mode must be int32 or null/undefined', TypeError);
  if (mode > -1 && mode < 8) return mode;
  throw nativeError('ERR_OUT_OF_RANGE', 'mode is out of range: >= 0 && <= 7', RangeError);
}

function folderOptions(given: Options | number | string | undefined) {
  const { mode = 0o777, recursive = false } = typeof given === 'object' ? (given ?? {}) : { mode: given };
  checkBoolean('options.recursive', recursive);
  return { recursive, mode: modeFrom(typeof given === 'object' ? 'options.mode' : 'mode', mode) };
}

function removalOptions(options: Record<string, unknown> = {}) {
  checkObject('options', options);
  const { recursive, force, retryDelay, maxRetries } = {
    recursive: false,
    force: false,
    retryDelay: 0,
    maxRetries: 0,
    ...options,
  };
  checkBoolean('options.recursive', recursive);
  checkBoolean('options.force', force);
  checkInteger('options.retryDelay', retryDelay, 0, MAX_INT32);
  checkInteger('options.maxRetries', maxRetries, 0, MAX_UINT32);
  return options;
}

const owner = (id: unknown, name: string) => (checkInteger(name, id, -1, MAX_UINT32), id);

/** By the name of the parameter. One that is not here is left to the library. */
const READERS: Record<string, Reader> = {
  ...{ path: pathOf, src: pathOf, dest: pathOf, target: pathOf, prefix: pathOf },
  ...{ oldPath: pathOf, newPath: pathOf, existingPath: pathOf },
  ...{
    fd: descriptorOf,
    uid: owner,
    gid: owner,
    atime: secondsOf,
    mtime: secondsOf,
    time: (time) => secondsOf(time),
  },
  ...{ options: optionsOf, writeOptions: writeOptionsOf, folderOptions, removalOptions, accessMode },
  file: (file: unknown) => (typeof file === 'number' ? descriptorOf(file) : pathOf(file)),
  data: (data: unknown) => (checkData(data), data),
  mode: (mode: unknown) => modeFrom('mode', mode),
  openMode: (mode: unknown) => modeFrom('mode', mode ?? 0o666),
  flags: (flags: unknown) => flags ?? 'r',
  len: (length: unknown = 0) => (checkInteger('len', length), Math.max(length as number, 0)),
  type: (type: unknown) => (checkOneOf('type', type, ['dir', 'file', 'junction', null, undefined]), type),
};

export const PARAMETERS: Record<string, string> = {
  ...{ access: 'path accessMode', open: 'path flags openMode', close: 'fd', fsync: 'fd', fdatasync: 'fd' },
  ...{ readFile: 'file options', writeFile: 'file data writeOptions', appendFile: 'file data writeOptions' },
  ...{
    chmod: 'path mode',
    chown: 'path uid gid',
    lchown: 'path uid gid',
    fchmod: 'fd mode',
    fchown: 'fd uid gid',
  },
  ...{ utimes: 'path time time', lutimes: 'path time time', futimes: 'fd atime mtime' },
  ...{ stat: 'path', lstat: 'path', statfs: 'path', fstat: 'fd', truncate: 'path len', ftruncate: 'fd len' },
  ...{
    mkdir: 'path folderOptions',
    mkdtemp: 'prefix options',
    opendir: 'path options',
    readdir: 'path options',
  },
  ...{ rm: 'path removalOptions', rmdir: 'path removalOptions', unlink: 'path', rename: 'oldPath newPath' },
  ...{
    link: 'existingPath newPath',
    symlink: 'target path type',
    readlink: 'path options',
    realpath: 'path options',
  },
  ...{ copyFile: 'src dest', cp: 'src dest' },
};

/** The arguments of an operation once they are checked, and those of them that are paths. */
export function readArguments(operation: string, given: unknown[]) {
  const names = PARAMETERS[operation]!.split(' ');
  const args = [
    ...names.map((name, at) => READERS[name]!(given[at] as never, name)),
    ...given.slice(names.length),
  ];
  const paths = args.filter(
    (value, at) => typeof value === 'string' && (READERS[names[at]!] === pathOf || names[at] === 'file'),
  );
  return { args, paths: paths as string[] };
}
