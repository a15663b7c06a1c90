import { argon2d, argon2i, argon2id } from '@noble/hashes/argon2.js';
import { hkdf as expand } from '@noble/hashes/hkdf.js';
import { pbkdf2 as iterate } from '@noble/hashes/pbkdf2.js';
import { scrypt as mix } from '@noble/hashes/scrypt.js';
import { checkInteger, checkObject, checkOneOf, checkString, MAX_INT32, MAX_UINT32 } from '../../checks.ts';
import { nativeError, nodeError, outOfRange } from '../../errors.ts';
import { bytesOf, owned, secretOf } from './bytes.ts';
import { hashNamed } from './hashes.ts';
import { inBothStyles } from './jobs.ts';

function nonZero(length: number) {
  if (!length) throw new Error('Deriving bits failed');
  return length;
}

function pbkdf2(password: unknown, salt: unknown, c: number, dkLen: number, digest: string) {
  checkString('digest', digest);
  const inputs = [bytesOf(password, undefined, 'password'), bytesOf(salt, undefined, 'salt')] as const;
  checkInteger('iterations', c, 1, MAX_INT32);
  checkInteger('keylen', dkLen, 0, MAX_INT32);
  const hash = hashNamed(digest);
  return () => owned(iterate(hash, ...inputs, { c, dkLen: nonZero(dkLen) }));
}

function scrypt(password: unknown, salt: unknown, dkLen: number, options?: Record<string, number>) {
  const inputs = [bytesOf(password, undefined, 'password'), bytesOf(salt, undefined, 'salt')] as const;
  checkInteger('keylen', dkLen, 0, MAX_INT32);
  /** Each setting has a short name and a long one, and 0 stands for its default. */
  function setting(names: string[], fallback: number, max = MAX_UINT32) {
    const [name, other] = names.filter((each) => options?.[each] !== undefined);
    if (other) {
      const message = `Option "${name}" cannot be used in combination with option "${other}"`;
      throw nodeError('ERR_INCOMPATIBLE_OPTION_PAIR', message, TypeError);
    }
    if (name) checkInteger(name, options![name], 0, max);
    return (name && options![name]) || fallback;
  }
  const [N, r, p] = [
    setting(['N', 'cost'], 16384),
    setting(['r', 'blockSize'], 8),
    setting(['p', 'parallelization'], 1),
  ];
  const maxmem = setting(['maxmem'], 2 ** 25, Number.MAX_SAFE_INTEGER);
  const isTooLarge = 128 * r * (N + p + 2) > maxmem || N >= 2 ** (16 * r) || r * p >= 2 ** 30;
  if (isTooLarge || N < 2 || N & (N - 1)) {
    const cause = isTooLarge ? ': error:030000AC:digital envelope routines::memory limit exceeded' : '';
    throw nativeError('ERR_CRYPTO_INVALID_SCRYPT_PARAMS', `Invalid scrypt params${cause}`, RangeError);
  }
  return () => (dkLen ? owned(mix(...inputs, { N, r, p, dkLen, maxmem })) : Buffer.alloc(0));
}

function hkdf(digest: string, key: unknown, salt: unknown, info: unknown, length: number) {
  checkString('digest', digest);
  const inputs = [
    secretOf(key, undefined, 'ikm'),
    bytesOf(salt, undefined, 'salt'),
    bytesOf(info, undefined, 'info'),
  ] as const;
  checkInteger('length', length, 0);
  if (inputs[2].length > 1024)
    throw outOfRange('info', 'must not contain more than 1024 bytes', inputs[2].length);
  const hash = hashNamed(digest);
  if (length > 255 * hash.outputLen)
    throw nativeError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
  return () => expand(hash, ...inputs, nonZero(length)).slice().buffer;
}

const ARGON2 = { argon2d, argon2i, argon2id };

function argon2(algorithm: keyof typeof ARGON2, parameters: Record<string, unknown>) {
  checkString('algorithm', algorithm);
  checkOneOf('algorithm', algorithm, Object.keys(ARGON2));
  checkObject('parameters', parameters);
  const bytes = (key: string, fallback?: string) =>
    bytesOf(parameters[key] ?? fallback, undefined, `parameters.${key}`);
  function count(key: string, min: number, max = MAX_UINT32) {
    const value = parameters[key];
    checkInteger(`parameters.${key}`, value, min, max);
    return value;
  }
  const [message, nonce] = [bytes('message'), bytes('nonce')];
  checkInteger('parameters.nonce.byteLength', nonce.length, 8, MAX_UINT32);
  const p = count('parallelism', 1, 2 ** 24 - 1);
  const costs = { p, dkLen: count('tagLength', 4), m: count('memory', 8 * p), t: count('passes', 1) };
  const extras = { key: bytes('secret', ''), personalization: bytes('associatedData', '') };
  return () => owned(ARGON2[algorithm](message, nonce, { ...costs, ...extras }));
}

export const derivation = inBothStyles({ pbkdf2, scrypt, hkdf, argon2 });
