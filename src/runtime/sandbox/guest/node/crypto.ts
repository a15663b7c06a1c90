import { native } from '../native.ts';
import { hide } from '../plumbing.ts';
import { crypto as constants, curves } from '../recorded/constants.json';
import { ciphering } from './crypto/ciphers.ts';
import { derivation } from './crypto/derivation.ts';
import { hashing } from './crypto/hashes.ts';
import { keyAgreement } from './crypto/key-agreement.ts';
import { keyGeneration } from './crypto/key-generation.ts';
import { keys } from './crypto/keys.ts';
import { primes } from './crypto/primes.ts';
import { random } from './crypto/random.ts';
import { rsaEncryption } from './crypto/rsa-encryption.ts';
import { signatures } from './crypto/signatures.ts';

const crypto = {
  ...{ ...hashing, ...derivation, ...ciphering, ...random, ...primes },
  ...{ ...keys, ...keyGeneration, ...keyAgreement, ...signatures, ...rsaEncryption },
  getCurves: () => curves.split(' '),
  getFips: () => 0,
  constants,
  webcrypto: native.crypto,
  subtle: native.crypto.subtle,
};
for (const oldName of ['pseudoRandomBytes', 'prng', 'rng']) hide(crypto, oldName, random.randomBytes);

export default crypto;
