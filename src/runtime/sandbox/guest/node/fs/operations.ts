import { dirname, join, relative, resolve } from 'pathe';
import { disk } from '../../disk.ts';
import { nativeError } from '../../errors.ts';
import { suspectGap } from '../../gaps.ts';
import { write } from '../../host.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { SYSTEM_ERRORS, systemError } from '../../system-errors.ts';
import { deprecated } from '../../warnings.ts';
import { bytesIn } from '../buffer/encodings.ts';
import { readArguments, type Options } from './arguments.ts';
import { copyIn, memory } from './volume.ts';

export const library = memory as unknown as Record<string, AnyFunction>;

const SYSTEM_CALLS: Record<string, string> = {
  ...{ readFile: 'open', writeFile: 'open', appendFile: 'open', truncate: 'open', readdir: 'scandir' },
  ...{
    copyFile: 'copyfile',
    rm: 'lstat',
    realpath: 'lstat',
    utimes: 'utime',
    lutimes: 'lutime',
    futimes: 'futime',
  },
};

/** The library's error, as Node would word it: with the paths as they were written. */
function asNodeError(error: NodeJS.ErrnoException, operation: string, [path, dest]: string[]) {
  const known = SYSTEM_ERRORS.get(error.code ?? '');
  if (/^\/(proc|sys|etc|usr|dev|bin|var)(\/|$)/.test(path!)) suspectGap("the machine's own files");
  if (!known || operation === 'cp') return error;
  const isOpen = operation.endsWith('File') && /^(read|write|fstat)$/.test(error.syscall!);
  const syscall = isOpen ? error.syscall! : (SYSTEM_CALLS[operation] ?? operation);
  const paths = isOpen || path === undefined ? {} : { path, ...(dest !== undefined && { dest }) };
  const where = Object.values(paths)
    .map((each) => ` '${each}'`)
    .join(' ->');
  return systemError(error.code!, syscall, `${error.code}: ${known.text}, ${syscall}${where}`, paths);
}

/** Loggers use descriptors 0 to 2 directly. */
export const isStandard = (fd: unknown): fd is 0 | 1 | 2 => fd === 0 || fd === 1 || fd === 2;

export function writeOut(
  fd: number,
  data: string | NodeJS.ArrayBufferView,
  offset?: unknown,
  length?: unknown,
) {
  const whole = typeof data === 'string' ? Buffer.from(data) : Buffer.from(bytesIn(data));
  const isPart = typeof data !== 'string' && typeof offset === 'number';
  const bytes = isPart
    ? whole.subarray(offset, typeof length === 'number' ? offset + length : undefined)
    : whole;
  write(fd === 1 ? 'stdout' : 'stderr', bytes.toString());
  return bytes.length;
}

const masked = (mode: number) => mode & 0o7777 & ~process.umask();

function open(path: string, flags: string | number, mode: number) {
  // The library would hold a new file's permissions against the call that creates it.
  const locksItself = (masked(mode) & 0o600) !== 0o600 && !memory.existsSync(path);
  const fd = memory.openSync(path, flags, locksItself ? 0o600 : masked(mode));
  if (locksItself) memory.fchmodSync(fd, masked(mode));
  return fd;
}

const writing =
  (usualFlag: string) => (file: string | number, data: string | NodeJS.ArrayBufferView, options: Options) => {
    const bytes = typeof data === 'string' ? Buffer.from(data, options.encoding ?? undefined) : bytesIn(data);
    if (isStandard(file)) return void writeOut(file, bytes);
    const fd = typeof file === 'number' ? file : open(file, options.flag ?? usualFlag, options.mode!);
    try {
      if (bytes.length) memory.writeSync(fd, bytes);
    } finally {
      if (fd !== file) memory.closeSync(fd);
    }
  };

/** An id of -1 leaves that one as it is. */
const owning = (change: string, look: string) => (file: unknown, uid: number, gid: number) => {
  const before = library[look]!(file) as { uid: number; gid: number };
  library[change]!(file, uid < 0 ? before.uid : uid, gid < 0 ? before.gid : gid);
};

const unlessStandard = (name: string) => (fd: number) => void (isStandard(fd) || library[name]!(fd));

