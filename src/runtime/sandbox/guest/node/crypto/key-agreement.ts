import { pow } from '@noble/curves/abstract/modular.js';
import { checkInteger, checkObject, checkString, MAX_INT32 } from '../../checks.ts';
import { invalidType, invalidValue, nativeError, nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { callable } from '../../plumbing.ts';
import { crypto as constants, groups } from '../../recorded/constants.json';
import { isAnyArrayBuffer } from '../buffer/encodings.ts';
import {
  BINARY,
  bytesOf,
  encoded,
  fromBigInt,
  opensslError,
  owned,
  toBigInt,
  wrongKeyType,
} from './bytes.ts';
import { inEitherStyle } from './jobs.ts';
import { curveNamed, CURVES, findCurve, OCTET_CURVES, pointOf, unpack } from './key-types.ts';
import { jwkOf, KeyObject, type AsymmetricKeyObject } from './keys.ts';
import { isPrime, isSafePrime, randomPrime } from './primes.ts';
import { randomBytes } from './random.ts';

const GROUPS = new Map(Object.entries(groups).map(([name, prime]) => [name, toBigInt(unpack(prime))]));
const bitsIn = (value: bigint) => value.toString(2).length;

function safePrimeOf(bits: number) {
  if (bits < 512)
    throw nativeError(
      'ERR_OSSL_DH_MODULUS_TOO_SMALL',
      'error:0280007E:Diffie-Hellman routines::modulus too small',
    );
  // A search for a large safe prime would outlast the run, and a standard one of that size serves as well.
  const standard = [...GROUPS.values()].find((prime) => bitsIn(prime) === bits);
  if (!standard && bits > 512) throw unsupported(`generating a Diffie-Hellman prime of ${bits} bits`);
  return standard ?? randomPrime(bits, isSafePrime);
}

const notReady = (what: string) =>
  nativeError('ERR_CRYPTO_INVALID_STATE', `No ${what} key - did you forget to generate one?`);

class DiffieHellman {
  readonly #prime: bigint;
  readonly #generator: bigint;
  #secret?: bigint;
  #public?: bigint;

  constructor(sizeOrKey: unknown, ...rest: unknown[]) {
    const hasEncoding = !rest[0] || rest[0] === 'buffer' || Buffer.isEncoding(rest[0] as string);
    const [encoding, given, generatorEncoding] = (hasEncoding ? rest : [undefined, ...rest]) as string[];
    const generator: unknown = given || 2;
    for (const [name, value] of Object.entries({ sizeOrKey, generator }))
      if (typeof value === 'number') checkInteger(name, value, -MAX_INT32 - 1, MAX_INT32);
      else if (typeof value !== 'string' && !ArrayBuffer.isView(value) && !isAnyArrayBuffer(value))
        throw invalidType(name, `one of type number or string or ${BINARY}`, value);
    this.#prime =
      typeof sizeOrKey === 'number' ? safePrimeOf(sizeOrKey) : toBigInt(bytesOf(sizeOrKey, encoding));
    this.#generator =
      typeof generator === 'number' ? BigInt(generator) : toBigInt(bytesOf(generator, generatorEncoding));
    if (this.#generator < 2n)
      throw nativeError('ERR_OSSL_DH_BAD_GENERATOR', 'error:02800072:Diffie-Hellman routines::bad generator');
  }

  get verifyError() {
    if ([...GROUPS.values()].includes(this.#prime) || isSafePrime(this.#prime)) return 0;
    return isPrime(this.#prime) ? constants.DH_CHECK_P_NOT_SAFE_PRIME : constants.DH_CHECK_P_NOT_PRIME;
  }
  #padded(value: bigint, encoding?: string) {
    return encoded(fromBigInt(value, Math.ceil(bitsIn(this.#prime) / 8)), encoding);
  }
  generateKeys(encoding?: string) {
    this.#secret ??= 2n + (toBigInt(randomBytes(bitsIn(this.#prime) >> 3)) % (this.#prime - 3n));
    this.#public = pow(this.#generator, this.#secret, this.#prime);
    return this.getPublicKey(encoding);
  }
  computeSecret(key: unknown, inputEncoding?: string, outputEncoding?: string) {
    const other = toBigInt(bytesOf(key, inputEncoding, 'key'));
    if (other < 2n || other > this.#prime - 2n)
      throw nativeError(
        'ERR_CRYPTO_INVALID_KEYLEN',
        `Supplied key is too ${other < 2n ? 'small' : 'large'}`,
        RangeError,
      );
    if (this.#secret === undefined)
      throw nativeError('ERR_CRYPTO_INVALID_STATE', 'Cannot compute shared secret without a private key');
    return this.#padded(pow(other, this.#secret, this.#prime), outputEncoding);
  }
  getPrime(encoding?: string) {
    return encoded(fromBigInt(this.#prime), encoding);
  }
  getGenerator(encoding?: string) {
    return encoded(fromBigInt(this.#generator), encoding);
  }
  getPublicKey(encoding?: string) {
    if (this.#public === undefined) throw notReady('public');
    return this.#padded(this.#public, encoding);
  }
  getPrivateKey(encoding?: string) {
    if (this.#secret === undefined) throw notReady('private');
    return encoded(fromBigInt(this.#secret), encoding);
  }
  setPublicKey(key: unknown, encoding?: string) {
    this.#public = toBigInt(bytesOf(key, encoding, 'key'));
    return this;
  }
  setPrivateKey(key: unknown, encoding?: string) {
    this.#secret = toBigInt(bytesOf(key, encoding, 'key'));
    return this;
  }
}

class DiffieHellmanGroup extends DiffieHellman {
  constructor(name: string) {
    checkString('name', name);
    const prime = GROUPS.get(name.toLowerCase());
    if (!prime) throw nativeError('ERR_CRYPTO_UNKNOWN_DH_GROUP', 'Unknown DH group');
    super(fromBigInt(prime));
  }
}
Object.assign(DiffieHellmanGroup.prototype, { setPublicKey: undefined, setPrivateKey: undefined });

type Curve = (typeof CURVES)[number]['math'];
type Point = ReturnType<Curve['Point']['fromBytes']>;

/** The hybrid form is the uncompressed one, with the parity of y added to its first byte. */
function pointBytes(point: Point, format?: unknown) {
  if (format && !['compressed', 'uncompressed', 'hybrid'].includes(format as string))
    throw nodeError('ERR_CRYPTO_ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`, TypeError);
  const bytes = point.toBytes(format === 'compressed');
  if (format === 'hybrid') bytes[0] = 6 + (bytes.at(-1)! & 1);
  return bytes;
}

function readPoint({ Point }: Curve, bytes: Uint8Array, failure: () => Error) {
  try {
    return Point.fromBytes(bytes[0]! >> 1 === 3 ? Uint8Array.of(4, ...bytes.subarray(1)) : bytes);
  } catch {
    throw failure();
  }
}

const failed = (what: string) => nativeError('ERR_CRYPTO_OPERATION_FAILED', `Failed to ${what}`);
const notAPoint = () => failed('convert Buffer to EC_POINT');

class ECDH {
  readonly #math: Curve;
  #secret?: bigint;
  #public?: Point;

  static convertKey(
    key: unknown,
    curve: string,
    inputEncoding?: string,
    outputEncoding?: string,
    format?: string,
  ) {
    checkString('curve', curve);
    const bytes = bytesOf(key, inputEncoding, 'key');
    return encoded(pointBytes(readPoint(curveNamed(curve).math, bytes, notAPoint), format), outputEncoding);
  }

  constructor(curve: string) {
    checkString('curve', curve);
    this.#math = curveNamed(curve).math;
  }
  generateKeys(encoding?: string, format?: string) {
    return this.setPrivateKey(this.#math.utils.randomSecretKey()).getPublicKey(encoding, format);
  }
  getPublicKey(encoding?: string, format?: string) {
    if (!this.#public) throw failed('get ECDH public key');
    return encoded(pointBytes(this.#public, format), encoding);
  }
  getPrivateKey(encoding?: string) {
    if (!this.#secret) throw failed('get ECDH private key');
    return encoded(fromBigInt(this.#secret), encoding);
  }
  setPublicKey(key: unknown, encoding?: string) {
    this.#public = readPoint(this.#math, bytesOf(key, encoding, 'key'), notAPoint);
    return this;
  }
  setPrivateKey(key: unknown, encoding?: string) {
    const secret = toBigInt(bytesOf(key, encoding, 'key'));
    if (!this.#math.Point.Fn.isValidNot0(secret))
      throw nativeError(
        'ERR_CRYPTO_INVALID_KEYTYPE',
        'Private key is not valid for specified curve.',
        RangeError,
      );
    [this.#secret, this.#public] = [secret, this.#math.Point.BASE.multiply(secret)];
    return this;
  }
  computeSecret(key: unknown, inputEncoding?: string, outputEncoding?: string) {
    const bytes = bytesOf(key, inputEncoding, 'key');
    if (!this.#secret || !this.#math.Point.BASE.multiply(this.#secret).equals(this.#public!))
      throw nativeError('ERR_CRYPTO_INVALID_KEYPAIR', 'Invalid key pair', RangeError);
    const other = readPoint(this.#math, bytes, () =>
      nodeError('ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve'),
    );
    return encoded(other.multiply(this.#secret).toBytes(true).subarray(1), outputEncoding);
  }
}

function diffieHellman(options: Record<string, unknown>) {
  checkObject('options', options);
  const [own, other] = ['privateKey', 'publicKey'].map((name) => {
    const key = options[name];
    if (!(key instanceof KeyObject)) throw invalidValue(`options.${name}`, key);
    const allowed = name === 'privateKey' ? 'private' : 'private or public';
    if (!allowed.includes(key.type)) throw wrongKeyType(key.type, allowed);
    return key;
  }) as [AsymmetricKeyObject, AsymmetricKeyObject];
  const [type, otherType] = [own.asymmetricKeyType, other.asymmetricKeyType];
  if (type !== otherType || !['ec', 'x25519', 'x448'].includes(type))
    throw nodeError(
      'ERR_CRYPTO_INCOMPATIBLE_KEY',
      `Incompatible key types for Diffie-Hellman: ${type} and ${otherType}`,
    );
  const [{ crv, d }, theirs] = [jwkOf(own), jwkOf(other)];
  return () => {
    if (crv !== theirs.crv) throw opensslError('1C8000CB', 'mismatching domain parameters');
    if (type === 'ec')
      return owned(findCurve(CURVES, crv).math.getSharedSecret(unpack(d), pointOf(theirs)).subarray(1));
    return owned(findCurve(OCTET_CURVES, crv).agreement!.getSharedSecret(unpack(d), unpack(theirs.x)));
  };
}

const createDiffieHellmanGroup = (name: string) => new DiffieHellmanGroup(name);

export const keyAgreement = {
  DiffieHellman: callable(DiffieHellman),
  DiffieHellmanGroup: callable(DiffieHellmanGroup),
  ECDH: callable(ECDH),
  createDiffieHellman: (...args: [unknown]) => new DiffieHellman(...args),
  createDiffieHellmanGroup,
  getDiffieHellman: createDiffieHellmanGroup,
  createECDH: (curve: string) => new ECDH(curve),
  diffieHellman: inEitherStyle(diffieHellman, 1),
};
