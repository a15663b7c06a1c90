import * as asn from 'asn1js';
import { nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { toBigInt } from './bytes.ts';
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
const EC = '1.2.840.10045.2.1';

const sequence = (...value: asn.BaseBlock[]) => new asn.Sequence({ value });
const integer = (value: bigint) => asn.Integer.fromBigInt(value);
const oid = (value: string) => new asn.ObjectIdentifier({ value });
const octets = (bytes: Uint8Array) => new asn.OctetString({ valueHex: new Uint8Array(bytes) });
const bits = (bytes: Uint8Array) => new asn.BitString({ valueHex: new Uint8Array(bytes) });
const tagged = (tagNumber: number, inner: asn.BaseBlock) =>
  new asn.Constructed({ idBlock: { tagClass: 3, tagNumber }, value: [inner] });
const der = (block: asn.BaseBlock) => Buffer.from(block.toBER());

const pkcs1 = (key: Jwk) =>
  sequence(
    ...(key.d
      ? [0n, ...RSA_FIELDS.map((field) => numberIn(key[field]))]
      : [numberIn(key.n), numberIn(key.e)]
    ).map(integer),
  );

const sec1 = (key: Jwk, ...curve: asn.BaseBlock[]) =>
  sequence(integer(1n), octets(unpack(key.d)), ...curve, tagged(1, bits(pointOf(key))));

function algorithmOf({ kty, crv }: Jwk) {
  if (kty === 'RSA') return sequence(oid(RSA), new asn.Null());
  return kty === 'EC'
    ? sequence(oid(EC), oid(findCurve(CURVES, crv).oid))
    : sequence(oid(findCurve(OCTET_CURVES, crv).oid));
}

const ENCODINGS: Record<string, { label(key: Jwk): string; write(key: Jwk): asn.BaseBlock }> = {
  pkcs1: { label: ({ d }) => `RSA ${d ? 'PRIVATE' : 'PUBLIC'} KEY`, write: pkcs1 },
  sec1: {
    label: () => 'EC PRIVATE KEY',
    write: (key) => sec1(key, tagged(0, oid(findCurve(CURVES, key.crv).oid))),
  },
  spki: {
    label: () => 'PUBLIC KEY',
    write: (key) =>
      sequence(algorithmOf(key), bits(key.n ? der(pkcs1(key)) : key.y ? pointOf(key) : unpack(key.x))),
  },
  pkcs8: {
    label: () => 'PRIVATE KEY',
    write: (key) =>
      sequence(
        integer(0n),
        algorithmOf(key),
        octets(der(key.n ? pkcs1(key) : key.y ? sec1(key) : octets(unpack(key.d)))),
      ),
  },
};

export function encodeKey(key: Jwk, { type = '', format = '', cipher = '' }) {
  if (format === 'jwk') return { ...key };
  if (cipher) throw unsupported('encrypted keys');
  const encoding = ENCODINGS[type];
  if (!encoding || !['pem', 'der'].includes(format))
    throw nodeError(
      'ERR_INVALID_ARG_VALUE',
      `The property 'options.${encoding ? 'format' : 'type'}' is invalid.`,
      TypeError,
    );
  const bytes = der(encoding.write(key));
  if (format === 'der') return bytes;
  const lines = bytes.toString('base64').replace(/.{1,64}/g, '$&\n');
  return `-----BEGIN ${encoding.label(key)}-----\n${lines}-----END ${encoding.label(key)}-----\n`;
}

const partsOf = (block: unknown) => (block as asn.Sequence).valueBlock.value;
const bytesIn = (block: unknown) => (block as asn.OctetString).valueBlock.valueHexView;
const oidIn = (block: unknown) => (block as asn.ObjectIdentifier | undefined)?.getValue?.();
const parse = (bytes: Uint8Array) => asn.fromBER(new Uint8Array(bytes)).result;

/** Tells the four encodings apart by their shape. */
function readKey(bytes: Uint8Array, knownCurve?: string): Jwk {
  const parts = partsOf(parse(bytes));
  const [first, second, third] = parts;
  if (second instanceof asn.Integer)
    return rsaKey(parts.slice(parts.length > 2 ? 1 : 0).map((part) => toBigInt(bytesIn(part))));
  if (second instanceof asn.OctetString)
    return curveKey(knownCurve ?? oidIn(partsOf(third)[0])!, { secret: bytesIn(second) });

  const isPublic = first instanceof asn.Sequence;
  const [algorithm, curve] = partsOf(isPublic ? first : second).map(oidIn);
  const content = bytesIn(isPublic ? second : third);
  if (algorithm === RSA || (algorithm === EC && !isPublic)) return readKey(content, curve);
  if (algorithm === EC) return curveKey(curve!, { point: content });
  return octetKey(algorithm!, isPublic ? { point: content } : { secret: bytesIn(parse(content)) });
}

export function decodeKey(bytes: Buffer, format = 'pem') {
  const [, label = '', base64] =
    /-----BEGIN ([A-Z ]*(?:KEY|CERTIFICATE))-----([^-]*)/.exec(bytes.toString()) ?? [];
  if (/ENCRYPTED|CERTIFICATE/.test(label + (base64 ?? '')))
    throw unsupported('encrypted keys and certificates');
  try {
    return readKey(format === 'der' ? bytes : Buffer.from(base64!, 'base64'));
  } catch {
    throw nodeError('ERR_OSSL_UNSUPPORTED', 'error:1E08010C:DECODER routines::unsupported');
  }
}
