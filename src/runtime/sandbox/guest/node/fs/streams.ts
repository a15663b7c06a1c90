import { Readable, Writable } from 'node:stream';
import { viaCallback } from '../../event-loop.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { sync } from './sync.ts';

interface Options {
  fd?: number | { fd: number };
  flags?: string;
  mode?: number;
  encoding?: BufferEncoding;
  start?: number;
  end?: number;
  autoClose?: boolean;
}

interface File {
  path?: string;
  fd: number | null;
  flags: string;
  mode?: number;
  pos?: number;
  autoClose: boolean;
}
type FileStream<Base> = Base & File & { open?(): void };

// Functions and not classes: graceful-fs, which half of npm loads, calls these on an object of its own.

const optionsOf = (given?: Options | BufferEncoding): Options =>
  typeof given === 'string' ? { encoding: given } : { ...given };

function fileFields(
  path: string | undefined,
  flags: string,
  { fd, mode, start, autoClose = true, ...options }: Options,
): File {
  return {
    path,
    fd: (typeof fd === 'object' ? fd?.fd : fd) ?? null,
    flags: options.flags ?? flags,
    mode,
    pos: start,
    autoClose,
  };
}

const shared = {
  _construct(this: FileStream<Readable>, done: AnyFunction) {
    if (this.fd !== null) return done();
    viaCallback(
      () => sync.openSync(this.path!, this.flags, this.mode),
      (error, fd: number) => {
        if (error) return done(error);
        this.fd = fd;
        done();
        this.emit('open', fd);
        this.emit('ready');
      },
    );
  },
  _destroy(this: FileStream<Readable>, error: Error | null, done: AnyFunction) {
    const { fd } = this;
    this.fd = null;
    viaCallback(
      () => void (fd !== null && sync.closeSync(fd)),
      () => done(error),
    );
  },
  close(this: FileStream<Readable | Writable>, callback?: () => void) {
    if (callback) this.once('close', callback);
    if (this instanceof Writable) this.end();
    else this.destroy();
  },
};

type Reading = FileStream<Readable> & { bytesRead: number; remaining: number };

export function ReadStream(this: Reading, path?: string, given?: Options | BufferEncoding) {
  const options = optionsOf(given);
  const remaining = (options.end ?? Infinity) - (options.start ?? 0) + 1;
  Object.assign(this, fileFields(path, 'r', options), { bytesRead: 0, remaining });
  Reflect.apply(Readable, this, [{ ...options, autoDestroy: this.autoClose }]);
}
Object.assign(Object.setPrototypeOf(ReadStream.prototype, Readable.prototype), shared, {
  _read(this: Reading, size: number) {
    const buffer = Buffer.alloc(Math.min(size, this.remaining));
    viaCallback(
      () => (this.fd === null ? 0 : sync.readSync(this.fd, buffer, 0, buffer.length, this.pos ?? null)),
      (error, count: number) => {
        if (error) return this.destroy(error);
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        this.remaining -= count;
        this.push(count ? buffer.subarray(0, count) : null);
      },
    );
  },
});

type Writing = FileStream<Writable> & { bytesWritten: number };

export function WriteStream(this: Writing, path?: string, given?: Options | BufferEncoding) {
  const options = optionsOf(given);
  Object.assign(this, fileFields(path, 'w', options), { bytesWritten: 0 });
  Reflect.apply(Writable, this, [
    { ...options, defaultEncoding: options.encoding, autoDestroy: this.autoClose },
  ]);
}
Object.assign(Object.setPrototypeOf(WriteStream.prototype, Writable.prototype), shared, {
  _write(this: Writing, chunk: Buffer, _encoding: string, done: AnyFunction) {
    viaCallback(() => {
      this.bytesWritten += sync.writeSync(this.fd!, chunk, 0, chunk.length, this.pos);
      if (this.pos !== undefined) this.pos += chunk.length;
    }, done);
  },
});

export const createReadStream = (...args: unknown[]) => Reflect.construct(ReadStream, args) as Readable;
export const createWriteStream = (...args: unknown[]) => Reflect.construct(WriteStream, args) as Writable;
