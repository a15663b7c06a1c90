import { checkBoolean, checkNumber, checkObject, MAX_INT32 } from '../../checks.ts';
import { invalidType, nativeError, outOfRange } from '../../errors.ts';
import { native } from '../../native.ts';
import { binaryOf } from './bytes.ts';
import { inCallbackStyle, inEitherStyle, inSyncStyle } from './jobs.ts';

/** The most that the browser gives in one call. */
const QUOTA = 65_536;
const MAX_RANGE = 2 ** 48 - 1;

export function randomBytes(size: number) {
  const bytes = Buffer.alloc(size);
  for (let at = 0; at < bytes.length; at += QUOTA)
    native.crypto.getRandomValues(bytes.subarray(at, at + QUOTA));
  return bytes;
}

function drawBytes(size: number) {
  checkNumber('size', size, 0, MAX_INT32);
  return () => randomBytes(size);
}

/** The offset and the size count the target's elements. */
function fill(target: { BYTES_PER_ELEMENT?: number }, offset = 0, size?: number) {
  const bytes = binaryOf(target, 'buf');
  function inBytes(name: string, count: number, max: number) {
    checkNumber(name, count);
    checkNumber(name, count * (target.BYTES_PER_ELEMENT ?? 1), 0, max);
    return Math.trunc(count * (target.BYTES_PER_ELEMENT ?? 1));
  }
  const start = inBytes('offset', offset, Math.min(bytes.length, MAX_INT32));
  const length = size === undefined ? bytes.length - start : inBytes('size', size, MAX_INT32);
  if (start + length > bytes.length) throw outOfRange('size + offset', `<= ${bytes.length}`, start + length);
  return () => (bytes.set(randomBytes(length), start), target);
}

function drawInteger(...bounds: number[]) {
  const [min, max] = (bounds.length > 1 ? bounds : [0, ...bounds]) as [number, number];
  for (const [name, value] of Object.entries({ min, max }))
    if (!Number.isSafeInteger(value)) throw invalidType(name, 'a safe integer', value);
  const range = max - min;
  if (range <= 0) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (range > MAX_RANGE) throw outOfRange(bounds.length > 1 ? 'max - min' : 'max', `<= ${MAX_RANGE}`, range);
  return () => {
    for (;;) {
      const drawn = randomBytes(6).readUIntBE(0, 6);
      if (drawn < 2 ** 48 - (2 ** 48 % range)) return min + (drawn % range);
    }
  };
}

function randomUUID(options: { disableEntropyCache?: boolean } = {}) {
  checkObject('options', options);
  checkBoolean('options.disableEntropyCache', options.disableEntropyCache ?? false);
  return native.crypto.randomUUID();
}

function randomUUIDv7(options?: object) {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID(options).slice(15)}`;
}

function timingSafeEqual(first: unknown, second: unknown) {
  const [a, b] = [binaryOf(first, 'buf1'), binaryOf(second, 'buf2')];
  if (a.length === b.length) return a.equals(b);
  throw nativeError(
    'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
    'Input buffers must have the same byte length',
    RangeError,
  );
}

export const random = {
  ...{ timingSafeEqual, randomUUID, randomUUIDv7 },
  randomBytes: inEitherStyle(drawBytes, 1),
  randomFill: inCallbackStyle(fill),
  randomFillSync: inSyncStyle(fill),
  randomInt: inEitherStyle(drawInteger, 2),
  getRandomValues: (target: Uint8Array<ArrayBuffer>) => native.crypto.getRandomValues(target),
};
