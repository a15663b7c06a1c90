import type { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { checkObject } from '../../checks.ts';
import { AbortError, nativeError } from '../../errors.ts';
import { viaPromise } from '../../event-loop.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { bytesIn } from '../buffer/encodings.ts';
import { PARAMETERS, writeOptionsOf } from './arguments.ts';
import { callbacks, prepareAbortable } from './callbacks.ts';
import { createReadStream, createWriteStream } from './streams.ts';
import { globOptions, sync } from './sync.ts';
import { constants, memory } from './volume.ts';
import { watchedPath } from './watching.ts';

const theirs = memory.promises as unknown as Record<string, AnyFunction>;

async function call<T>(operation: string, first: unknown, ...rest: unknown[]) {
  const file = first instanceof FileHandle ? openDescriptor(first, operation) : first;
  return viaPromise(prepareAbortable(operation, [file, ...rest]) as () => T);
}

function openDescriptor({ fd }: FileHandle, syscall: string) {
  if (fd < 0) throw Object.assign(nativeError('EBADF', 'file closed'), { syscall });
  return fd;
}

const writing = (operation: string) => async (target: unknown, data: unknown, given?: unknown) => {
  const options = writeOptionsOf(given);
  const isIterable =
    typeof data === 'object' && data && (Symbol.asyncIterator in data || Symbol.iterator in data);
  if (!isIterable || ArrayBuffer.isView(data)) return void (await call(operation, target, data, options));
  const parts: Uint8Array[] = [];
  for await (const part of data as Iterable<string | Uint8Array>) {
    if (options.signal?.aborted) throw new AbortError(options.signal);
    parts.push(ArrayBuffer.isView(part) ? bytesIn(part) : Buffer.from(part, options.encoding ?? undefined));
  }
  await call(operation, target, Buffer.concat(parts), options);
};

/** The library's handle does its work through the callback functions that it is given. */
const Library = theirs.FileHandle as unknown as new (fs: object, fd: number) => EventEmitter & { fd: number };

class FileHandle extends Library {
  readFile(options?: unknown) {
    return call('readFile', this, options);
  }
  writeFile(data: unknown, options?: unknown) {
    return writing('writeFile')(this, data, options);
  }
  appendFile(data: unknown, options?: unknown) {
    return this.writeFile(data, options);
  }
  stat(options?: unknown) {
    return call('fstat', this, options);
  }
  truncate(length?: number) {
    return call('ftruncate', this, length);
  }
  createReadStream(options?: object) {
    return createReadStream(undefined, { ...options, fd: this });
  }
  createWriteStream(options?: object) {
    return createWriteStream(undefined, { ...options, fd: this });
  }
  readLines(options?: object) {
    return createInterface({ input: this.createReadStream(options) });
  }
  // With these the library would make `close` wait for a web stream that nobody may ever read.
  ref() {}
  unref() {}
}

const onPaths = Object.keys(PARAMETERS).filter((operation) => !PARAMETERS[operation]!.startsWith('fd'));

export const promises = {
  ...Object.fromEntries(
    onPaths.map((operation) => [operation, (...args: [unknown]) => call(operation, ...args)]),
  ),
  constants,
  writeFile: writing('writeFile'),
  appendFile: writing('appendFile'),
  cp: promisify(callbacks.cp!),
  open: async (...args: [unknown]) => new FileHandle(callbacks, await call('open', ...args)),
  async *glob(pattern: unknown, options?: object) {
    yield* theirs.glob!(pattern, globOptions(options));
  },
  async *watch(path: unknown, options: object = {}) {
    checkObject('options', options);
    yield* theirs.watch!(watchedPath(path, options), options);
  },
  async mkdtempDisposable(...args: [string]) {
    const made = await viaPromise(() => sync.mkdtempDisposableSync(...args));
    const remove = () => viaPromise(made.remove);
    return { path: made.path, remove, [Symbol.asyncDispose]: remove };
  },
};
