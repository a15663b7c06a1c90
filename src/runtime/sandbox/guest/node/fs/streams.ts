import type { FileHandle } from 'node:fs/promises';
import { finished, Readable, Writable } from 'node:stream';
import { checkBoolean, checkInteger } from '../../checks.ts';
import { checkFunction, invalidThis, invalidType, nodeError, outOfRange } from '../../errors.ts';
import { host } from '../../host.ts';
import { hide, type AnyFunction } from '../../plumbing.ts';
import { descriptorOf, optionsOf, pathOf } from './arguments.ts';

type Operations = Record<string, AnyFunction>;

interface Options {
  fd?: number | FileHandle | null;
  fs?: Operations;
  flags?: string;
  mode?: number;
  encoding?: BufferEncoding;
  start?: number;
  end?: number;
  autoClose?: boolean;
  flush?: boolean;
}

/** The functions that a stream works with: the module's own, which a program may have replaced, or its choice. */
const OPERATIONS = Symbol('operations');
/** Is set while a read or a write is under way, so that the descriptor is not closed beneath one. */
const BUSY = Symbol('busy');

interface File extends Omit<Options, 'fd' | 'fs'> {
  [OPERATIONS]: Operations;
  [BUSY]?: { after?: () => void };
  path?: string | Buffer;
  fd: number | null;
  pos?: number;
  open?(): void;
}
type Reading = Readable & File & { bytesRead: number };
type Writing = Writable & Omit<File, 'end'> & { bytesWritten: number };
type Either = Reading | Writing;

// Functions and not classes: graceful-fs, which half of npm loads, calls these on an object of its own.

function operationsOf(handle: FileHandle): Operations {
  const through =
    (method: keyof FileHandle, count?: string) =>
    (_fd: number, ...args: unknown[]) => {
      const done = args.pop() as AnyFunction;
      (handle[method] as AnyFunction)(...args).then(
        (result: Record<string, number>) => done(null, count && result[count]),
        done,
      );
    };
  return {
    ...{ read: through('read', 'bytesRead'), write: through('write', 'bytesWritten') },
    ...{ close: through('close'), fsync: through('sync') },
  };
}

function setUp(stream: Either, path: unknown, options: Options, usualFlags: string, needed: string) {
  const { fd = null, fs, flags = usualFlags, mode = 0o666, start, autoClose = true } = options;
  const handle = typeof fd === 'object' ? fd : undefined;
  if (typeof fd !== 'number' && fd !== null && typeof handle?.fd !== 'number')
    throw invalidType('options.fd', 'of type number or an instance of FileHandle', fd);
  if (handle && fs)
    throw nodeError('ERR_METHOD_NOT_IMPLEMENTED', 'The FileHandle with fs method is not implemented');
  if (start !== undefined) checkInteger('start', start, 0);
  if (fd === null)
    Object.assign(stream, { fd, path: Buffer.isBuffer(path) ? path : pathOf(path), flags, mode });
  else stream.fd = descriptorOf(handle ? handle.fd : fd);
  Object.assign(stream, { start, pos: start });
  hide(stream, OPERATIONS, handle ? operationsOf(handle) : (fs ?? host.builtin('fs')));
  hide(stream, BUSY, undefined);
  for (const name of [fd === null && 'open', needed, autoClose && 'close', options.flush && 'fsync'])
    if (name) checkFunction(`options.fs.${name}`, stream[OPERATIONS][name]);
  (handle as NodeJS.EventEmitter | undefined)?.on('close', () => shared.close.call(stream));
  return { ...options, autoDestroy: autoClose };
}

function transfer(stream: Either, operation: string, args: unknown[], done: AnyFunction) {
  const busy: File[typeof BUSY] = (stream[BUSY] = {});
  stream[OPERATIONS][operation]!(stream.fd, ...args, (...results: unknown[]) => {
    stream[BUSY] = undefined;
    done(...results);
    busy.after?.();
  });
}

