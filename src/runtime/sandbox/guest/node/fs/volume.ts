import { createFsFromVolume, Volume } from 'memfs';
import { dirname, resolve } from 'pathe';
import { disk } from '../../disk.ts';
import { hide, type AnyFunction } from '../../plumbing.ts';
import { fs as recorded } from '../../recorded/constants.json';
import { systemError } from '../../system-errors.ts';

export const constants = Object.assign(Object.create(null) as object, recorded);

const ACCESS_BITS = 3;
/** In seconds. The workspace's files are older than any that the program writes. */
const STARTED = performance.timeOrigin / 1000;

const volume = new Volume();
export const memory = createFsFromVolume(volume);
for (const folder of ['/tmp', '/home/user', '/dev']) volume.mkdirSync(folder, { recursive: true });
volume.writeFileSync('/dev/null', '');

// The library lets a descriptor be used in a direction that it was not opened for.
const core = volume._core;
for (const [syscall, forbidden] of [
  ['read', recorded.O_WRONLY],
  ['write', recorded.O_RDONLY],
] as const) {
  const original = core[syscall].bind(core) as AnyFunction;
  hide(core, syscall, (fd: number, ...rest: unknown[]) => {
    if (((core.fds[fd]?.flags ?? recorded.O_RDWR) & ACCESS_BITS) === forbidden)
      throw systemError('EBADF', syscall, `EBADF: bad file descriptor, ${syscall}`);
    return original(fd, ...rest);
  });
}

/** Paths that have been copied in already, so that one which the program removed stays removed. */
const copied = new Set(['/']);

/** Packages can be hundreds of MB, so a file is copied in only when a program asks about it. */
export function copyIn(path: string, levels = 0) {
  const kind = disk.initial.kind(path);
  if (!copied.has(path)) {
    copyIn(dirname(path));
    copied.add(path);
    if (kind && volume.existsSync(dirname(path))) {
      if (kind === 'file') volume.writeFileSync(path, disk.initial.read(path)!, { mode: 0o644 });
      else volume.mkdirSync(path, { recursive: true, mode: 0o755 });
      volume.utimesSync(path, STARTED, STARTED);
    }
  }
  if (kind !== 'directory' || levels < 1) return;
  for (const name of disk.initial.list(path.replace(/^\/$/, ''))) copyIn(resolve(path, name), levels - 1);
}

function kind(path: string) {
  if (!copied.has(path) && disk.initial.kind(path)) return undefined;
  if (!volume.existsSync(path)) return undefined;
  return volume.statSync(path).isDirectory() ? 'directory' : 'file';
}

disk.written = {
  kind,
  read: (path) => (kind(path) === 'file' ? (volume.readFileSync(path) as Uint8Array) : undefined),
  list: (path) => volume.readdirSync(path) as string[],
};
