import { withCallback } from '../event-loop.ts';
import { native } from '../native.ts';
import { crypto as constants } from '../recorded/constants.json';
import { ciphering } from './crypto/ciphers.ts';
import { hashing } from './crypto/hashes.ts';
import { keys } from './crypto/keys.ts';
import { publicKeyOperations } from './crypto/public-key.ts';
import { random } from './crypto/random.ts';

export default {
  ...hashing,
  ...ciphering,
  ...random,
  ...keys,
  ...publicKeyOperations,
  pbkdf2: withCallback(hashing.pbkdf2Sync),
  scrypt: withCallback(hashing.scryptSync),
  hkdf: withCallback(hashing.hkdfSync),
  generateKey: withCallback(keys.generateKeySync),
  getFips: () => 0,
  constants,
  webcrypto: native.crypto,
  subtle: native.crypto.subtle,
};
