import { nodeError } from '../../errors.ts';
import { viaCallback } from '../../event-loop.ts';
import { missing } from '../../gaps.ts';
import { hide, popCallback, promisifyCustom } from '../../plumbing.ts';
import { keyObjects } from '../util/types.ts';
import { bytesOf } from './bytes.ts';
import { decodeKey, encodeKey } from './key-encoding.ts';
import { CURVES, findCurve, generate, numberIn, pack, publicPart, type Jwk } from './key-types.ts';
import { randomBytes } from './random.ts';

const materials = new WeakMap<KeyObject, Jwk | Buffer>();
export const jwkOf = (key: KeyObject) => materials.get(key) as Jwk;

class KeyObject {
  static from = missing('crypto.KeyObject.from');

  constructor(material: Jwk | Buffer) {
    materials.set(this, material);
    keyObjects.add(this);
  }

  get [Symbol.toStringTag]() {
    return 'KeyObject';
  }
  get type() {
    return Buffer.isBuffer(materials.get(this)) ? 'secret' : jwkOf(this).d ? 'private' : 'public';
  }
  get symmetricKeySize() {
    return (materials.get(this) as Buffer).length;
  }
  get asymmetricKeyType() {
    const { kty, crv } = jwkOf(this);
    return (kty === 'OKP' ? crv : kty)?.toLowerCase();
  }
  get asymmetricKeyDetails() {
    const { kty, crv, n, e } = jwkOf(this);
    if (kty === 'RSA') return { modulusLength: numberIn(n).toString(2).length, publicExponent: numberIn(e) };
    return kty === 'EC' ? { namedCurve: findCurve(CURVES, crv).name } : kty && {};
  }

  export(options: { format?: string } = {}) {
    const material = materials.get(this)!;
    if (!Buffer.isBuffer(material)) return encodeKey(material, options);
    return options.format === 'jwk' ? { kty: 'oct', k: pack(material) } : Buffer.from(material);
  }
  equals(other: KeyObject) {
    return JSON.stringify(materials.get(this)) === JSON.stringify(materials.get(other));
  }
  toCryptoKey = missing('crypto.KeyObject.toCryptoKey');
}

/** Node takes a key as an object, as PEM, or with its format in an options object. */
function readJwk(input: unknown): Jwk {
  const {
    key = input,
    format,
    encoding,
  } = (input instanceof Uint8Array ? {} : Object(input)) as Record<string, string | undefined>;
  if (key instanceof KeyObject && key.type !== 'secret') return jwkOf(key);
  return format === 'jwk' ? (key as Jwk) : decodeKey(bytesOf(key, encoding, 'key'), format);
}

export const createPublicKey = (input: unknown) => new KeyObject(publicPart(readJwk(input)));

export function createPrivateKey(input: unknown) {
  const jwk = readJwk(input);
  if (!jwk.d) throw nodeError('ERR_OSSL_UNSUPPORTED', 'error:1E08010C:DECODER routines::unsupported');
  return new KeyObject(jwk);
}

function generateKeyPairSync(
  type: string,
  options: { publicKeyEncoding?: object; privateKeyEncoding?: object; namedCurve?: string } = {},
) {
  const jwk = generate(type, options);
  const as = (key: Jwk, encoding?: object) => (encoding ? encodeKey(key, encoding) : new KeyObject(key));
  return {
    publicKey: as(publicPart(jwk), options.publicKeyEncoding),
    privateKey: as(jwk, options.privateKeyEncoding),
  };
}

function generateKeyPair(type: string, ...rest: unknown[]) {
  const callback = popCallback(rest)!;
  viaCallback(
    () => generateKeyPairSync(type, rest[0] as object),
    (error, pair) => callback(error, pair?.publicKey, pair?.privateKey),
  );
}
hide(generateKeyPair, promisifyCustom, async (...args: [string]) => generateKeyPairSync(...args));

export const keys = {
  ...{ KeyObject, createPublicKey, createPrivateKey, generateKeyPair, generateKeyPairSync },
  createSecretKey: (key: unknown, encoding?: string) =>
    new KeyObject(Buffer.from(bytesOf(key, encoding, 'key'))),
  generateKeySync: (_type: string, { length }: { length: number }) => new KeyObject(randomBytes(length >> 3)),
};
