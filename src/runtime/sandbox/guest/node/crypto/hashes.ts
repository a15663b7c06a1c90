import { blake2b, blake2s } from '@noble/hashes/blake2.js';
import { hmac } from '@noble/hashes/hmac.js';
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from '@noble/hashes/sha2.js';
import { sha3_224, sha3_256, sha3_384, sha3_512, shake128, shake256 } from '@noble/hashes/sha3.js';
import type { CHash } from '@noble/hashes/utils.js';
import { Transform, type TransformCallback, type TransformOptions } from 'node:stream';
import { checkInteger, checkString, MAX_UINT32 } from '../../checks.ts';
import { invalidType, invalidValue, nativeError, nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { callable } from '../../plumbing.ts';
import { hashes } from '../../recorded/constants.json';
import { encoded, inputOf, secretOf } from './bytes.ts';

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
  name.toLowerCase().replace(/^rsa-|^ssl3-|withrsa(encryption)?$|(?<=^sha)2-|[-/]/g, '');

export function hashNamed(
  name: string,
  unknown: () => Error = () => nativeError('ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`, TypeError),
) {
  checkString('algorithm', name);
  if (Object.hasOwn(HASHES, plainName(name))) return HASHES[plainName(name)]!;
  throw getHashes().map(plainName).includes(plainName(name)) ? unsupported(`the ${name} hash`) : unknown();
}

interface State {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
  clone(): State;
  outputLen: number;
}

interface Options extends TransformOptions {
  outputLength?: number;
}

const finalized = () => nodeError('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');

abstract class Digester extends Transform {
  #state?: State;

  constructor(state: State, options?: Options) {
    super(options);
    this.#state = state;
  }

  protected open() {
    if (!this.#state) throw finalized();
    return this.#state;
  }
  protected get isOpen() {
    return this.#state !== undefined;
  }
  update(data: unknown, encoding?: string) {
    this.open().update(inputOf(data, encoding));
    return this;
  }
  digest(encoding?: string) {
    const digest = this.open().digest();
    this.#state = undefined;
    return encoded(digest, encoding && `${encoding}`);
  }
  override _transform(chunk: Buffer, encoding: string, done: TransformCallback) {
    this.update(chunk, encoding);
    done();
  }
  override _flush(done: TransformCallback) {
    // Node lets `digest` be called after a pipeline has ended the stream.
    done(null, this.#state?.clone().digest());
  }
}

class Hash extends Digester {
  readonly #algorithm: CHash;

  constructor(source: string | Hash, options?: Options) {
    const algorithm =
      source instanceof Hash
        ? source.#algorithm
        : hashNamed(source, () => new Error('Digest method not supported'));
    const { outputLength = algorithm.outputLen } = options ?? {};
    checkInteger('options.outputLength', outputLength, 0, MAX_UINT32);
    const isExtendable = [shake128, shake256].includes(algorithm as never);
    if (outputLength !== algorithm.outputLen && !isExtendable)
      throw nativeError(
        'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH',
        'error:030000B2:digital envelope routines::not XOF or invalid length',
      );
    const state = source instanceof Hash ? source.open().clone() : (algorithm.create() as State);
    super(Object.assign(state, { outputLen: outputLength }), options);
    this.#algorithm = algorithm;
  }
  copy(options?: Options) {
    return new Hash(this, options);
  }
}

class Hmac extends Digester {
  constructor(name: string, key: unknown, options?: Options) {
    checkString('hmac', name);
    const secret = secretOf(key, options?.encoding);
    super(hmac.create(hashNamed(name), secret), options);
  }
  override digest(encoding?: string) {
    return this.isOpen ? super.digest(encoding) : encoded(new Uint8Array(), encoding);
  }
}

function hash(name: string, data: unknown, given: string | (Options & { outputEncoding?: string }) = {}) {
  checkString('algorithm', name);
  const input = inputOf(data, undefined, 'input');
  if (typeof given !== 'string' && (typeof given !== 'object' || !given))
    throw invalidType('options', 'of type object', given);
  const { outputEncoding = 'hex', outputLength } =
    typeof given === 'string' ? { outputEncoding: given } : given;
  checkString('outputEncoding', outputEncoding);
  if (outputEncoding !== 'buffer' && !Buffer.isEncoding(outputEncoding))
    throw invalidValue('outputEncoding', outputEncoding);
  return new Hash(name, { outputLength }).update(input).digest(outputEncoding);
}

export const hashing = {
  ...{ Hash: callable(Hash), Hmac: callable(Hmac), getHashes, hash },
  createHash: (name: string, options?: Options) => new Hash(name, options),
  createHmac: (name: string, key: unknown, options?: Options) => new Hmac(name, key, options),
};
