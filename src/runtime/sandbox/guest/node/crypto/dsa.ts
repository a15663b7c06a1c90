import { invert, pow } from '@noble/curves/abstract/modular.js';
import { checkInteger, MAX_INT32, MAX_UINT32 } from '../../checks.ts';
import { unsupported } from '../../gaps.ts';
import { der, integer, numbersIn, sequence } from './asn1.ts';
import { fromBigInt, toBigInt } from './bytes.ts';
import { numberIn, pack, unpack, type Jwk } from './key-types.ts';
import { isPrime, randomPrime } from './primes.ts';
import { randomBytes } from './random.ts';

const sizeOf = (value: bigint) => fromBigInt(value).length;
const randomBelow = (limit: bigint) => 1n + (toBigInt(randomBytes(sizeOf(limit) + 8)) % (limit - 1n));

export const domainOf = ({ domain }: Jwk) => numbersIn(unpack(domain)) as [p: bigint, q: bigint, g: bigint];

/** DSA has no JSON form, so its keys borrow the fields of a curve's. */
export function dsaKey(domain: bigint[], { value, secret }: { value?: bigint; secret?: bigint }): Jwk {
  return {
    kty: 'DSA',
    domain: pack(der(sequence(...domain.map(integer)))),
    x: pack(fromBigInt(value ?? pow(domain[2]!, secret!, domain[0]!))),
    ...(secret && { d: pack(fromBigInt(secret)) }),
  };
}

export function dsaGenerator({ modulusLength: bits, divisorLength }: Record<string, unknown>) {
  checkInteger('options.modulusLength', bits, 0, MAX_UINT32);
  const divisorBits = divisorLength ?? (bits < 2048 ? 160 : 224);
  checkInteger('options.divisorLength', divisorBits, 0, MAX_INT32);
  if (bits < 512 || ![160, 224, 256].includes(divisorBits)) throw unsupported('DSA keys of unusual sizes');
  return () => {
    const q = randomPrime(divisorBits);
    const aligned = (value: bigint) => value - (value % (2n * q)) + 1n;
    const p = aligned(randomPrime(bits, (value) => isPrime(aligned(value))));
    return dsaKey([p, q, pow(2n, (p - 1n) / q, p)], { secret: randomBelow(q) });
  };
}

export function dsaScheme(key: Jwk, hash: (message: Uint8Array) => Uint8Array, isDer: boolean) {
  const [p, q, g] = domainOf(key);
  const size = sizeOf(q);
  const digestOf = (message: Uint8Array) => toBigInt(hash(message).subarray(0, size));
  return {
    sign(message: Uint8Array) {
      const k = randomBelow(q);
      const r = pow(g, k, p) % q;
      const pair = [r, (invert(k, q) * (digestOf(message) + numberIn(key.d) * r)) % q];
      return isDer
        ? der(sequence(...pair.map(integer)))
        : Buffer.concat(pair.map((part) => fromBigInt(part, size)));
    },
    verify(message: Uint8Array, signature: Uint8Array) {
      const halves = [signature.subarray(0, size), signature.subarray(size)];
      const [r = 0n, s = 0n] = isDer ? numbersIn(signature) : halves.map(toBigInt);
      if ([r, s].some((part) => part < 1n || part >= q)) return false;
      const w = invert(s, q);
      return ((pow(g, (digestOf(message) * w) % q, p) * pow(numberIn(key.x), (r * w) % q, p)) % p) % q === r;
    },
  };
}
