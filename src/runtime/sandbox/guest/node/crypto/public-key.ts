import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import * as rsa from 'micro-rsa-dsa-dh/rsa.js';
import { Writable } from 'node:stream';
import { nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { crypto as constants } from '../../recorded/constants.json';
import { bytesOf, encoded } from './bytes.ts';
import { hashNamed, plainName } from './hashes.ts';
import { CURVES, findCurve, numberIn, pointOf, unpack, type Jwk } from './key-types.ts';
import { createPrivateKey, createPublicKey, jwkOf } from './keys.ts';
import { eitherStyle } from './random.ts';

interface Options {
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  oaepHash?: string;
  oaepLabel?: Uint8Array;
}

const PKCS1: Record<string, rsa.Signer> = {
  ...{ sha1: rsa.PKCS1_SHA1, sha224: rsa.PKCS1_SHA224, sha256: rsa.PKCS1_SHA256 },
  ...{ sha384: rsa.PKCS1_SHA384, sha512: rsa.PKCS1_SHA512 },
};
const numbersOf = ({ n, e, d }: Jwk) => ({ n: numberIn(n), e: numberIn(e), d: numberIn(d) });
const rsaHash = (name: string) => hashNamed(name) as unknown as Parameters<typeof rsa.mgf1>[0];

function rsaSigner(key: Jwk, digest: string, { padding, saltLength }: Options) {
  if (padding === constants.RSA_PKCS1_PSS_PADDING) {
    const { outputLen } = hashNamed(digest);
    const longest = unpack(key.n).length - outputLen - 2;
    const salt =
      saltLength === constants.RSA_PSS_SALTLEN_DIGEST ? outputLen : saltLength! >= 0 ? saltLength : longest;
    return rsa.PSS(rsaHash(digest), rsa.mgf1(rsaHash(digest)), salt);
  }
  if (!Object.hasOwn(PKCS1, plainName(digest))) throw unsupported(`RSA with ${digest}`);
  return PKCS1[plainName(digest)]!;
}

const ecdsaOptions = ({ dsaEncoding }: Options) =>
  ({ prehash: false, lowS: false, format: dsaEncoding === 'ieee-p1363' ? 'compact' : 'der' }) as const;

function sign(digest: string | null | undefined, data: unknown, given: Options) {
  const key = jwkOf(createPrivateKey(given));
  if (key.kty === 'RSA')
    return Buffer.from(rsaSigner(key, digest ?? 'sha256', given).sign(numbersOf(key), bytesOf(data)));
  if (key.kty === 'EC') {
    const hashed = hashNamed(digest ?? 'sha256')(bytesOf(data));
    return Buffer.from(
      findCurve(CURVES, key.crv).math.sign(hashed, unpack(key.d), {
        ...ecdsaOptions(given),
        extraEntropy: true,
      }),
    );
  }
  if (digest || key.crv !== 'Ed25519')
    throw nodeError('ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported crypto operation');
  return Buffer.from(ed25519.sign(bytesOf(data), unpack(key.d)));
}

function verify(digest: string | null | undefined, data: unknown, given: Options, signature: unknown) {
  const key = jwkOf(createPublicKey(given));
  const [message, signed, hash] = [
    bytesOf(data),
    bytesOf(signature, undefined, 'signature'),
    hashNamed(digest ?? 'sha256'),
  ];
  try {
    if (key.kty === 'RSA')
      return rsaSigner(key, digest ?? 'sha256', given).verify(numbersOf(key), message, signed);
    if (key.kty === 'EC')
      return findCurve(CURVES, key.crv).math.verify(signed, hash(message), pointOf(key), ecdsaOptions(given));
    return ed25519.verify(signed, message, unpack(key.x));
  } catch {
    // The libraries throw on a signature of the wrong shape, where Node says no.
    return false;
  }
}

class Message extends Writable {
  protected readonly parts: Buffer[] = [];

  constructor(protected readonly digest: string) {
    super();
    hashNamed(digest);
  }
  update(data: unknown, encoding?: string) {
    this.parts.push(Buffer.from(bytesOf(data, encoding)));
    return this;
  }
  override _write(chunk: Buffer, _encoding: string, done: () => void) {
    this.update(chunk);
    done();
  }
}

class Sign extends Message {
  sign(key: Options, encoding?: string) {
    return encoded(sign(this.digest, Buffer.concat(this.parts), key), encoding);
  }
}

class Verify extends Message {
  verify(key: Options, signature: unknown, encoding?: string) {
    return verify(this.digest, Buffer.concat(this.parts), key, bytesOf(signature, encoding));
  }
}

class ECDH {
  readonly #math;
  #secret?: Uint8Array;

  constructor(curve: string) {
    this.#math = findCurve(CURVES, curve).math;
  }
  generateKeys(encoding?: string, format?: string) {
    this.#secret ??= this.#math.utils.randomSecretKey();
    return this.getPublicKey(encoding, format);
  }
  getPublicKey(encoding?: string, format?: string) {
    return encoded(this.#math.getPublicKey(this.#secret!, format === 'compressed'), encoding);
  }
  getPrivateKey(encoding?: string) {
    return encoded(this.#secret!, encoding);
  }
  setPrivateKey(key: unknown, encoding?: string) {
    this.#secret = bytesOf(key, encoding);
  }
  computeSecret(other: unknown, inputEncoding?: string, outputEncoding?: string) {
    return encoded(
      this.#math.getSharedSecret(this.#secret!, bytesOf(other, inputEncoding)).subarray(1),
      outputEncoding,
    );
  }
}

function diffieHellman({ privateKey, publicKey }: Record<string, unknown>) {
  const [own, other] = [jwkOf(createPrivateKey(privateKey)), jwkOf(createPublicKey(publicKey))];
  if (own.kty !== 'EC') return Buffer.from(x25519.getSharedSecret(unpack(own.d), unpack(other.x)));
  return Buffer.from(
    findCurve(CURVES, own.crv).math.getSharedSecret(unpack(own.d), pointOf(other)).subarray(1),
  );
}

function paddingOf({ padding = constants.RSA_PKCS1_OAEP_PADDING, oaepHash = 'sha1', oaepLabel }: Options) {
  if (padding !== constants.RSA_PKCS1_OAEP_PADDING) throw unsupported('RSA encryption without OAEP');
  return rsa.OAEP(rsaHash(oaepHash), rsa.mgf1(rsaHash(oaepHash)), oaepLabel);
}

export const publicKeyOperations = {
  ...{ Sign, Verify, ECDH, diffieHellman, sign: eitherStyle(sign), verify: eitherStyle(verify) },
  createSign: (digest: string) => new Sign(digest),
  createVerify: (digest: string) => new Verify(digest),
  createECDH: (curve: string) => new ECDH(curve),
  publicEncrypt: (key: Options, data: unknown) =>
    Buffer.from(paddingOf(key).encrypt(numbersOf(jwkOf(createPublicKey(key))), bytesOf(data))),
  privateDecrypt: (key: Options, data: unknown) =>
    Buffer.from(paddingOf(key).decrypt(numbersOf(jwkOf(createPrivateKey(key))), bytesOf(data))),
};
