import { cbc } from '@noble/ciphers/aes.js';
import { md5 } from '@noble/hashes/legacy.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { Null } from 'asn1js';
import { unsupported } from '../../gaps.ts';
import { bytesIn, der, integer, octets, oid, oidIn, parse, partsOf, sequence } from './asn1.ts';
import { opensslError, toBigInt } from './bytes.ts';
import { cipherNamed } from './ciphers.ts';
import { hashNamed } from './hashes.ts';
import { randomBytes } from './random.ts';

// Private keys under a passphrase: PKCS #8's way, and the older one that PEM headers describe.

const PBES2 = '1.2.840.113549.1.5.13';
const PBKDF2 = '1.2.840.113549.1.5.12';
const HMAC_SHA256 = '1.2.840.113549.2.9';
const ITERATIONS = 2048;
const CIPHERS = [
  { name: 'aes-128-cbc', keyLength: 16, id: '2.16.840.1.101.3.4.1.2' },
  { name: 'aes-192-cbc', keyLength: 24, id: '2.16.840.1.101.3.4.1.22' },
  { name: 'aes-256-cbc', keyLength: 32, id: '2.16.840.1.101.3.4.1.42' },
];

function findCipher(nameOrId?: string) {
  const cipher = CIPHERS.find(({ name, id }) => nameOrId === name || nameOrId === id);
  if (!cipher) throw unsupported('keys encrypted with anything but AES-CBC');
  return cipher;
}

function decrypt(key: Uint8Array, iv: Uint8Array, data: Uint8Array) {
  try {
    return cbc(key, iv).decrypt(data);
  } catch {
    throw opensslError('1C800064', 'bad decrypt');
  }
}

export function encryptPkcs8(plain: Uint8Array, cipher: string, passphrase: Uint8Array) {
  const { keyLength, id } = findCipher(cipherNamed(cipher).name);
  const [salt, iv] = [randomBytes(16), randomBytes(16)];
  const key = pbkdf2(hashNamed('sha256'), passphrase, salt, { c: ITERATIONS, dkLen: keyLength });
  const settings = sequence(
    octets(salt),
    integer(BigInt(ITERATIONS)),
    sequence(oid(HMAC_SHA256), new Null()),
  );
  const scheme = sequence(sequence(oid(PBKDF2), settings), sequence(oid(id), octets(iv)));
  return der(sequence(sequence(oid(PBES2), scheme), octets(cbc(key, iv).encrypt(plain))));
}

export function decryptPkcs8(bytes: Uint8Array, passphrase: Uint8Array) {
  const [algorithm, data] = partsOf(parse(bytes));
  const [kind, scheme] = partsOf(algorithm);
  const [[derivation, settings] = [], [cipher, iv] = []] =
    oidIn(kind) === PBES2 ? partsOf(scheme).map(partsOf) : [];
  if (oidIn(derivation) !== PBKDF2) throw unsupported('keys encrypted without PBKDF2');
  const [salt, iterations, hmac] = partsOf(settings);
  if (hmac && oidIn(partsOf(hmac)?.[0]) !== HMAC_SHA256) throw unsupported('keys encrypted with a rare hash');
  const costs = { c: Number(toBigInt(bytesIn(iterations))), dkLen: findCipher(oidIn(cipher)).keyLength };
  const key = pbkdf2(hashNamed(hmac ? 'sha256' : 'sha1'), passphrase, bytesIn(salt), costs);
  return decrypt(key, bytesIn(iv), bytesIn(data));
}

function pemKey(cipher: string, iv: Uint8Array, passphrase: Uint8Array) {
  const seed = Buffer.concat([passphrase, iv.subarray(0, 8)]);
  const first = md5(seed);
  return Buffer.concat(
    [first, md5(Buffer.concat([first, seed]))],
    findCipher(cipherNamed(cipher).name).keyLength,
  );
}

export function encryptPem(plain: Uint8Array, cipher: string, passphrase: Uint8Array) {
  const iv = randomBytes(16);
  const info = `${cipherNamed(cipher).name},${iv.toString('hex')}`.toUpperCase();
  const bytes = Buffer.from(cbc(pemKey(cipher, iv, passphrase), iv).encrypt(plain));
  return { headers: `Proc-Type: 4,ENCRYPTED\nDEK-Info: ${info}\n\n`, bytes };
}

/** `info` is the value of the DEK-Info header. */
export function decryptPem(bytes: Uint8Array, info: string, passphrase: Uint8Array) {
  const [cipher, hex] = info.split(',') as [string, string];
  const iv = Buffer.from(hex, 'hex');
  return decrypt(pemKey(cipher, iv, passphrase), iv, bytes);
}
