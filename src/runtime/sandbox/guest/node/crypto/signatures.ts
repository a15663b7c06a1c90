import { pow } from '@noble/curves/abstract/modular.js';
import * as rsa from 'micro-rsa-dsa-dh/rsa.js';
import { Writable, type WritableOptions } from 'node:stream';
import { ANY_VIEW, checkString } from '../../checks.ts';
import { invalidType, invalidValue, nativeError, nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { callable } from '../../plumbing.ts';
import { crypto as constants } from '../../recorded/constants.json';
import { bytesOf, encoded, fromBigInt, inputOf, opensslError, owned, toBigInt } from './bytes.ts';
import { dsaScheme } from './dsa.ts';
import { hashNamed, plainName } from './hashes.ts';
import { inEitherStyle } from './jobs.ts';
import { CURVES, findCurve, OCTET_CURVES, pointOf, rsaNumbers, unpack, type Jwk } from './key-types.ts';
import { privateJwk, publicJwk } from './keys.ts';

interface Options {
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  context?: Uint8Array;
}

interface Scheme {
  sign(message: Uint8Array): Uint8Array;
  verify(message: Uint8Array, signature: Uint8Array): boolean;
}

const PKCS1: Record<string, rsa.Signer> = {
  ...{ sha1: rsa.PKCS1_SHA1, sha224: rsa.PKCS1_SHA224, sha256: rsa.PKCS1_SHA256 },
  ...{ sha384: rsa.PKCS1_SHA384, sha512: rsa.PKCS1_SHA512, sha3256: rsa.PKCS1_SHA3_256 },
  ...{ sha3384: rsa.PKCS1_SHA3_384, sha3512: rsa.PKCS1_SHA3_512 },
};

function pssScheme(jwk: Jwk, digest: string, saltLength = constants.RSA_PSS_SALTLEN_AUTO): Scheme {
  const key = rsaNumbers(jwk);
  const hash = hashNamed(digest) as unknown as Parameters<typeof rsa.mgf1>[0];
  const mask = rsa.mgf1(hashNamed(jwk.pss?.mgf1HashAlgorithm ?? digest) as unknown as typeof hash);
  const size = Math.ceil((key.n.toString(2).length - 1) / 8);
  const masked = size - hash.outputLen - 1;
  const asked = saltLength === constants.RSA_PSS_SALTLEN_DIGEST ? hash.outputLen : saltLength;
  const withSalt = (length: number) => rsa.PSS(hash, mask, length);

  /** The salt follows the first 1 in the unmasked block. The top bit of the block is not part of it. */
  function saltIn(signature: Uint8Array) {
    const block = fromBigInt(pow(toBigInt(signature), key.e, key.n), size);
    const bytes = mask(block.subarray(masked, -1), { dkLen: masked });
    return masked - 1 - bytes.findIndex((byte, at) => ((byte ^ block[at]!) & (at ? 255 : 1)) === 1);
  }
  return {
    sign: (message) => withSalt(asked < 0 ? masked - 1 : asked).sign(key, message),
    verify: (message, signature) =>
      withSalt(asked < 0 ? saltIn(signature) : asked).verify(key, message, signature),
  };
}

function rsaScheme(
  jwk: Jwk,
  digest: string,
  { padding = constants.RSA_PKCS1_PADDING, saltLength }: Options,
): Scheme {
  if (padding === constants.RSA_PKCS1_PSS_PADDING) return pssScheme(jwk, digest, saltLength);
  if (padding !== constants.RSA_PKCS1_PADDING)
    throw opensslError('1C8000A5', 'illegal or unsupported padding mode');
  const [key, signer] = [rsaNumbers(jwk), PKCS1[plainName(digest)]];
  if (!signer) throw unsupported(`RSA with ${digest}`);
  return {
    sign: (message) => signer.sign(key, message),
    verify: (message, signature) => signer.verify(key, message, signature),
  };
}

function schemeFor(key: Jwk, digest: string | null | undefined, given: Options): Scheme {
  const { dsaEncoding = 'der', context } = given;
  for (const name of ['padding', 'saltLength'] as const)
    if (given[name] !== undefined && given[name] !== given[name] >> 0)
      throw invalidValue(`options.${name}`, given[name]);
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
    throw invalidValue('options.dsaEncoding', dsaEncoding);
  if (digest !== null && digest !== undefined) checkString('algorithm', digest);
  const hash = hashNamed(digest ?? 'sha256');
  if (key.pss) {
    const { hashAlgorithm = digest ?? 'sha256', saltLength } = key.pss;
    if (digest && plainName(digest) !== plainName(hashAlgorithm))
      throw opensslError('1C8000AE', 'digest not allowed');
    if (given.saltLength! >= 0 && given.saltLength! < saltLength!)
      throw opensslError('1C8000AC', 'pss saltlen too small');
    return rsaScheme(key, hashAlgorithm, {
      padding: given.padding ?? constants.RSA_PKCS1_PSS_PADDING,
      saltLength: given.saltLength ?? saltLength,
    });
  }
  if (key.kty === 'DSA') return dsaScheme(key, hash, dsaEncoding === 'der');
  if (key.kty === 'RSA') return rsaScheme(key, digest ?? 'sha256', given);
  if (key.kty === 'EC') {
    const { math } = findCurve(CURVES, key.crv);
    const options = {
      prehash: false,
      lowS: false,
      format: dsaEncoding === 'der' ? 'der' : 'compact',
    } as const;
    return {
      sign: (message) => math.sign(hash(message), unpack(key.d), { ...options, extraEntropy: true }),
      verify: (message, signature) => math.verify(signature, hash(message), pointOf(key), options),
    };
  }
  const { signing } = findCurve(OCTET_CURVES, key.crv);
  if (digest || !signing)
    throw nativeError('ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported crypto operation');
  return {
    sign: (message) => signing.sign(message, unpack(key.d), { context }),
    verify: (message, signature) => signing.verify(signature, message, unpack(key.x), { context }),
  };
}

function sign(digest: string | null, data: unknown, given: Options) {
  const message = inputOf(data);
  if (!given) throw nodeError('ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
  const key = privateJwk(given);
  const scheme = schemeFor(key, digest, given);
  return () => {
    try {
      return owned(scheme.sign(message));
    } catch (error) {
      throw key.kty === 'RSA' ? opensslError('02000070', 'digest too big for rsa key') : error;
    }
  };
}

function verify(digest: string | null, data: unknown, given: Options, signature: unknown) {
  const message = inputOf(data);
  if (!ArrayBuffer.isView(signature)) throw invalidType('signature', ANY_VIEW, signature);
  const scheme = schemeFor(publicJwk(given), digest, given);
  return () => {
    try {
      return scheme.verify(message, bytesOf(signature));
    } catch {
      // The libraries throw on a signature of the wrong shape, where Node says no.
      return false;
    }
  };
}

class Message extends Writable {
  #parts?: Buffer[] = [];
  readonly #digest: string;

  constructor(digest: string, options?: WritableOptions) {
    super(options);
    hashNamed(digest, () => nativeError('ERR_CRYPTO_INVALID_DIGEST', 'Invalid digest', TypeError));
    this.#digest = digest;
  }
  #open() {
    if (!this.#parts) throw nativeError('ERR_CRYPTO_INVALID_STATE', 'Not initialised');
    return this.#parts;
  }
  /** A message can be signed or verified only once. */
  protected finishWith<T>(prepare: (digest: string, message: Buffer) => () => T) {
    const work = prepare(this.#digest, Buffer.concat(this.#parts ?? []));
    this.#open();
    this.#parts = undefined;
    return work();
  }
  update(data: unknown, encoding?: string) {
    const bytes = Buffer.from(inputOf(data, encoding));
    this.#open().push(bytes);
    return this;
  }
  override _write(chunk: Buffer, encoding: string, done: () => void) {
    this.update(chunk, encoding);
    done();
  }
}

class Sign extends Message {
  sign(key: Options, encoding?: string) {
    return encoded(
      this.finishWith((digest, message) => sign(digest, message, key)),
      encoding,
    );
  }
}

class Verify extends Message {
  verify(key: Options, signature: unknown, encoding?: string) {
    return this.finishWith((digest, message) =>
      verify(digest, message, key, inputOf(signature, encoding, 'signature')),
    );
  }
}

export const signatures = {
  ...{
    Sign: callable(Sign),
    Verify: callable(Verify),
    sign: inEitherStyle(sign, 3),
    verify: inEitherStyle(verify, 4),
  },
  createSign: (digest: string, options?: WritableOptions) => new Sign(digest, options),
  createVerify: (digest: string, options?: WritableOptions) => new Verify(digest, options),
};
