import * as asn from 'asn1js';
import { invalidValue, nativeError, nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import {
  bits,
  bytesIn,
  der,
  integer,
  numbersIn,
  octets,
  oid,
  oidIn,
  parse,
  partsOf,
  sequence,
  tagged,
} from './asn1.ts';
import { bytesOf, opensslError, toBigInt } from './bytes.ts';
import { dsaKey } from './dsa.ts';
import { decryptPem, decryptPkcs8, encryptPem, encryptPkcs8 } from './key-encryption.ts';
import {
  curveKey,
  CURVES,
  findCurve,
  numberIn,
  OCTET_CURVES,
  octetKey,
  pointOf,
  RSA_FIELDS,
  rsaKey,
  unpack,
  type Jwk,
} from './key-types.ts';

const RSA = '1.2.840.113549.1.1.1';
const RSA_PSS = '1.2.840.113549.1.1.10';
const DSA = '1.2.840.10040.4.1';
const EC = '1.2.840.10045.2.1';

const LIMITED_PSS = 'reading or writing an RSA-PSS key with parameters';

const pkcs1 = (key: Jwk) =>
  sequence(
    ...(key.d
      ? [0n, ...RSA_FIELDS.map((field) => numberIn(key[field]))]
      : [numberIn(key.n), numberIn(key.e)]
    ).map(integer),
  );

const sec1 = (key: Jwk, ...curve: asn.BaseBlock[]) =>
  sequence(integer(1n), octets(unpack(key.d)), ...curve, tagged(1, bits(pointOf(key))));

function algorithmOf({ kty, crv, pss, domain }: Jwk) {
  if (pss?.hashAlgorithm) throw unsupported(LIMITED_PSS);
  if (pss) return sequence(oid(RSA_PSS));
  if (domain) return sequence(oid(DSA), parse(unpack(domain)));
  if (kty === 'RSA') return sequence(oid(RSA), new asn.Null());
  return kty === 'EC'
    ? sequence(oid(EC), oid(findCurve(CURVES, crv).oid))
    : sequence(oid(findCurve(OCTET_CURVES, crv).oid));
}

function publicBytes(key: Jwk) {
  if (key.kty === 'RSA') return der(pkcs1(key));
  if (key.kty === 'DSA') return der(integer(numberIn(key.x)));
  return key.kty === 'EC' ? pointOf(key) : unpack(key.x);
}

function privateBlock(key: Jwk) {
  if (key.kty === 'RSA') return pkcs1(key);
  if (key.kty === 'DSA') return integer(numberIn(key.d));
  return key.kty === 'EC' ? sec1(key) : octets(unpack(key.d));
}

const ENCODINGS: Record<string, { label(key: Jwk): string; write(key: Jwk): asn.BaseBlock }> = {
  pkcs1: { label: ({ d }) => `RSA ${d ? 'PRIVATE' : 'PUBLIC'} KEY`, write: pkcs1 },
  sec1: {
    label: () => 'EC PRIVATE KEY',
    write: (key) => sec1(key, tagged(0, oid(findCurve(CURVES, key.crv).oid))),
  },
  spki: {
    label: () => 'PUBLIC KEY',
    write: (key) => sequence(algorithmOf(key), bits(publicBytes(key))),
  },
  pkcs8: {
    label: () => 'PRIVATE KEY',
    write: (key) => sequence(integer(0n), algorithmOf(key), octets(der(privateBlock(key)))),
  },
};

const incompatible = (type: string, reason: string) =>
  nodeError('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${type} ${reason}.`);

/** Checks the options called `name`, and gives the function that writes a key of `keyType` as they ask. */
export function encoderFor(name: string, options: object, keyType: string, isPrivate: boolean) {
  const { type, format, cipher, passphrase } = options as Record<string, string | undefined>;
  if (format === 'jwk') {
    if (passphrase !== undefined) throw incompatible('jwk', 'does not support encryption');
    return (key: Jwk) => {
      if (!key.pss && !key.domain) return { ...key };
      throw nativeError('ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
    };
  }
  if (format?.startsWith?.('raw-')) throw unsupported('raw key formats');
  if (format !== 'pem' && format !== 'der') throw invalidValue(`${name}.format`, format);
  if (!(isPrivate ? ['pkcs1', 'pkcs8', 'sec1'] : ['pkcs1', 'spki']).includes(type!))
    throw invalidValue(`${name}.type`, type);
  const only = { pkcs1: 'RSA', sec1: 'EC' }[type!];
  if (only && only.toLowerCase() !== keyType) throw incompatible(type!, `can only be used for ${only} keys`);
  const isEncrypted = isPrivate && cipher !== undefined && cipher !== null;
  if (isEncrypted ? typeof cipher !== 'string' : isPrivate && passphrase !== undefined)
    throw invalidValue(`${name}.cipher`, cipher);
  if (isEncrypted && only && format === 'der') throw incompatible(type!, 'does not support encryption');
  if (isEncrypted && typeof passphrase !== 'string' && !ArrayBuffer.isView(passphrase))
    throw invalidValue(`${name}.passphrase`, passphrase);

  return (key: Jwk) => {
    const { label, write } = ENCODINGS[type!]!;
    let [title, headers, bytes] = [label(key), '', der(write(key))];
    if (isEncrypted && only) ({ headers, bytes } = encryptPem(bytes, cipher, bytesOf(passphrase)));
    else if (isEncrypted)
      [title, bytes] = [`ENCRYPTED ${title}`, encryptPkcs8(bytes, cipher, bytesOf(passphrase))];
    if (format === 'der') return bytes;
    const lines = bytes.toString('base64').replace(/.{1,64}/g, '$&\n');
    return `-----BEGIN ${title}-----\n${headers}${lines}-----END ${title}-----\n`;
  };
}

/** Tells the four encodings apart by their shape. */
function readKey(bytes: Uint8Array, knownCurve?: string): Jwk {
  const parts = partsOf(parse(bytes));
  const [first, second, third] = parts;
  if (second instanceof asn.Integer && parts.length === 6) {
    const numbers = numbersIn(bytes);
    return dsaKey(numbers.slice(1, 4), { secret: numbers[5] });
  }
  if (second instanceof asn.Integer)
    return rsaKey(parts.slice(parts.length > 2 ? 1 : 0).map((part) => toBigInt(bytesIn(part))));
  if (second instanceof asn.OctetString)
    return curveKey(knownCurve ?? oidIn(partsOf(third)[0])!, { secret: bytesIn(second) });

  const isPublic = first instanceof asn.Sequence;
  const [name, parameters] = partsOf(isPublic ? first : second);
  const [algorithm, curve] = [oidIn(name), oidIn(parameters)];
  const content = bytesIn(isPublic ? second : third);
  if (algorithm === RSA_PSS && parameters) throw unsupported(LIMITED_PSS);
  if (algorithm === RSA_PSS) return { ...readKey(content), pss: {} };
  if (algorithm === DSA)
    return dsaKey(numbersIn(der(parameters!)), {
      [isPublic ? 'value' : 'secret']: toBigInt(bytesIn(parse(content))),
    });
  if (algorithm === RSA || (algorithm === EC && !isPublic)) return readKey(content, curve);
  if (algorithm === EC) return curveKey(curve!, { point: content });
  return octetKey(algorithm!, isPublic ? { point: content } : { secret: bytesIn(parse(content)) });
}

export const unreadable = () => opensslError('1E08010C', 'unsupported');

/** A certificate holds its public key in the seventh field, or the sixth if it gives no version. */
function keyInCertificate(bytes: Uint8Array) {
  const fields = partsOf(partsOf(parse(bytes))[0]);
  return der(fields[fields[0] instanceof asn.Integer ? 5 : 6]!);
}

export function decodeKey(input: Buffer, format: string, passphrase?: Buffer) {
  const pem = /-----BEGIN ([A-Z ]*(?:KEY|CERTIFICATE))-----\s+(?:Proc-Type.*\s+DEK-Info: (\S+))?([^-]*)/;
  const [, label, info, base64] = (format === 'pem' && pem.exec(input.toString())) || [];
  function secret() {
    if (passphrase) return passphrase;
    if (format === 'pem') throw opensslError('07880109', 'interrupted or cancelled');
    throw nativeError('ERR_MISSING_PASSPHRASE', 'Passphrase required for encrypted key', TypeError);
  }
  try {
    let bytes: Uint8Array = format === 'der' ? input : Buffer.from(base64!, 'base64');
    if (info) bytes = decryptPem(bytes, info, secret());
    if (label === 'CERTIFICATE') bytes = keyInCertificate(bytes);
    const [first, second] = partsOf(parse(bytes));
    const isEncrypted = first instanceof asn.Sequence && second instanceof asn.OctetString;
    return readKey(isEncrypted ? decryptPkcs8(bytes, secret()) : bytes);
  } catch (error) {
    throw /OSSL|PASSPHRASE|SANDBOX/.test((error as { code: string }).code) ? error : unreadable();
  }
}
