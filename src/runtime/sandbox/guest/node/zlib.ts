import { Transform, type TransformCallback } from 'node:stream';
import { invalidType, nodeError, outOfRange } from '../errors.ts';
import { afterIo, withCallback } from '../event-loop.ts';
import { callable, popCallback } from '../plumbing.ts';
import { zlib as constants } from '../recorded/constants.json';
import { CODECS, CODES, type Codec, type Options } from './zlib/codecs.ts';

const { Z_NO_FLUSH, Z_FULL_FLUSH, Z_FINISH } = constants;
const NOTHING = Buffer.alloc(0);

function bytesOf(input: unknown) {
  if (ArrayBuffer.isView(input)) return Buffer.from(input.buffer, input.byteOffset, input.byteLength);
  if (typeof input === 'string' || input instanceof ArrayBuffer) return Buffer.from(input as string);
  throw invalidType(
    'buffer',
    'of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer',
    input,
  );
}

function checked(options: Options = {}) {
  if (options.level! < -1 || options.level! > 9)
    throw outOfRange('options.level', '>= -1 and <= 9', options.level);
  return options ?? {};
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
  _chunkSize = constants.Z_DEFAULT_CHUNK;
  _outBuffer = Buffer.alloc(constants.Z_DEFAULT_CHUNK);
  _outOffset = 0;
  _finishFlushFlag = Z_FINISH;

  constructor(
    public _create: (options: Options) => Codec,
    public _options: Options,
  ) {
    super();
    this._codec = _create(_options);
  }

  _processChunk(chunk: Buffer, flush: number) {
    const output = this._codec.process(chunk, flush);
    this.bytesWritten += chunk.length - (this._codec.unread ?? 0);
    return output;
  }
  _step(chunk: Buffer, flush: number, done: TransformCallback) {
    afterIo(() => {
      let output;
      try {
        output = this._processChunk(chunk, flush);
      } catch (error) {
        return done(error as Error);
      }
      if (output.length) this.push(output);
      if (this._codec.ended && this._codec.unread) this.push(null);
      done();
    });
  }
  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback) {
    this._step(chunk, flushes.get(chunk) ?? this._options.flush ?? Z_NO_FLUSH, done);
  }
  override _flush(done: TransformCallback) {
    this._step(NOTHING, this._options.params ? Z_FINISH : (this._options.finishFlush ?? Z_FINISH), done);
  }

  flush(...args: unknown[]) {
    const callback = popCallback(args);
    const marker = Buffer.alloc(0);
    flushes.set(marker, (args[0] as number | undefined) ?? Z_FULL_FLUSH);
    if (!this.writableEnded) this.write(marker, callback);
    else if (callback) this.once('end', callback);
  }
  reset() {
    this._codec = this._create(this._options);
  }
  close(callback?: () => void) {
    if (callback) this.once('close', callback);
    this.destroy();
  }
}

function functionsFor(name: string, create: (options: Options) => Codec) {
  // Brotli numbers its flushes differently, and ours has only the last.
  const optionsFrom = (given?: Options) =>
    name.startsWith('Brotli') ? { params: given?.params ?? {} } : checked(given);
  class Stream extends Zlib {
    constructor(options?: Options) {
      super(create, optionsFrom(options));
    }
  }
  Object.defineProperty(Stream, 'name', { value: name });
  function sync(input: unknown, given?: Options) {
    const options: Options = optionsFrom(given);
    const output = create(options).process(bytesOf(input), options.finishFlush ?? Z_FINISH);
    if (output.length > options.maxOutputLength!)
      throw nodeError(
        'ERR_BUFFER_TOO_LARGE',
        `Cannot create a Buffer larger than ${options.maxOutputLength} bytes`,
        RangeError,
      );
    return output;
  }
  const verb = name[0]!.toLowerCase() + name.slice(1);
  return {
    [name]: callable(Stream),
    [`create${name}`]: (options?: Options) => new Stream(options),
    [`${verb}Sync`]: sync,
    [verb]: withCallback(sync),
  };
}

const CRC_TABLE = Array.from({ length: 256 }, (_entry, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

export default Object.assign(
  {
    ...constants,
    constants: { ...constants, Z_MAX_CHUNK: Infinity },
    codes: Object.fromEntries(
      CODES.flatMap((code) => [
        [code, constants[code]],
        [constants[code], code],
      ]),
    ) as object,
    crc32: (data: unknown, value = 0) =>
      ~bytesOf(data).reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255]! ^ (crc >>> 8), ~value) >>> 0,
  },
  ...Object.entries(CODECS).map(([name, create]) => functionsFor(name, create)),
) as object;
