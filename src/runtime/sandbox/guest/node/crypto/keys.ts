import { checkObject, checkOneOf, checkString } from '../../checks.ts';
import { invalidType, invalidValue } from '../../errors.ts';
import { missing, unsupported } from '../../gaps.ts';
import { isAnyArrayBuffer } from '../buffer/encodings.ts';
import { keyObjects } from '../util/types.ts';
import { bytesOf, owned, wrongKeyType } from './bytes.ts';
import { domainOf } from './dsa.ts';
import { decodeKey, encoderFor, unreadable } from './key-encoding.ts';
import { checkedJwk, CURVES, findCurve, numberIn, pack, publicPart, typeOf, type Jwk } from './key-types.ts';

const materials = new WeakMap<KeyObject, Jwk | Buffer>();
export const jwkOf = (key: KeyObject) => materials.get(key) as Jwk;

export class KeyObject {
  static from(key: unknown) {
    if (!(key instanceof CryptoKey)) throw invalidType('key', 'an instance of CryptoKey', key);
    throw unsupported('crypto.KeyObject.from');
  }
  readonly #type: string;

  constructor(type: string, material: Jwk | Buffer) {
    if (!['secret', 'public', 'private'].includes(type)) throw invalidValue('type', type);
    if (typeof material !== 'object') throw invalidType('handle', 'of type object', material);
    this.#type = type;
    materials.set(this, material);
    keyObjects.add(this);
  }

  get [Symbol.toStringTag]() {
    return 'KeyObject';
  }
  get type() {
    return this.#type;
  }
  equals(other: KeyObject) {
    if (!(other instanceof KeyObject)) throw invalidType('otherKeyObject', 'an instance of KeyObject', other);
    return JSON.stringify(materials.get(this)) === JSON.stringify(materials.get(other));
  }
}
Object.assign(KeyObject.prototype, { toCryptoKey: missing('crypto.KeyObject.toCryptoKey') });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return (materials.get(this) as Buffer).length;
  }
  export(options: { format?: string } = {}) {
    checkObject('options', options);
    checkOneOf('options.format', options.format, [undefined, 'buffer', 'jwk']);
    const bytes = materials.get(this) as Buffer;
    return options.format === 'jwk' ? { kty: 'oct', k: pack(bytes) } : owned(bytes);
  }
}

export class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() {
    return typeOf(jwkOf(this));
  }
  get asymmetricKeyDetails() {
    const { kty, crv, n, e, pss } = jwkOf(this);
    if (kty === 'DSA') {
      const [modulusLength, divisorLength] = domainOf(jwkOf(this)).map((part) => part.toString(2).length);
      return { modulusLength, divisorLength };
    }
    if (kty === 'RSA')
      return { modulusLength: numberIn(n).toString(2).length, publicExponent: numberIn(e), ...pss };
    return kty === 'EC' ? { namedCurve: findCurve(CURVES, crv).name } : {};
  }
  export(options: object) {
    checkObject('options', options);
    return encoderFor('options', options, this.asymmetricKeyType, this.type === 'private')(jwkOf(this));
  }
}
class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

export const keyObjectFor = (key: Jwk) =>
  key.d ? new PrivateKeyObject('private', key) : new PublicKeyObject('public', key);
export const createSecretKey = (key: unknown, encoding?: string) =>
  new SecretKeyObject('secret', owned(bytesOf(key, encoding, 'key')));

const isBytes = (value: unknown) =>
  typeof value === 'string' || ArrayBuffer.isView(value) || isAnyArrayBuffer(value);

/** Node takes a key as an object, as PEM, or with its format in an options object. */
function readJwk(input: unknown, allowed: string[]): Jwk {
  const isBare = isBytes(input) || input instanceof KeyObject || input instanceof CryptoKey || !input;
  const {
    key,
    format = 'pem',
    type,
    encoding,
    passphrase,
  } = (isBare ? { key: input } : input) as Record<string, string>;
  if ((key as unknown) instanceof CryptoKey) throw unsupported('a CryptoKey in place of a KeyObject');
  if ((key as unknown) instanceof KeyObject) {
    const object = key as unknown as KeyObject;
    if (!allowed.length) throw invalidType('key', KEY_KINDS, key);
    if (!allowed.includes(object.type)) throw wrongKeyType(object.type, allowed.join(' or '));
    return jwkOf(object);
  }
  if (format === 'jwk') return checkedJwk(key);
  if (!isBytes(key))
    throw invalidType(isBare || typeof input !== 'object' ? 'key' : 'key.key', KEY_KINDS, key ?? input);
  if (format !== 'pem' && format !== 'der') throw invalidValue('options.format', format);
  if ((format === 'der' || type !== undefined) && !['pkcs1', 'pkcs8', 'spki', 'sec1'].includes(type!))
    throw invalidValue('options.type', type);
  if (passphrase !== undefined && !isBytes(passphrase)) throw invalidValue('options.passphrase', passphrase);
  return decodeKey(
    bytesOf(key, encoding),
    format,
    passphrase === undefined ? undefined : bytesOf(passphrase, encoding),
  );
}

const KEY_KINDS =
  'of type string or an instance of ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey';

export const publicJwk = (input: unknown, allowed = ['private', 'public']) =>
  publicPart(readJwk(input, allowed));

export function privateJwk(input: unknown, allowed = ['private']) {
  const { type } = Object(input) as { type?: string };
  if (type === 'spki') throw invalidValue('options.type', type);
  const key = readJwk(input, allowed);
  if (key.d) return key;
  if ((input as { format?: string }).format === 'jwk') checkString('key.d', key.d);
  throw unreadable();
}

export const keys = {
  ...{ KeyObject, createSecretKey },
  createPublicKey: (input: unknown) => keyObjectFor(publicJwk(input, ['private'])),
  createPrivateKey: (input: unknown) => keyObjectFor(privateJwk(input, [])),
};
