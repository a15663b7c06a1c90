import { cbc, cfb, ctr, ecb, gcm } from '@noble/ciphers/aes.js';
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import des from 'des.js';
import { Transform, type TransformCallback, type TransformOptions } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { checkString } from '../../checks.ts';
import { invalidValue, nativeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { callable } from '../../plumbing.ts';
import { ciphers } from '../../recorded/constants.json';
import { encodingNamed } from '../buffer/encodings.ts';
import { bytesOf, inputOf, opensslError, owned, secretOf } from './bytes.ts';

const BLOCK = 16;
const TAG = 16;
const getCiphers = () => ciphers.split(' ');

const GCM_TAGS = [4, 8, 12, 13, 14, 15, 16];

interface Options extends TransformOptions {
  authTagLength?: number;
}

export function cipherNamed(given: string) {
  const name = given
    .toLowerCase()
    .replace(/^aes(\d+)$/, 'aes-$1-cbc')
    .replace(/^id-aes(\d+)-gcm$/, 'aes-$1-gcm');
  if (name === 'des-ede3-cbc' || name === 'des3')
    return { name: 'des-ede3-cbc', mode: 'des', keyLength: 24, ivLength: 8 };
  if (name === 'chacha20-poly1305') return { name, mode: name, keyLength: 32, ivLength: 12 };
  const [, bits, mode] = /^aes-(128|192|256)-(cbc|cfb|ctr|ecb|gcm)$/.exec(name) ?? [];
  if (mode) return { name, mode, keyLength: Number(bits) / 8, ivLength: { gcm: 12, ecb: 0 }[mode] ?? BLOCK };
  throw getCiphers().includes(name)
    ? unsupported(`the ${given} cipher`)
    : nativeError('ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
}

const wrongState = (operation: string) =>
  nativeError('ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);
const wrongTag = (length: number) =>
  nativeError('ERR_CRYPTO_INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`, TypeError);

function tripleDes(key: Uint8Array, iv: Uint8Array, padding: boolean) {
  const running = (type: string) => (data: Uint8Array) => {
    const cipher = des.CBC.instantiate(des.EDE).create({ type, key, iv, padding });
    return Uint8Array.from(cipher.update(data).concat(cipher.final()));
  };
  return { encrypt: running('encrypt'), decrypt: running('decrypt') };
}

/** The library works on whole messages, so each `update` works on all the input so far and gives what is new. */
abstract class Cipher extends Transform {
  protected input = Buffer.alloc(0);
  protected aad?: Buffer;
  protected tag?: Buffer;
  protected readonly tagLength?: number;
  protected isFinished = false;
  protected pads: boolean;
  protected readonly authenticates: boolean;
  protected readonly blockSize: number;
  readonly #mode: string;
  readonly #key: Buffer;
  readonly #iv: Buffer;
  #given = 0;
  #decoder?: StringDecoder;

  constructor(name: string, key: unknown, iv: unknown, options?: Options) {
    super(options);
    checkString('cipher', name);
    this.#key = owned(secretOf(key, options?.encoding));
    this.#iv = owned(bytesOf(iv === null ? '' : iv, undefined, 'iv'));
    const tagLength = (this.tagLength = options?.authTagLength ?? undefined);
    if (tagLength !== undefined && tagLength >>> 0 !== tagLength)
      throw invalidValue('options.authTagLength', tagLength);
    const { mode, keyLength, ivLength } = cipherNamed(name);
    this.#mode = mode;
    if (mode === 'gcm' ? !this.#iv.length : this.#iv.length !== ivLength)
      throw nativeError('ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector', TypeError);
    if (mode === 'gcm' && this.#iv.length < 8) throw unsupported('GCM with an IV of under 8 bytes');
    if (this.#key.length !== keyLength)
      throw nativeError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
    this.blockSize = { cbc: BLOCK, ecb: BLOCK, des: 8 }[mode] ?? 1;
    this.pads = this.blockSize > 1;
    this.authenticates = mode === 'gcm' || mode === 'chacha20-poly1305';
    if (this.authenticates && tagLength !== undefined) this.checkTagLength(tagLength);
  }

  protected checkTagLength(length: number) {
    const isPossible = this.#mode === 'gcm' ? GCM_TAGS.includes(length) : length > 0 && length <= TAG;
    if (!isPossible || length !== (this.tagLength ?? length)) throw wrongTag(length);
  }

  protected engine(padded = false) {
    const [key, iv, padding] = [this.#key, this.#iv, { disablePadding: !padded }];
    if (this.authenticates) return (this.#mode === 'gcm' ? gcm : chacha20poly1305)(key, iv, this.aad);
    if (this.#mode === 'des') return tripleDes(key, iv, padded);
    if (this.#mode === 'ecb') return ecb(key, padding);
    return this.#mode === 'cbc' ? cbc(key, iv, padding) : (this.#mode === 'ctr' ? ctr : cfb)(key, iv);
  }

  /** The output that the input so far settles. */
  protected abstract settled(): Uint8Array;
  protected abstract complete(): Uint8Array;

  #fresh(output: Uint8Array, encoding?: string, last = false) {
    const bytes = owned(output.subarray(this.#given));
    this.#given = output.length;
    if (!encoding || encoding === 'buffer') return bytes;
    // Three bytes make four characters of base64, so the odd ones wait for the next call.
    const { name } = encodingNamed(encoding);
    this.#decoder ??= new StringDecoder(name);
    if (Reflect.get(this.#decoder, 'encoding') !== name)
      throw nativeError('ERR_INTERNAL_ASSERTION', 'Cannot change encoding');
    return last ? this.#decoder.end(bytes) : this.#decoder.write(bytes);
  }
  update(data: unknown, inputEncoding?: string, outputEncoding?: string) {
    const bytes = inputOf(data, inputEncoding);
    if (this.isFinished) throw new Error('Trying to add data in unsupported state');
    this.input = Buffer.concat([this.input, bytes]);
    return this.#fresh(this.settled(), outputEncoding);
  }
  final(encoding?: string) {
    if (this.isFinished) throw nativeError('ERR_CRYPTO_INVALID_STATE', 'Invalid state');
    this.isFinished = true;
    return this.#fresh(this.complete(), encoding, true);
  }
  setAAD(aad: unknown, options?: { encoding?: string }) {
    const bytes = bytesOf(aad, options?.encoding, 'aadbuf');
    if (!this.authenticates || this.isFinished || this.input.length) throw wrongState('setAAD');
    this.aad = Buffer.concat([this.aad ?? Buffer.alloc(0), bytes]);
    return this;
  }
  setAutoPadding(pads = true) {
    if (this.isFinished) throw wrongState('setAutoPadding');
    this.pads = pads && this.blockSize > 1;
    return this;
  }
  override _transform(chunk: Buffer, encoding: string, done: TransformCallback) {
    done(null, this.update(chunk, encoding));
  }
  override _flush(done: TransformCallback) {
    try {
      this.push(this.final());
    } catch (error) {
      return done(error as Error);
    }
    done();
  }
}

const wrongLength = () => opensslError('1C80006B', 'wrong final block length');

class Cipheriv extends Cipher {
  protected settled() {
    const length = this.input.length - (this.input.length % this.blockSize);
    return length
      ? this.engine().encrypt(this.input.subarray(0, length)).subarray(0, length)
      : new Uint8Array();
  }
  protected complete() {
    if (!this.pads && this.input.length % this.blockSize) throw wrongLength();
    const output = this.engine(this.pads).encrypt(this.input);
    if (this.authenticates) this.tag = owned(output.subarray(-TAG).subarray(0, this.tagLength));
    return this.authenticates ? output.subarray(0, -TAG) : output;
  }
  getAuthTag() {
    if (!this.tag) throw wrongState('getAuthTag');
    return this.tag;
  }
}

class Decipheriv extends Cipher {
  protected settled() {
    // The last block is held back, because it may be padding.
    const length = Math.max(
      0,
      Math.floor((this.input.length - Number(this.pads)) / this.blockSize) * this.blockSize,
    );
    const part = this.input.subarray(0, length);
    if (!length) return part;
    // Both authenticated modes are stream ciphers, where encrypting again deciphers without needing the tag.
    return this.authenticates ? this.engine().encrypt(part).subarray(0, length) : this.engine().decrypt(part);
  }
  protected complete() {
    if (this.input.length % this.blockSize || (this.pads && !this.input.length)) throw wrongLength();
    if (this.authenticates) return this.#authenticated();
    try {
      return this.engine(this.pads).decrypt(this.input);
    } catch {
      throw opensslError('1C800064', 'bad decrypt');
    }
  }
  /** The library takes only a whole tag, so the tag is computed afresh and compared as far as it was given. */
  #authenticated() {
    const plain = this.settled();
    const tag = this.engine().encrypt(plain).subarray(-TAG);
    if (this.tag?.equals(tag.subarray(0, this.tag.length))) return plain;
    throw new Error('Unsupported state or unable to authenticate data');
  }
  setAuthTag(tag: unknown, encoding?: string) {
    const bytes = bytesOf(tag, encoding, 'buffer');
    if (!this.authenticates || this.isFinished || this.tag) throw wrongState('setAuthTag');
    this.checkTagLength(bytes.length);
    this.tag = owned(bytes);
    return this;
  }
}

export const ciphering = {
  ...{ Cipheriv: callable(Cipheriv), Decipheriv: callable(Decipheriv), getCiphers },
  createCipheriv: (...args: ConstructorParameters<typeof Cipheriv>) => new Cipheriv(...args),
  createDecipheriv: (...args: ConstructorParameters<typeof Cipheriv>) => new Decipheriv(...args),
};
