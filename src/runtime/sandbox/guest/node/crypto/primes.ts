import { millerRabin } from 'micro-rsa-dsa-dh/primality.js';
import { checkBoolean, checkInteger, checkObject, MAX_INT32 } from '../../checks.ts';
import { outOfRange } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { binaryOf, fromBigInt, toBigInt } from './bytes.ts';
import { inBothStyles } from './jobs.ts';
import { randomBytes } from './random.ts';

const ROUNDS = 8;
const SMALL_PRIMES: bigint[] = [];
for (let candidate = 2n; candidate < 2000n; candidate++)
  if (SMALL_PRIMES.every((prime) => candidate % prime)) SMALL_PRIMES.push(candidate);

const hasSmallFactor = (value: bigint) => SMALL_PRIMES.some((prime) => prime < value && value % prime === 0n);

export const isPrime = (value: bigint) =>
  value > 1n && !hasSmallFactor(value) && (value < 2000n ** 2n || millerRabin(value, ROUNDS));

export const isSafePrime = (value: bigint) =>
  !hasSmallFactor(value / 2n) && isPrime(value) && isPrime(value / 2n);

/** The two top bits are set, so that the product of two such primes has exactly twice the length. */
export function randomPrime(bits: number, isWanted = isPrime) {
  for (;;) {
    const drawn = BigInt.asUintN(bits, toBigInt(randomBytes(Math.ceil(bits / 8))));
    const candidate = drawn | (3n << BigInt(bits - 2)) | 1n;
    if (isWanted(candidate)) return candidate;
  }
}

function generatePrime(size: number, options: Record<string, unknown> = {}) {
  checkInteger('size', size, 1, MAX_INT32);
  checkObject('options', options);
  const { safe = false, bigint = false, add } = options;
  checkBoolean('options.safe', safe);
  checkBoolean('options.bigint', bigint);
  if (add !== undefined) throw unsupported('primes with a given remainder');
  if (size < (safe ? 6 : 2)) throw unsupported('primes this short');
  return () => {
    const prime = randomPrime(size, safe ? isSafePrime : isPrime);
    return bigint ? prime : fromBigInt(prime).buffer;
  };
}

function checkPrime(candidate: unknown, options: { checks?: number } = {}) {
  const value = typeof candidate === 'bigint' ? candidate : toBigInt(binaryOf(candidate, 'candidate'));
  if (value < 0n) throw outOfRange('candidate', '>= 0', value);
  checkObject('options', options);
  if (options.checks !== undefined) checkInteger('options.checks', options.checks, 0, MAX_INT32);
  return () => isPrime(value);
}

export const primes = inBothStyles({ generatePrime, checkPrime });
