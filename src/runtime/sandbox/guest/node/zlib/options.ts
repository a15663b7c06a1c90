import { kMaxLength } from 'node:buffer';
import { checkNumber } from '../../checks.ts';
import { invalidType, nativeError, nodeError, outOfRange } from '../../errors.ts';
import { suspectGap } from '../../gaps.ts';
import { zlib as constants } from '../../recorded/constants.json';
import { bytesIn, isAnyArrayBuffer } from '../buffer/encodings.ts';
import type { Options } from './codecs.ts';

const { Z_NO_FLUSH, Z_FINISH, Z_BLOCK, Z_FIXED, BROTLI_PARAM_NDIRECT, BROTLI_PARAM_QUALITY } = constants;
const MAX_OUTPUT = kMaxLength;

/** zlib takes NaN for "not given". */
export function numberIn<T>(name: string, value: unknown, min: number, max: number, fallback?: T) {
  if (value === undefined || Number.isNaN(value)) return fallback as T;
  checkNumber(name, value);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value < min || value > max)
    throw outOfRange(name, `>= ${min}${max < Infinity ? ` and <= ${max}` : ''}`, value);
  return value;
}

function checkBrotliParameters(params: object) {
  for (const [key, value] of Object.entries(params)) {
    if (String(Number(key) >>> 0) !== key || Number(key) > BROTLI_PARAM_NDIRECT)
      throw nodeError('ERR_BROTLI_INVALID_PARAM', `${key} is not a valid Brotli parameter`, RangeError);
    if (typeof value !== 'number' && typeof value !== 'boolean')
      throw invalidType('options.params[key]', 'of type number', value);
    if (Number(key) === constants.BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING && Number(value) > 1)
      throw nativeError('ERR_ZLIB_INITIALIZATION_FAILED', 'Initialization failed');
    if (Number(key) !== BROTLI_PARAM_QUALITY) suspectGap("Brotli's parameters other than its quality");
  }
}

/** The options of the stream called `name`, checked and with their defaults. */
export function optionsFor(name: string, given?: Options | null): Options {
  const options = Object(given) as Options;
  const take = (key: keyof Options, min: number, max: number, fallback: number) =>
    numberIn(`options.${key}`, options[key], min, max, fallback);
  const isBrotli = name.startsWith('Brotli');
  const lastFlush = isBrotli ? constants.BROTLI_OPERATION_EMIT_METADATA : Z_BLOCK;
  const shared = {
    ...options,
    chunkSize: take('chunkSize', constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK),
    flush: take('flush', Z_NO_FLUSH, lastFlush, Z_NO_FLUSH),
    finishFlush: take('finishFlush', Z_NO_FLUSH, lastFlush, Z_FINISH),
    maxOutputLength: take('maxOutputLength', 1, MAX_OUTPUT, MAX_OUTPUT),
  };
  if (isBrotli) {
    checkBrotliParameters(options.params ?? {});
    if (options.dictionary) suspectGap("Brotli's dictionaries");
    // Brotli numbers its flushes differently, and ours has only the last.
    return { ...shared, flush: Z_NO_FLUSH, finishFlush: Z_FINISH };
  }
  const { dictionary } = options;
  if (dictionary !== undefined && !ArrayBuffer.isView(dictionary) && !isAnyArrayBuffer(dictionary))
    throw invalidType(
      'options.dictionary',
      'an instance of Buffer, TypedArray, DataView, or ArrayBuffer',
      dictionary,
    );
  const readsWindowFromData = !options.windowBits && ['Inflate', 'Gunzip', 'Unzip'].includes(name);
  return {
    ...shared,
    windowBits: readsWindowFromData ? 0 : take('windowBits', name === 'Gzip' ? 9 : 8, 15, 15),
    level: take('level', -1, 9, -1),
    memLevel: take('memLevel', 1, 9, 8),
    strategy: take('strategy', 0, Z_FIXED, 0) as Options['strategy'],
    dictionary: dictionary && bytesIn(dictionary),
  };
}