const isFolder = (path: string) => memory.lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
/** `asNodeError` gives it its words. */
const refusal = (code: string) => nativeError(code, code);

/** The operations in which the library differs from Node. */
const OURS: Record<string, AnyFunction> = {
  open,
  writeFile: writing('w'),
  appendFile: writing('a'),
  chown: owning('chownSync', 'statSync'),
  lchown: owning('lchownSync', 'lstatSync'),
  fchown: owning('fchownSync', 'fstatSync'),
  close: unlessStandard('closeSync'),
  fsync: unlessStandard('fsyncSync'),
  readFile(file: string | number, { encoding, flag = 'r' }: Options) {
    if (typeof file === 'string' && flag !== 'r') memory.closeSync(open(file, flag, 0o666));
    const bytes = Buffer.from(isStandard(file) ? '' : (memory.readFileSync(file) as Buffer));
    return encoding && (encoding as string) !== 'buffer' ? bytes.toString(encoding) : bytes;
  },
  mkdir(path: string, { mode, recursive }: Options) {
    let first = resolve(disk.cwd, path);
    while (!memory.existsSync(dirname(first))) first = dirname(first);
    const isNew = !memory.existsSync(first);
    const isFile = recursive && !isNew && !memory.statSync(first).isDirectory();
    memory.mkdirSync(path, { recursive: recursive && !isFile, mode: masked(mode!) });
    return recursive && isNew ? first : undefined;
  },
  mkdtemp(prefix: string, options: Options) {
    const path = memory.mkdtempSync(prefix || './', options as object);
    memory.chmodSync(path, 0o700);
    return path;
  },
  readdir(path: string, options: Options) {
    // The library's recursive listing is right only for an absolute path, and it gives absolute parents.
    const full = resolve(disk.cwd, path);
    const entries = library.readdirSync!(full, options) as { parentPath: string }[];
    if (options.withFileTypes)
      for (const entry of entries)
        entry.parentPath = entry.parentPath === full ? path : join(path, relative(full, entry.parentPath));
    return entries;
  },
  rm(path: string, options: Options) {
    // The library would follow a link, and so remove what it points to or miss one that dangles.
    if (memory.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) memory.unlinkSync(path);
    else memory.rmSync(path, options);
  },
  unlink(path: string) {
    if (isFolder(path)) throw refusal('EISDIR');
    memory.unlinkSync(path);
  },
  link(existing: string, path: string) {
    if (isFolder(existing) && !memory.existsSync(path)) throw refusal('EPERM');
    memory.linkSync(existing, path);
  },
  rename(from: string, to: string) {
    // The library would replace whatever is there.
    if (
      memory.existsSync(from) &&
      memory.existsSync(to) &&
      resolve(disk.cwd, from) !== resolve(disk.cwd, to)
    ) {
      if (isFolder(from) !== isFolder(to)) throw refusal(isFolder(to) ? 'EISDIR' : 'ENOTDIR');
      if (isFolder(to) && memory.readdirSync(to).length) throw refusal('ENOTEMPTY');
    }
    memory.renameSync(from, to);
  },
  rmdir(path: string, { recursive }: Options) {
    if (recursive)
      deprecated(
        'DEP0147',
        'In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. Use fs.rm(path, { recursive: true }) instead',
      );
    if (recursive && memory.lstatSync(path).isDirectory()) memory.rmSync(path, { recursive });
    else memory.rmdirSync(path);
  },
};

function levelsNeeded(operation: string, options?: Options) {
  if (options?.recursive ? operation !== 'mkdir' : ['rename', 'cp'].includes(operation)) return Infinity;
  return ['readdir', 'opendir', 'rmdir'].includes(operation) ? 1 : 0;
}

/** Checks the arguments, which Node does at once in any style, and gives the work that may be done later. */
export function prepare(operation: string, given: unknown[]) {
  const { args, paths } = readArguments(operation, given);
  return (): unknown => {
    for (const path of paths)
      copyIn(resolve(disk.cwd, path), levelsNeeded(operation, args[paths.length] as Options));
    try {
      return (OURS[operation] ?? library[`${operation}Sync`]!)(...args);
    } catch (error) {
      throw asNodeError(error as Error, operation, paths);
    }
  };
}
