import type * as NodeFs from 'node:fs';
import { resolve } from 'pathe';
import { disk } from '../../disk.ts';
import { PARAMETERS, pathOf } from './arguments.ts';
import { isStandard, library, prepare, writeOut } from './operations.ts';
import { copyIn } from './volume.ts';

const regular = Object.keys(PARAMETERS).map((operation) => [
  `${operation}Sync`,
  (...args: unknown[]) => prepare(operation, args)(),
]);

export function globOptions(options?: { cwd?: string }) {
  copyIn(resolve(disk.cwd, pathOf(options?.cwd ?? '.', 'options.cwd')), Infinity);
  return options;
}

export const sync = {
  ...Object.fromEntries(regular),
  readSync: (fd: number, ...rest: unknown[]) => (isStandard(fd) ? 0 : library.readSync!(fd, ...rest)),
  readvSync: library.readvSync,
  writeSync(fd: number, data: unknown, ...rest: unknown[]) {
    const isData = typeof data === 'string' || ArrayBuffer.isView(data);
    return isStandard(fd) && isData
      ? writeOut(fd, data as string, ...rest)
      : library.writeSync!(fd, data, ...rest);
  },
  writevSync: (fd: number, buffers: Buffer[], position?: number) =>
    isStandard(fd) ? writeOut(fd, Buffer.concat(buffers)) : library.writevSync!(fd, buffers, position),
  globSync: (pattern: unknown, options?: object) => library.globSync!(pattern, globOptions(options)),
  existsSync(path: unknown) {
    try {
      return prepare('stat', [path, { throwIfNoEntry: false }])() !== undefined;
    } catch {
      return false;
    }
  },
  mkdtempDisposableSync(prefix: string, options?: BufferEncoding) {
    const path = sync.mkdtempSync(prefix, options);
    const full = resolve(disk.cwd, String(path));
    const remove = () => sync.rmSync(full, { recursive: true, force: true });
    return { path, remove, [Symbol.dispose]: remove };
  },
} as Pick<typeof NodeFs, keyof typeof NodeFs & `${string}Sync`>;
