import { pow } from '@noble/curves/abstract/modular.js';
import { mgf1, OAEP, PKCS1_KEM } from 'micro-rsa-dsa-dh/rsa.js';
import { checkString } from '../../checks.ts';
import { nativeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { crypto as constants } from '../../recorded/constants.json';
import { bytesOf, fromBigInt, opensslError, owned, toBigInt } from './bytes.ts';
import { hashNamed } from './hashes.ts';
import { rsaNumbers, unpack } from './key-types.ts';
import { privateJwk, publicJwk } from './keys.ts';

const { RSA_NO_PADDING, RSA_PKCS1_PADDING, RSA_PKCS1_OAEP_PADDING } = constants;
/** The least that PKCS #1 adds to a message. */
const PKCS1_OVERHEAD = 11;

interface Options {
  padding?: number;
  oaepHash?: string;
  oaepLabel?: unknown;
  encoding?: string;
}

const tooLarge = () => opensslError('0200006E', 'data too large for key size');

function operands(given: Options, data: unknown, side: 'e' | 'd', usual: number) {
  const { padding = usual, oaepHash = 'sha1', oaepLabel = '', encoding } = Object(given) as Options;
  checkString('key.oaepHash', oaepHash);
  const label = bytesOf(oaepLabel, encoding, 'key.oaepLabel');
  const input = bytesOf(data, encoding, 'buffer');
  const hash = hashNamed(oaepHash, () => nativeError('ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used'));
  const jwk = side === 'd' ? privateJwk(given) : publicJwk(given);
  if (!jwk.n || jwk.pss || ![RSA_NO_PADDING, RSA_PKCS1_PADDING, usual].includes(padding))
    throw unsupported('encryption with this key and padding');
  const [key, size] = [rsaNumbers(jwk), unpack(jwk.n).length];
  function raw(block: Uint8Array) {
    if (block.length > size) throw tooLarge();
    if (toBigInt(block) >= key.n) throw opensslError('02000084', 'data too large for modulus');
    return fromBigInt(pow(toBigInt(block), key[side], key.n), size);
  }
  const oaepHashing = hash as unknown as Parameters<typeof mgf1>[0];
  const overhead = padding === RSA_PKCS1_PADDING ? PKCS1_OVERHEAD : 2 * hash.outputLen + 2;
  return {
    key,
    size,
    input,
    padding,
    raw,
    room: size - overhead,
    oaep: OAEP(oaepHashing, mgf1(oaepHashing), label),
  };
}

function unpadded({ input, size, raw }: ReturnType<typeof operands>) {
  if (input.length < size) throw opensslError('0200007A', 'data too small for key size');
  return raw(input);
}

function publicEncrypt(given: Options, data: unknown) {
  const all = operands(given, data, 'e', RSA_PKCS1_OAEP_PADDING);
  const { key, input, padding, room, oaep } = all;
  if (padding === RSA_NO_PADDING) return unpadded(all);
  if (input.length > room) throw tooLarge();
  return owned((padding === RSA_PKCS1_PADDING ? PKCS1_KEM : oaep).encrypt(key, input));
}

function privateDecrypt(given: Options, data: unknown) {
  const { key, input, padding, raw, oaep } = operands(given, data, 'd', RSA_PKCS1_OAEP_PADDING);
  if (padding === RSA_NO_PADDING) return raw(input);
  try {
    return owned((padding === RSA_PKCS1_PADDING ? PKCS1_KEM : oaep).decrypt(key, input));
  } catch {
    // For PKCS #1, OpenSSL hides a failure by giving made-up bytes.
    throw padding === RSA_PKCS1_PADDING
      ? unsupported('decrypting broken PKCS #1 data')
      : opensslError('02000079', 'oaep decoding error');
  }
}

function privateEncrypt(given: Options, data: unknown) {
  const all = operands(given, data, 'd', RSA_PKCS1_PADDING);
  const { size, input, padding, room, raw } = all;
  if (padding === RSA_NO_PADDING) return unpadded(all);
  if (input.length > room) throw tooLarge();
  return raw(
    Buffer.concat([Buffer.of(0, 1), Buffer.alloc(size - input.length - 3, 255), Buffer.of(0), input]),
  );
}

function publicDecrypt(given: Options, data: unknown) {
  const { input, padding, raw } = operands(given, data, 'e', RSA_PKCS1_PADDING);
  const block = raw(input);
  if (padding === RSA_NO_PADDING) return block;
  const [header] = /^0001(?:ff){8,}00/.exec(block.toString('hex')) ?? [];
  if (!header) throw opensslError('0200008A', 'invalid padding');
  return owned(block.subarray(header.length / 2));
}

export const rsaEncryption = { publicEncrypt, privateDecrypt, privateEncrypt, publicDecrypt };
