import type { Dirent as NodeDirent } from 'node:fs';
import { hide, inspectCustom } from '../plumbing.ts';
import { secondsOf } from './fs/arguments.ts';
import { callbacks } from './fs/callbacks.ts';
import { promises } from './fs/promises.ts';
import { createReadStream, createWriteStream, ReadStream, WriteStream } from './fs/streams.ts';
import { sync } from './fs/sync.ts';
import { constants, memory } from './fs/volume.ts';
import { watching } from './fs/watching.ts';

Object.assign(callbacks.realpath!, { native: callbacks.realpath });
Object.assign(sync.realpathSync, { native: sync.realpathSync });

// The library's entry has fields of its own, which Node would not print.
hide(memory.Dirent.prototype, inspectCustom, function (this: NodeDirent) {
  const type = this.isFile()
    ? constants.UV_DIRENT_FILE
    : this.isDirectory()
      ? constants.UV_DIRENT_DIR
      : constants.UV_DIRENT_LINK;
  const { Dirent } = { Dirent: class {} };
  return Object.assign(new Dirent(), {
    name: this.name,
    parentPath: this.parentPath,
    [Symbol('type')]: type,
  });
});

const fs = {
  ...{ ...sync, ...callbacks, ...watching },
  ...{ constants, promises, lchmod: undefined, lchmodSync: undefined, _toUnixTimestamp: secondsOf },
  ...{ Stats: memory.Stats, Dirent: memory.Dirent, Dir: Reflect.get(memory, 'Dir') as unknown },
  ...{ createReadStream, ReadStream, FileReadStream: ReadStream },
  ...{ createWriteStream, WriteStream, FileWriteStream: WriteStream },
  openAsBlob: async (path: string, options?: BlobPropertyBag) =>
    new Blob([new Uint8Array(sync.readFileSync(path))], options),
};

for (const name of ['F_OK', 'R_OK', 'W_OK', 'X_OK'] as const)
  Object.defineProperty(fs, name, { value: constants[name] });

export default fs;
