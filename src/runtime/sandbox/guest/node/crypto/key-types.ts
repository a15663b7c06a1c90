import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import { ed448, x448 } from '@noble/curves/ed448.js';
import { p256, p384, p521 } from '@noble/curves/nist.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { checkObject, checkOneOf, checkString } from '../../checks.ts';
import { nativeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { curves as curveNames } from '../../recorded/constants.json';
import { fromBigInt, toBigInt } from './bytes.ts';

/** Every asymmetric key is held as a JSON Web Key. */
export type Jwk = Partial<
  Record<'kty' | 'crv' | 'x' | 'y' | 'd' | 'n' | 'e' | 'p' | 'q' | 'dp' | 'dq' | 'qi' | 'domain', string>
> & {
  /** Marks an RSA key that is only for PSS, and holds what else it is limited to. */
  pss?: { hashAlgorithm?: string; mgf1HashAlgorithm?: string; saltLength?: number };
};

export const pack = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64url');
export const unpack = (text = '') => Buffer.from(text, 'base64url');
export const numberIn = (text?: string) => toBigInt(unpack(text));

export const CURVES = [
  { crv: 'P-256', name: 'prime256v1', oid: '1.2.840.10045.3.1.7', math: p256 },
  { crv: 'P-384', name: 'secp384r1', oid: '1.3.132.0.34', math: p384 },
  { crv: 'P-521', name: 'secp521r1', oid: '1.3.132.0.35', math: p521 },
  { crv: 'secp256k1', name: 'secp256k1', oid: '1.3.132.0.10', math: secp256k1 },
];
export const OCTET_CURVES = [
  { crv: 'Ed25519', name: 'ed25519', oid: '1.3.101.112', math: ed25519, signing: ed25519 },
  { crv: 'Ed448', name: 'ed448', oid: '1.3.101.113', math: ed448, signing: ed448 },
  { crv: 'X25519', name: 'x25519', oid: '1.3.101.110', math: x25519, agreement: x25519 },
  { crv: 'X448', name: 'x448', oid: '1.3.101.111', math: x448, agreement: x448 },
];

export function findCurve<T extends { crv: string; name: string; oid: string }>(curves: T[], key = '') {
  const curve = curves.find(({ crv, name, oid }) => [crv, name, oid].includes(key));
  if (!curve) throw unsupported(`${key} keys`);
  return curve;
}

/** For a name that a program gives, which may be no curve's at all. */
export function curveNamed(name: string) {
  if (curveNames.split(' ').includes(name) || /^[PBK]-\d{3}$/.test(name)) return findCurve(CURVES, name);
  throw nativeError('ERR_CRYPTO_INVALID_CURVE', 'Invalid EC curve name', TypeError);
}

export const typeOf = ({ kty, crv, pss }: Jwk) =>
  pss ? 'rsa-pss' : (kty === 'OKP' ? crv : kty)!.toLowerCase();
export const rsaNumbers = ({ n, e, d }: Jwk) => ({ n: numberIn(n), e: numberIn(e), d: numberIn(d) });
export const pointOf = ({ x, y }: Jwk) => Buffer.concat([Buffer.of(4), unpack(x), unpack(y)]);

export function curveKey(
  curveName: string,
  { point, secret }: { point?: Uint8Array; secret?: Uint8Array },
): Jwk {
  const { crv, math } = findCurve(CURVES, curveName);
  const full = math.Point.fromBytes(point ?? math.getPublicKey(secret!)).toBytes(false);
  const half = (full.length + 1) / 2;
  return {
    kty: 'EC',
    x: pack(full.subarray(1, half)),
    y: pack(full.subarray(half)),
    crv,
    ...(secret && { d: pack(secret) }),
  };
}

export function octetKey(
  curveName: string,
  { point, secret }: { point?: Uint8Array; secret?: Uint8Array },
): Jwk {
  const { crv, math } = findCurve(OCTET_CURVES, curveName);
  return {
    crv,
    ...(secret && { d: pack(secret) }),
    x: pack(point ?? math.getPublicKey(secret!)),
    kty: 'OKP',
  };
}

export const RSA_FIELDS = ['n', 'e', 'd', 'p', 'q', 'dp', 'dq', 'qi'] as const;
export const rsaKey = (numbers: bigint[]): Jwk => ({
  kty: 'RSA',
  ...Object.fromEntries(numbers.map((value, at) => [RSA_FIELDS[at], pack(fromBigInt(value))])),
});

/** A program's JSON Web Key, with only the fields that make the key. */
export function checkedJwk(given: unknown): Jwk {
  checkObject('key.key', given);
  const key = given as Jwk;
  checkString('key.kty', key.kty);
  if (key.kty === 'AKP') throw unsupported('post-quantum keys');
  checkOneOf('key.kty', key.kty, ['RSA', 'EC', 'OKP']);
  const fields = { RSA: key.d ? RSA_FIELDS : ['n', 'e'], EC: ['crv', 'x', 'y'], OKP: ['crv', 'x'] }[
    key.kty
  ] as Exclude<keyof Jwk, 'pss'>[];
  for (const field of fields) checkString(`key.${field}`, key[field]);
  if (key.kty === 'RSA') return rsaKey(fields.map((field) => numberIn(key[field])));
  checkOneOf(
    'key.crv',
    key.crv,
    (key.kty === 'EC' ? CURVES : OCTET_CURVES).map(({ crv }) => crv),
  );
  const secret = key.d ? unpack(key.d) : undefined;
  try {
    return key.kty === 'EC'
      ? curveKey(key.crv!, { point: pointOf(key), secret })
      : octetKey(key.crv!, { point: unpack(key.x), secret });
  } catch {
    throw nativeError('ERR_CRYPTO_INVALID_JWK', `Invalid JWK ${key.kty} key`, TypeError);
  }
}

export const publicPart = ({ d: _d, p: _p, q: _q, dp: _dp, dq: _dq, qi: _qi, ...rest }: Jwk): Jwk => rest;
