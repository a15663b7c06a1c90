import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { AbortError } from '../../errors.ts';
import { viaPromise } from '../../event-loop.ts';
import { fs as constants } from '../../recorded/constants.json';
import { createReadStream, createWriteStream } from './streams.ts';
import { PATH_OPERATIONS, sync, syncVersionOf } from './sync.ts';

function call<T>(operation: string, first: unknown, ...rest: unknown[]) {
  const { signal } = (rest.at(-1) ?? {}) as { signal?: AbortSignal };
  return viaPromise((): T => {
    if (signal?.aborted) throw new AbortError(signal);
    return syncVersionOf(operation)(first instanceof FileHandle ? first.fd : first, ...rest);
  });
}

const writing = (operation: string) => async (target: unknown, data: unknown, options?: unknown) => {
  const whole =
    typeof data !== 'object' ||
    !data ||
    ArrayBuffer.isView(data) ||
    !(Symbol.asyncIterator in data || Symbol.iterator in data);
  const content = whole
    ? data
    : Buffer.concat((await Array.fromAsync(data as Iterable<string>)).map((chunk) => Buffer.from(chunk)));
  await call(operation, target, content, options);
};

class FileHandle {
  constructor(public fd: number) {}

  async read(first?: Uint8Array | { buffer?: Uint8Array }, ...rest: unknown[]) {
    const buffer = ArrayBuffer.isView(first) ? first : (first?.buffer ?? Buffer.alloc(16 * 1024));
    return { bytesRead: await call('read', this, buffer, ...(buffer === first ? rest : [first])), buffer };
  }
  async write(buffer: unknown, ...rest: unknown[]) {
    return { bytesWritten: await call('write', this, buffer, ...rest), buffer };
  }
  async writev(buffers: unknown, position?: number) {
    return { bytesWritten: await call('writev', this, buffers, position), buffers };
  }
  readFile = (options?: unknown) => call('readFile', this, options);
  writeFile = (data: unknown, options?: unknown) => writing('appendFile')(this, data, options);
  appendFile = this.writeFile;
  stat = (options?: unknown) => call('fstat', this, options);
  truncate = (length?: number) => call('ftruncate', this, length);
  chmod = (mode: number) => call('fchmod', this, mode);
  utimes = (...times: unknown[]) => call('futimes', this, ...times);
  sync = () => call('fsync', this);
  datasync = this.sync;
  createReadStream = (options?: object) =>
    this.#lent(createReadStream(undefined, { ...options, fd: this.fd }));
  createWriteStream = (options?: object) =>
    this.#lent(createWriteStream(undefined, { ...options, fd: this.fd }));
  readLines = (options?: object) => createInterface({ input: this.createReadStream(options) });
  readableWebStream = () => Readable.toWeb(this.createReadStream({ autoClose: false }));

  /** The stream closes the descriptor when it ends. */
  #lent<T extends NodeJS.EventEmitter>(stream: T) {
    const { _destroy } = stream as unknown as Readable;
    return Object.assign(stream, {
      _destroy: (...args: Parameters<typeof _destroy>) => ((this.fd = -1), _destroy.apply(stream, args)),
    });
  }
  async close() {
    const { fd } = this;
    this.fd = -1;
    if (fd >= 0) await call('close', fd);
  }
  [Symbol.asyncDispose]() {
    return this.close();
  }
}

export const promises = {
  ...Object.fromEntries(
    PATH_OPERATIONS.map((operation) => [operation, (...args: [unknown]) => call(operation, ...args)]),
  ),
  constants,
  writeFile: writing('writeFile'),
  appendFile: writing('appendFile'),
  open: async (path: string, flags = 'r', mode?: number) =>
    new FileHandle(await call('open', path, flags, mode)),
  async *glob(...args: Parameters<typeof sync.globSync>) {
    yield* await call<string[]>('glob', ...args);
  },
};