const shared = {
  _construct(this: Either, done: AnyFunction) {
    if (typeof this.fd === 'number') return done();
    // An older subclass opens the file itself, and says so with an event.
    if (this.open !== shared.open) {
      const { emit } = this;
      this.emit = (name: string, ...args: unknown[]) => {
        if (name !== 'open' && name !== 'error') return emit.call(this, name, ...args);
        this.emit = emit;
        done(name === 'error' ? args[0] : undefined);
        return name === 'error' || emit.call(this, name, ...args);
      };
      return this.open!();
    }
    this[OPERATIONS].open!(this.path, this.flags, this.mode, (error: unknown, fd: number) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit('open', fd);
      this.emit('ready');
    });
  },
  open() {},
  _destroy(this: Either, error: Error | null, done: AnyFunction) {
    const close = () => {
      const { fd, flush, [OPERATIONS]: operations } = this;
      if (fd === null) return done(error);
      const finish = (earlier?: unknown) => {
        operations.close!(fd, (later: unknown) => done(later ?? earlier ?? error));
        this.fd = null;
      };
      if (flush) operations.fsync!(fd, finish);
      else finish();
    };
    if (this[BUSY]) this[BUSY].after = close;
    else close();
  },
  close(this: Either, callback?: AnyFunction) {
    if (!(this instanceof Writable)) {
      if (callback) finished(this, callback);
      return void this.destroy();
    }
    if (callback && this.closed) return process.nextTick(callback);
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', () => this.destroy());
    this.end();
  },
};

function extend(
  Stream: AnyFunction,
  Base: typeof Readable | typeof Writable,
  state: string,
  methods: object,
) {
  Object.setPrototypeOf(Stream, Base);
  Object.assign(Object.setPrototypeOf(Stream.prototype, Base.prototype), shared, methods);
  Object.defineProperties(Stream.prototype, {
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
    autoClose: {
      configurable: true,
      get() {
        if (!this[state]) throw invalidThis(Stream.name);
        return this[state].autoDestroy;
      },
      set(value) {
        this[state].autoDestroy = value;
      },
    },
  });
}

export function ReadStream(this: Reading, path?: unknown, given?: unknown): Readable {
  if (!(this instanceof ReadStream)) return createReadStream(path, given);
  const options = setUp(this, path, optionsOf(given) as Options, 'r', 'read');
  const { start = 0, end = Infinity } = options;
  if (end !== Infinity) checkInteger('end', end, 0);
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  Object.assign(this, { end, bytesRead: 0 });
  Reflect.apply(Readable, this, [options]);
  return this;
}
extend(ReadStream, Readable, '_readableState', {
  _read(this: Reading, wanted: number) {
    const size = Math.min(wanted, this.end! - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) return this.push(null);
    const buffer = Buffer.alloc(size);
    transfer(this, 'read', [buffer, 0, size, this.pos], (error, count: number) => {
      if (this.destroyed) return;
      if (error) return this.autoClose ? this.destroy(error) : this.emit('error', error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      this.push(count ? buffer.subarray(0, count) : null);
    });
  },
});

export function WriteStream(this: Writing, path?: unknown, given?: unknown): Writable {
  if (!(this instanceof WriteStream)) return createWriteStream(path, given);
  const own = optionsOf(given) as Options;
  checkBoolean('options.flush', own.flush ?? false);
  const options = setUp(this, path, own, 'w', own.fs?.writev && !own.fs.write ? 'writev' : 'write');
  if (own.fs?.writev) checkFunction('options.fs.writev', own.fs.writev);
  Object.assign(this, { flush: own.flush ?? false, bytesWritten: 0 });
  Reflect.apply(Writable, this, [{ ...options, decodeStrings: true, defaultEncoding: options.encoding }]);
  return this;
}
extend(WriteStream, Writable, '_writableState', {
  _write(this: Writing, chunk: Buffer, encoding: BufferEncoding, done: AnyFunction) {
    const [operation, args] = this[OPERATIONS].write
      ? ['write', [chunk, 0, chunk.length]]
      : ['writev', [[chunk]]];
    transfer(this, operation, [...args, this.pos], (error, count = 0) => {
      if (error) return done(error);
      if (this.destroyed)
        return done(nodeError('ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed'));
      this.bytesWritten += count;
      if (this.pos !== undefined) this.pos += count;
      if (count < chunk.length) this._write(chunk.subarray(count), encoding, done);
      else done();
    });
  },
  destroySoon: Writable.prototype.end,
});

export const createReadStream = (...args: unknown[]) => Reflect.construct(ReadStream, args) as Readable;
export const createWriteStream = (...args: unknown[]) => Reflect.construct(WriteStream, args) as Writable;
