import { viaCallback } from '../event-loop.ts';
import { hide, popCallback, promisifyCustom, type AnyFunction } from '../plumbing.ts';
import { fs as constants } from '../recorded/constants.json';
import { promises } from './fs/promises.ts';
import { createReadStream, createWriteStream, ReadStream, WriteStream } from './fs/streams.ts';
import { OPERATIONS, sync, syncVersionOf } from './fs/sync.ts';
import { memory } from './fs/volume.ts';

/** These pass on their buffer as well as a count, and `promisify` gives both. */
const COUNTED: Record<string, [count: string, buffer: string]> = {
  read: ['bytesRead', 'buffer'],
  readv: ['bytesRead', 'buffers'],
  write: ['bytesWritten', 'buffer'],
  writev: ['bytesWritten', 'buffers'],
};

function inCallbackStyle(operation: string) {
  const counted = COUNTED[operation];
  function run(...args: unknown[]) {
    const callback = popCallback(args) ?? (operation === 'close' ? () => {} : undefined);
    if (operation === 'open') args[1] ??= 'r';
    const withBuffer = (error: unknown, count = 0) => callback!(error, count, args[1]);
    viaCallback(() => syncVersionOf(operation)(...args), counted && callback ? withBuffer : callback);
  }
  const promised = (...args: unknown[]) =>
    new Promise((resolve, reject) =>
      run(...args, (error: unknown, count: number, buffer: unknown) =>
        error ? reject(error) : resolve({ [counted![0]]: count, [counted![1]]: buffer }),
      ),
    );
  if (counted) hide(run, promisifyCustom, promised);
  return run;
}

const callbacks = Object.fromEntries(OPERATIONS.map((operation) => [operation, inCallbackStyle(operation)]));
Object.assign(callbacks.realpath!, { native: callbacks.realpath });
Object.assign(sync.realpathSync, { native: sync.realpathSync });

const exists = (path: string, callback: AnyFunction) =>
  viaCallback(
    () => sync.existsSync(path),
    (_error, found) => callback(found),
  );
hide(exists, promisifyCustom, (path: string) => new Promise((resolve) => exists(path, resolve)));

export default {
  ...sync,
  ...callbacks,
  ...{ constants, promises, exists, lchmod: undefined, lchmodSync: undefined },
  ...{ Stats: memory.Stats, Dirent: memory.Dirent, Dir: Reflect.get(memory, 'Dir') as unknown },
  ...{
    createReadStream,
    createWriteStream,
    ReadStream,
    WriteStream,
    FileReadStream: ReadStream,
    FileWriteStream: WriteStream,
  },
  openAsBlob: async (path: string, options?: BlobPropertyBag) =>
    new Blob([new Uint8Array(sync.readFileSync(path))], options),
};
