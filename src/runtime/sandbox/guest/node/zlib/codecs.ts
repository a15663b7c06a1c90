import * as pako from 'pako';
import { suspectGap, unsupported } from '../../gaps.ts';
import { host, need } from '../../host.ts';
import { zlib as constants } from '../../recorded/constants.json';
import type brotli from '../brotli.ts';

export interface Options {
  level?: number;
  windowBits?: number;
  memLevel?: number;
  strategy?: pako.Z_Strategy;
  dictionary?: Uint8Array;
  flush?: number;
  finishFlush?: number;
  maxOutputLength?: number;
  params?: Record<number, number>;
  chunkSize?: number;
  info?: boolean;
}

export interface Codec {
  process(input: Uint8Array, flush: number): Buffer;
  /** The compressed data has ended, whatever else the input holds. */
  ended?: boolean;
  unread?: number;
  /** Changes the level and the strategy, after a flush. */
  retune?(options: Options): void;
}

const CHUNK = 64 * 1024;
const GZIP_MARK = 0x1f;
const TUNING = ['level', 'strategy', 'max_lazy_match', 'good_match', 'nice_match', 'max_chain_length'];
const { Z_OK, Z_STREAM_END, Z_BUF_ERROR, Z_NEED_DICT, Z_FINISH } = constants;
export const CODES = [
  'Z_OK',
  'Z_STREAM_END',
  'Z_NEED_DICT',
  'Z_ERRNO',
  'Z_STREAM_ERROR',
  'Z_DATA_ERROR',
  'Z_MEM_ERROR',
  'Z_BUF_ERROR',
  'Z_VERSION_ERROR',
] as const;

const zlibError = (errno: number, message: string) =>
  Object.assign(new Error(message), { errno, code: CODES.find((code) => constants[code] === errno) });

/** Feeds `input` to zlib until `step` says that nothing more will come out. */
function pump(stream: pako.ZStream, input: Uint8Array, step: () => boolean) {
  const parts: Uint8Array[] = [];
  Object.assign(stream, { input, next_in: 0, avail_in: input.length });
  for (let more = true; more;) {
    const output = new Uint8Array(CHUNK);
    Object.assign(stream, { output, next_out: 0, avail_out: CHUNK });
    more = step();
    parts.push(output.subarray(0, stream.next_out));
  }
  return Buffer.concat(parts);
}

/** zlib reads the container from the window's size: negative for none, plus 16 for gzip, plus 32 to detect it. */
type Container = (windowBits: number) => number;

const deflating =
  (container: Container) =>
  ({ level = -1, windowBits = 15, memLevel = 8, strategy = 0, dictionary }: Options): Codec => {
    const stream = new pako.ZStream();
    pako.zlibDeflateInit2(stream, level, 8, container(Math.max(windowBits, 9)), memLevel, strategy, false);
    if (dictionary) pako.zlibDeflateSetDictionary(stream, dictionary);
    return {
      // The library cannot change these in a running stream, so they are taken from a new one.
      retune(options) {
        const model = new pako.ZStream();
        pako.zlibDeflateInit2(model, options.level!, 8, 15, memLevel, options.strategy!, false);
        const [state, wanted] = [stream, model].map(
          (each) => Reflect.get(each, 'state') as Record<string, unknown>,
        );
        for (const key of TUNING) state![key] = wanted![key];
        (state!.head as Uint16Array).fill(0);
      },
      process: (input, flush) =>
        pump(
          stream,
          input,
          () => (pako.zlibDeflate(stream, flush as pako.Z_FlushMode), stream.avail_out === 0),
        ),
    };
  };

const inflating =
  (container: Container) =>
  ({ windowBits, dictionary }: Options): Codec => {
    const stream = new pako.ZStream();
    const bits = container(windowBits || 15);
    pako.zlibInflateInit2(stream, bits);
    if (dictionary && bits < 0) pako.zlibInflateSetDictionary(stream, dictionary);

    let isGzip: boolean | undefined;

    function step(flush: number) {
      if (stream.avail_in) isGzip ??= bits > 15 && stream.input[stream.next_in] === GZIP_MARK;
      if (codec.ended) {
        const anotherMember = isGzip && stream.avail_in > 0 && stream.input[stream.next_in] !== 0;
        if (!anotherMember) return false;
        pako.zlibInflateReset(stream);
      }
      const status: number = pako.zlibInflate(stream, 0);
      codec.ended = status === Z_STREAM_END;
      codec.unread = stream.avail_in;
      if (status === Z_NEED_DICT) {
        if (!dictionary) throw zlibError(status, 'Missing dictionary');
        if (pako.zlibInflateSetDictionary(stream, dictionary) !== Z_OK)
          throw zlibError(status, 'Bad dictionary');
        return true;
      }
      if (![Z_OK, Z_STREAM_END, Z_BUF_ERROR].includes(status)) throw zlibError(status, stream.msg);
      if (codec.ended || stream.avail_out === 0) return true;
      if (flush === Z_FINISH) throw zlibError(Z_BUF_ERROR, 'unexpected end of file');
      return false;
    }
    const codec: Codec = { process: (input, flush) => pump(stream, input, () => step(flush)) };
    return codec;
  };

/** The library has no streaming that we can flush, so the whole input is gathered first. */
const whole =
  (run: (library: typeof brotli, input: Uint8Array, options: Options) => Uint8Array) =>
  (options: Options): Codec => {
    const parts: Uint8Array[] = [];
    return {
      process(input, flush) {
        parts.push(input);
        if (flush !== Z_FINISH) {
          if (flush) suspectGap('flushing a Brotli stream');
          return Buffer.alloc(0);
        }
        need('brotli');
        try {
          return Buffer.from(run(host.builtin('brotli'), Buffer.concat(parts), options));
        } catch {
          throw unsupported('the errors of broken Brotli data');
        }
      },
    };
  };

export const CODECS = {
  Deflate: deflating((bits) => bits),
  DeflateRaw: deflating((bits) => -bits),
  Gzip: deflating((bits) => bits + 16),
  Inflate: inflating((bits) => bits),
  InflateRaw: inflating((bits) => -bits),
  Gunzip: inflating((bits) => bits + 16),
  Unzip: inflating((bits) => bits + 32),
  BrotliCompress: whole(({ compress }, input, { params }) =>
    compress(input, { quality: params?.[constants.BROTLI_PARAM_QUALITY] ?? 11 }),
  ),
  BrotliDecompress: whole(({ decompress }, input) => decompress(input)),
};
