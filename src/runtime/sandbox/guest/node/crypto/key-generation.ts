import { invert } from '@noble/curves/abstract/modular.js';
import { checkInteger, checkObject, checkOneOf, checkString, MAX_INT32, MAX_UINT32 } from '../../checks.ts';
import { invalidValue } from '../../errors.ts';
import { viaCallback } from '../../event-loop.ts';
import { unsupported } from '../../gaps.ts';
import { hide, popCallback, promisifyCustom } from '../../plumbing.ts';
import { deprecated } from '../../warnings.ts';
import { opensslError } from './bytes.ts';
import { dsaGenerator } from './dsa.ts';
import { hashNamed, plainName } from './hashes.ts';
import { inBothStyles, inSyncStyle } from './jobs.ts';
import { encoderFor } from './key-encoding.ts';
import { curveKey, curveNamed, OCTET_CURVES, octetKey, publicPart, rsaKey, type Jwk } from './key-types.ts';
import { createSecretKey, keyObjectFor } from './keys.ts';
import { isPrime, randomPrime } from './primes.ts';
import { randomBytes } from './random.ts';

type Options = Record<string, unknown>;

const ABSENT_TYPES = /^(dh|ml-(dsa|kem)-\d+|slh-dsa-.+)$/;
const gcd = (a: bigint, b: bigint): bigint => (b ? gcd(b, a % b) : a);

function rsaGenerator({ modulusLength: bits, publicExponent }: Options) {
  checkInteger('options.modulusLength', bits, 0, MAX_UINT32);
  const exponent = publicExponent ?? 65537;
  checkInteger('options.publicExponent', exponent, 0, MAX_UINT32);
  const e = BigInt(exponent);
  return () => {
    if (bits < 512) throw opensslError('1C8000AB', 'key size too small');
    if (e < 3n || e % 2n === 0n) throw opensslError('020000B2', 'pub exponent out of range');
    const factor = (size: number) =>
      randomPrime(size, (value) => isPrime(value) && gcd(value - 1n, e) === 1n);
    const [p, q] = [factor(Math.ceil(bits / 2)), factor(bits >> 1)];
    const d = invert(e, (p - 1n) * (q - 1n));
    return rsaKey([p * q, e, d, p, q, d % (p - 1n), d % (q - 1n), invert(q, p)]);
  };
}

function ecGenerator({ namedCurve, paramEncoding }: Options) {
  checkString('options.namedCurve', namedCurve);
  if (!['named', 'explicit'].includes((paramEncoding ?? 'named') as string))
    throw invalidValue('options.paramEncoding', paramEncoding);
  const { name, math } = curveNamed(namedCurve);
  return () => curveKey(name, { secret: math.utils.randomSecretKey() });
}

/** Each of the two hashes has a current name and a deprecated one. */
function pssHash(options: Options, name: string, oldName: string) {
  for (const key of [name, oldName])
    if (options[key] !== undefined) checkString(`options.${key}`, options[key]);
  if (options[oldName] !== undefined) {
    deprecated('DEP0154', `"options.${oldName}" is deprecated, use "options.${name}" instead.`);
    if (options[name] && options[name] !== options[oldName])
      throw invalidValue(`options.${oldName}`, options[oldName]);
  }
  const hash = (options[name] ?? options[oldName]) as string | undefined;
  return hash && (hashNamed(hash), plainName(hash));
}

function pssGenerator(options: Options): () => Jwk {
  const generate = rsaGenerator(options);
  const salt = options.saltLength;
  if (salt !== undefined) checkInteger('options.saltLength', salt, 0, MAX_INT32);
  const [hash, maskHash] = [
    pssHash(options, 'hashAlgorithm', 'hash'),
    pssHash(options, 'mgf1HashAlgorithm', 'mgf1Hash'),
  ];
  const hashAlgorithm = hash ?? 'sha1';
  const limits = {
    hashAlgorithm,
    mgf1HashAlgorithm: maskHash ?? hashAlgorithm,
    saltLength: salt ?? hashNamed(hashAlgorithm).outputLen,
  };
  return () => ({ ...generate(), pss: hash || maskHash || salt !== undefined ? limits : {} });
}

const GENERATORS: Record<string, (options: Options) => () => Jwk> = {
  rsa: rsaGenerator,
  'rsa-pss': pssGenerator,
  dsa: dsaGenerator,
  ec: ecGenerator,
};

function generatorFor(type: string, options?: Options): () => Jwk {
  const curve = OCTET_CURVES.find(({ name }) => name === type);
  if (curve) return () => octetKey(type, { secret: curve.math.utils.randomSecretKey() });
  if (ABSENT_TYPES.test(type)) throw unsupported(`${type} keys`);
  if (!Object.hasOwn(GENERATORS, type)) throw invalidValue('type', type, 'must be a supported key type');
  checkObject('options', options);
  return GENERATORS[type]!(options!);
}

function preparePair(type: string, options?: Options) {
  checkString('type', type);
  if (options !== undefined) checkObject('options', options);
  const [asPublic, asPrivate] = ['publicKeyEncoding', 'privateKeyEncoding'].map((name) => {
    const encoding = options?.[name];
    if (encoding === undefined || encoding === null) return keyObjectFor;
    if (typeof encoding !== 'object') throw invalidValue(`options.${name}`, encoding);
    return encoderFor(`options.${name}`, encoding, type, name === 'privateKeyEncoding');
  });
  const generate = generatorFor(type, options);
  return () => {
    const key = generate();
    return { publicKey: asPublic!(publicPart(key)), privateKey: asPrivate!(key) };
  };
}

function generateKeyPair(type: string, ...rest: unknown[]) {
  const callback = popCallback(rest);
  viaCallback(
    preparePair(type, rest[0] as Options),
    callback && ((error, pair) => callback(error, pair?.publicKey, pair?.privateKey)),
  );
}
hide(generateKeyPair, promisifyCustom, async (...args: [string]) => preparePair(...args)());

function generateKey(type: string, options: Options) {
  checkString('type', type);
  checkObject('options', options);
  const { length } = options;
  if (type === 'hmac') checkInteger('options.length', length, 8, MAX_INT32);
  else if (type === 'aes') checkOneOf('options.length', length, [128, 192, 256]);
  else throw invalidValue('type', type, 'must be a supported key type');
  return () => createSecretKey(randomBytes((length as number) >> 3));
}

export const keyGeneration = {
  ...inBothStyles({ generateKey }),
  generateKeyPair,
  generateKeyPairSync: inSyncStyle(preparePair),
};
