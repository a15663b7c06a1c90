import { invalidType, nodeError, outOfRange } from '../../errors.ts';
import { viaCallback } from '../../event-loop.ts';
import { native } from '../../native.ts';
import { popCallback, type AnyFunction } from '../../plumbing.ts';
import { bytesOf } from './bytes.ts';

/** The most that the browser gives in one call. */
const QUOTA = 65_536;

function randomFillSync<T>(target: T, offset = 0, size?: number) {
  const bytes = bytesOf(target).subarray(offset, size === undefined ? undefined : offset + size);
  for (let at = 0; at < bytes.length; at += QUOTA)
    native.crypto.getRandomValues(bytes.subarray(at, at + QUOTA) as Uint8Array<ArrayBuffer>);
  return target;
}

export function randomBytes(size: number) {
  if (typeof size !== 'number') throw invalidType('size', 'of type number', size);
  return randomFillSync(Buffer.alloc(size));
}

function randomInt(...bounds: number[]) {
  const [min, max] = (bounds.length > 1 ? bounds : [0, ...bounds]) as [number, number];
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  const limit = 2 ** 48 - (2 ** 48 % (max - min));
  for (;;) {
    const drawn = randomBytes(6).readUIntBE(0, 6);
    if (drawn < limit) return min + (drawn % (max - min));
  }
}

const eitherStyle =
  (work: AnyFunction) =>
  (...args: unknown[]) => {
    const callback = popCallback(args);
    return callback ? viaCallback(() => work(...args), callback) : work(...args);
  };

function timingSafeEqual(first: unknown, second: unknown) {
  if (typeof first === 'string' || typeof second === 'string')
    throw invalidType('buf1', 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView', first);
  const [a, b] = [bytesOf(first), bytesOf(second)];
  if (a.length !== b.length)
    throw nodeError(
      'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
      RangeError,
    );
  return a.equals(b);
}

export { eitherStyle };

export const random = {
  ...{ randomFillSync, timingSafeEqual },
  randomBytes: eitherStyle(randomBytes),
  pseudoRandomBytes: eitherStyle(randomBytes),
  randomFill: eitherStyle(randomFillSync),
  randomInt: eitherStyle(randomInt),
  randomUUID: () => native.crypto.randomUUID(),
  getRandomValues: (target: Uint8Array<ArrayBuffer>) => native.crypto.getRandomValues(target),
};
