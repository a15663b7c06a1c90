import { finished, Transform, type TransformCallback } from 'node:stream';
import { checkInteger, MAX_UINT32 } from '../checks.ts';
import { invalidType, nodeError } from '../errors.ts';
import { afterIo, nextTick, viaCallback } from '../event-loop.ts';
import { callable, popCallback } from '../plumbing.ts';
import { zlib as constants } from '../recorded/constants.json';
import { bytesIn, isAnyArrayBuffer } from './buffer/encodings.ts';
import { CODECS, CODES, type Codec, type Options } from './zlib/codecs.ts';
import { numberIn, optionsFor } from './zlib/options.ts';

const { Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_BLOCK, Z_FIXED } = constants;
const NOTHING = Buffer.alloc(0);

function bytesOf(input: unknown) {
  if (typeof input === 'string') return Buffer.from(input);
  if (ArrayBuffer.isView(input) || isAnyArrayBuffer(input)) return bytesIn(input);
  throw invalidType(
    'buffer',
    'of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer',
    input,
  );
}

/** Empty writes that stand for a flush, so that it keeps its place among the real ones. */
const flushes = new WeakMap<Buffer, number>();

/** Image decoders drive zlib through this, one output buffer at a time, to stop at a length they know. */
function nativeHandle(stream: Zlib) {
  let pending = NOTHING;
  return {
    close() {},
    writeSync(
      flush: number,
      input: Buffer,
      from: number,
      size: number,
      output: Buffer,
      to: number,
      room: number,
    ) {
      if (!pending.length)
        pending = Buffer.from(stream._processChunk(input.subarray(from, from + size), flush));
      const written = pending.copy(output, to, 0, Math.min(room, pending.length));
      pending = pending.subarray(written);
      stream._writeState.set([room - written, stream._codec.unread ?? 0]);
    },
  };
}

class Zlib extends Transform {
  bytesWritten = 0;
  _codec: Codec;
  _handle: object | null = nativeHandle(this);
  _writeState = new Uint32Array(2);
  _chunkSize: number;
  _outBuffer: Buffer;
  _outOffset = 0;
  _finishFlushFlag: number;
  _level?: number;
  _strategy?: number;

  constructor(
    public _create: (options: Options) => Codec,
    public _options: Options,
  ) {
    super({
      ..._options,
      flush: undefined,
      encoding: undefined,
      objectMode: false,
      writableObjectMode: false,
    });
    this._codec = _create(_options);
    this._chunkSize = _options.chunkSize!;
    this._outBuffer = Buffer.allocUnsafe(this._chunkSize);
    this._finishFlushFlag = _options.finishFlush!;
    [this._level, this._strategy] = [_options.level, _options.strategy];
  }

  get _closed() {
    return !this._handle;
  }
  _processChunk(chunk: Uint8Array, flush: number) {
    const output = this._codec.process(chunk, flush);
    this.bytesWritten += chunk.length - (this._codec.unread ?? 0);
    return output;
  }
  _step(chunk: Buffer, flush: number, done: TransformCallback) {
    afterIo(() => {
      if (this.destroyed) return done();
      let output;
      try {
        output = this._processChunk(chunk, flush);
      } catch (error) {
        return void this.destroy(error as Error);
      }
      for (let at = 0; at < output.length && !this.destroyed; at += this._chunkSize)
        this.push(output.subarray(at, at + this._chunkSize));
      if (this._codec.ended && this._codec.unread) this.push(null);
      done();
    });
  }
  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback) {
    // Brotli here can finish only once, so it waits for `_flush`.
    const isLast =
      this.writableEnded &&
      this.writableLength === chunk.length &&
      !this.constructor.name.startsWith('Brotli');
    this._step(chunk, isLast ? this._finishFlushFlag : (flushes.get(chunk) ?? this._options.flush!), done);
  }
  override _flush(done: TransformCallback) {
    this._step(NOTHING, this._finishFlushFlag, done);
  }
  /** The writable side finishes without waiting for the last output. */
  override _final(done: () => void) {
    done();
  }
  override _destroy(error: Error | null, done: (error: Error | null) => void) {
    this._handle = null;
    done(error);
  }

  flush(...args: unknown[]) {
    const callback = popCallback(args);
    const marker = Buffer.alloc(0);
    flushes.set(marker, numberIn('kind', args[0], 0, Z_BLOCK, Z_FULL_FLUSH));
    if (!this.writableEnded) this.write(marker, callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once('end', callback);
  }
  params(level: number, strategy: Options['strategy'], callback?: () => void) {
    numberIn('level', level, -1, 9);
    numberIn('strategy', strategy, 0, Z_FIXED);
    this.flush(Z_SYNC_FLUSH, () => {
      this._codec.retune?.({ level, strategy });
      [this._level, this._strategy] = [level, strategy];
      callback?.();
    });
  }
  reset() {
    if (this._closed) throw nodeError('ERR_INTERNAL_ASSERTION', 'zlib binding closed');
    this._codec = this._create({ ...this._options, level: this._level, strategy: this._strategy as 0 });
  }
  close(callback?: () => void) {
    if (callback) finished(this, callback);
    this.destroy();
  }
}

function resultOf(engine: Zlib, buffer: Buffer) {
  const { maxOutputLength, info } = engine._options;
  if (buffer.length > maxOutputLength!)
    throw nodeError(
      'ERR_BUFFER_TOO_LARGE',
      `Cannot create a Buffer larger than ${maxOutputLength} bytes`,
      RangeError,
    );
  return info ? { buffer, engine } : buffer;
}

function functionsFor(name: string, create: (options: Options) => Codec) {
  class Stream extends Zlib {
    constructor(options?: Options) {
      super(create, optionsFor(name, options));
    }
  }
  Object.defineProperty(Stream, 'name', { value: name });
  function prepare(input: unknown, options?: Options) {
    const [engine, bytes] = [new Stream(options), bytesOf(input)];
    return () => resultOf(engine, engine._processChunk(bytes, engine._finishFlushFlag));
  }
  const verb = name[0]!.toLowerCase() + name.slice(1);
  return {
    [name]: callable(Stream),
    [`create${name}`]: (options?: Options) => new Stream(options),
    [`${verb}Sync`]: (input: unknown, options?: Options) => prepare(input, options)(),
    [verb](input: unknown, ...rest: unknown[]) {
      const callback = popCallback(rest);
      viaCallback(prepare(input, rest[0] as Options), callback);
    },
  };
}

const CRC_TABLE = Array.from({ length: 256 }, (_entry, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc32(data: unknown, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
  checkInteger('value', value, 0, MAX_UINT32);
  let crc = ~value;
  for (const byte of bytesOf(data)) crc = CRC_TABLE[(crc ^ byte) & 255]! ^ (crc >>> 8);
  return ~crc >>> 0;
}

const codes = Object.fromEntries(
  CODES.flatMap((code) => [
    [code, constants[code]],
    [constants[code], code],
  ]),
) as object;
const functions = Object.entries(CODECS).map(([name, create]) => functionsFor(name, create));

export default Object.defineProperties(Object.assign({ ...constants, crc32 }, ...functions) as object, {
  constants: { value: Object.freeze({ ...constants, Z_MAX_CHUNK: Infinity }), enumerable: true },
  codes: { value: Object.freeze(codes), enumerable: true },
});
