import { invert } from '@noble/curves/abstract/modular.js';
import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import { p256, p384, p521 } from '@noble/curves/nist.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { IFCPrimes } from 'micro-rsa-dsa-dh/rsa.js';
import { unsupported } from '../../gaps.ts';
import { fromBigInt, toBigInt } from './bytes.ts';

/** Every asymmetric key is held as a JSON Web Key. */
export type Jwk = Partial<
  Record<'kty' | 'crv' | 'x' | 'y' | 'd' | 'n' | 'e' | 'p' | 'q' | 'dp' | 'dq' | 'qi', string>
>;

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
  { crv: 'Ed25519', name: 'ed25519', oid: '1.3.101.112', math: ed25519 },
  { crv: 'X25519', name: 'x25519', oid: '1.3.101.110', math: x25519 },
];

export function findCurve<T extends { crv: string; name: string; oid: string }>(curves: T[], key = '') {
  const curve = curves.find(({ crv, name, oid }) => [crv, name, oid].includes(key));
  if (!curve) throw unsupported(`${key} keys`);
  return curve;
}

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

export function generate(type: string, { namedCurve = '', modulusLength = 0, publicExponent = 65537 }): Jwk {
  if (type === 'ec')
    return curveKey(namedCurve, { secret: findCurve(CURVES, namedCurve).math.utils.randomSecretKey() });
  if (type !== 'rsa')
    return octetKey(type, { secret: findCurve(OCTET_CURVES, type).math.utils.randomSecretKey() });
  if (modulusLength < 2048) throw unsupported('RSA keys of under 2048 bits');
  const e = BigInt(publicExponent);
  const { p, q } = IFCPrimes(modulusLength, e);
  const d = invert(e, (p - 1n) * (q - 1n));
  return rsaKey([p * q, e, d, p, q, d % (p - 1n), d % (q - 1n), invert(q, p)]);
}

export const publicPart = ({ d: _d, p: _p, q: _q, dp: _dp, dq: _dq, qi: _qi, ...rest }: Jwk): Jwk => rest;
