import { blake2b, blake2s } from '@noble/hashes/blake2.js';
import { hkdf } from '@noble/hashes/hkdf.js';
import { hmac } from '@noble/hashes/hmac.js';
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { scrypt } from '@noble/hashes/scrypt.js';
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from '@noble/hashes/sha2.js';
import { sha3_224, sha3_256, sha3_384, sha3_512, shake128, shake256 } from '@noble/hashes/sha3.js';
import type { CHash } from '@noble/hashes/utils.js';
import { Transform, type TransformCallback } from 'node:stream';
import { invalidType, nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { hashes } from '../../recorded/constants.json';
import { bytesOf, encoded } from './bytes.ts';

const HASHES = {
  ...{
    md5,
    ripemd160,
    rmd160: ripemd160,
    sha1,
    sha224,
    sha256,
    sha384,
    sha512,
    sha512224: sha512_224,
    sha512256: sha512_256,
  },
  ...{ sha3224: sha3_224, sha3256: sha3_256, sha3384: sha3_384, sha3512: sha3_512, shake128, shake256 },
  ...{ blake2b512: blake2b, blake2s256: blake2s },
} as unknown as Record<string, CHash>;

const getHashes = () => hashes.split(' ');
export const plainName = (name: string) =>
  name.toLowerCase().replace(/^rsa-|^ssl3-|withrsa(encryption)?$|[-/]/g, '');

export function hashNamed(
  name: string,
  unknown: () => Error = () => nodeError('ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`, TypeError),
) {
  if (typeof name !== 'string') throw invalidType('algorithm', 'of type string', name);
  if (Object.hasOwn(HASHES, plainName(name))) return HASHES[plainName(name)]!;
  throw getHashes().map(plainName).includes(plainName(name)) ? unsupported(`the ${name} hash`) : unknown();
}

interface State {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
  clone(): State;
}

class Hash extends Transform {
  #state?: State;

  constructor(state: State) {
    super();
    this.#state = state;
  }

  #open() {
    if (!this.#state) throw nodeError('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return this.#state;
  }
  update(data: unknown, encoding?: string) {
    this.#open().update(bytesOf(data, encoding));
    return this;
  }
  digest(encoding?: string) {
    const digest = this.#open().digest();
    this.#state = undefined;
    return encoded(digest, encoding);
  }
  copy() {
    return new Hash(this.#open().clone());
  }
  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback) {
    this.update(chunk);
    done();
  }
  override _flush(done: TransformCallback) {
    // Node lets `digest` be called after a pipeline has ended the stream.
    done(null, this.#open().clone().digest());
  }
}

class Hmac extends Hash {}

function createHash(name: string, options?: { outputLength?: number }) {
  const { create } = hashNamed(name, () => new Error('Digest method not supported'));
  return new Hash(
    (create as (options?: object) => State)(
      options?.outputLength ? { dkLen: options.outputLength } : undefined,
    ),
  );
}

function scryptSync(password: unknown, salt: unknown, dkLen: number, options: Record<string, number> = {}) {
  const {
    cost = 16384,
    blockSize = 8,
    parallelization = 1,
    N = cost,
    r = blockSize,
    p = parallelization,
    maxmem = 2 ** 25,
  } = options;
  if (128 * r * (N + p + 2) > maxmem || N & (N - 1))
    throw nodeError('ERR_CRYPTO_INVALID_SCRYPT_PARAMS', 'Invalid scrypt params', RangeError);
  return Buffer.from(scrypt(bytesOf(password), bytesOf(salt), { N, r, p, dkLen }));
}

export const hashing = {
  ...{ Hash, Hmac, getHashes, createHash, scryptSync },
  createHmac: (name: string, key: unknown) =>
    new Hmac(hmac.create(hashNamed(name), bytesOf(key, undefined, 'key'))),
  hash: (name: string, data: unknown, encoding = 'hex') => createHash(name).update(data).digest(encoding),
  pbkdf2Sync: (password: unknown, salt: unknown, c: number, dkLen: number, digest: string) =>
    Buffer.from(pbkdf2(hashNamed(digest), bytesOf(password), bytesOf(salt), { c, dkLen })),
  hkdfSync: (digest: string, key: unknown, salt: unknown, info: unknown, length: number) =>
    hkdf(hashNamed(digest), bytesOf(key, undefined, 'key'), bytesOf(salt), bytesOf(info), length).slice()
      .buffer,
};
