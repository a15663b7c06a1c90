import { cbc, cfb, ctr, ecb, gcm } from '@noble/ciphers/aes.js';
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { Transform, type TransformCallback } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { nodeError } from '../../errors.ts';
import { unsupported } from '../../gaps.ts';
import { ciphers } from '../../recorded/constants.json';
import { bytesOf } from './bytes.ts';

const BLOCK = 16;
const TAG = 16;
const getCiphers = () => ciphers.split(' ');

function parseName(name: string) {
  const plain = name.toLowerCase().replace(/^aes(\d+)$/, 'aes-$1-cbc');
  if (plain === 'chacha20-poly1305') return { mode: plain, keyLength: 32, ivLength: 12 };
  const [, bits, mode] = /^aes-(128|192|256)-(cbc|cfb|ctr|ecb|gcm)$/.exec(plain) ?? [];
  if (mode)
    return {
      mode,
      keyLength: Number(bits) / 8,
      ivLength: mode === 'gcm' ? undefined : mode === 'ecb' ? 0 : BLOCK,
    };
  throw getCiphers().includes(plain)
    ? unsupported(`the ${name} cipher`)
    : nodeError('ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
}

/** The library works on whole messages, so each `update` works on all the input so far and gives what is new. */
abstract class Cipher extends Transform {
  protected input = Buffer.alloc(0);
  protected aad?: Buffer;
  protected tag?: Buffer;
  protected pads: boolean;
  protected readonly authenticates: boolean;
  protected readonly blockSize: number;
  readonly #mode: string;
  readonly #key: Buffer;
  readonly #iv: Buffer;
  #given = 0;
  #decoder?: StringDecoder;

  constructor(name: string, key: unknown, iv: unknown) {
    super();
    const { mode, keyLength, ivLength } = parseName(name);
    this.#mode = mode;
    this.#key = Buffer.from(bytesOf(key, undefined, 'key'));
    this.#iv = Buffer.from(bytesOf(iv === null ? '' : iv, undefined, 'iv'));
    if (this.#iv.length !== (ivLength ?? (this.#iv.length || 12)))
      throw nodeError('ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector', TypeError);
    if (this.#key.length !== keyLength)
      throw nodeError('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
    this.pads = mode === 'cbc' || mode === 'ecb';
    this.blockSize = this.pads ? BLOCK : 1;
    this.authenticates = mode === 'gcm' || mode === 'chacha20-poly1305';
  }

  protected engine(padded = false) {
    const [key, iv, padding] = [this.#key, this.#iv, { disablePadding: !padded }];
    if (this.authenticates) return (this.#mode === 'gcm' ? gcm : chacha20poly1305)(key, iv, this.aad);
    if (this.#mode === 'ecb') return ecb(key, padding);
    return this.#mode === 'cbc' ? cbc(key, iv, padding) : (this.#mode === 'ctr' ? ctr : cfb)(key, iv);
  }

  /** The output that the input so far settles. */
  protected abstract settled(): Uint8Array;
  protected abstract complete(): Uint8Array;

  #fresh(output: Uint8Array, encoding?: string, last = false) {
    const bytes = Buffer.from(output.subarray(this.#given));
    this.#given = output.length;
    if (!encoding || !Buffer.isEncoding(encoding)) return bytes;
    // Three bytes make four characters of base64, so the odd ones wait for the next call.
    this.#decoder ??= new StringDecoder(encoding === 'base64url' ? 'base64' : encoding);
    const text = last ? this.#decoder.end(bytes) : this.#decoder.write(bytes);
    return encoding === 'base64url' ? Buffer.from(text, 'base64').toString(encoding) : text;
  }
  update(data: unknown, inputEncoding?: string, outputEncoding?: string) {
    this.input = Buffer.concat([this.input, bytesOf(data, inputEncoding)]);
    return this.#fresh(this.settled(), outputEncoding);
  }
  final(encoding?: string) {
    return this.#fresh(this.complete(), encoding, true);
  }
  setAAD(aad: unknown) {
    this.aad = bytesOf(aad);
    return this;
  }
  setAutoPadding(pads = true) {
    this.pads = pads && this.blockSize > 1;
    return this;
  }
  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback) {
    done(null, this.update(chunk));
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

const wrongLength = () =>
  nodeError(
    'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH',
    'error:1C80006B:Provider routines::wrong final block length',
  );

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
    if (this.authenticates) this.tag = Buffer.from(output.subarray(-TAG));
    return this.authenticates ? output.subarray(0, -TAG) : output;
  }
  getAuthTag() {
    if (!this.tag) throw nodeError('ERR_CRYPTO_INVALID_STATE', 'Invalid state for operation getAuthTag');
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
    if (this.input.length % this.blockSize) throw wrongLength();
    if (this.tag && this.tag.length !== TAG) throw unsupported('short authentication tags');
    try {
      return this.engine(this.pads).decrypt(Buffer.concat([this.input, this.tag ?? Buffer.alloc(0)]));
    } catch {
      throw this.authenticates
        ? new Error('Unsupported state or unable to authenticate data')
        : nodeError('ERR_OSSL_BAD_DECRYPT', 'error:1C800064:Provider routines::bad decrypt');
    }
  }
  setAuthTag(tag: unknown, encoding?: string) {
    this.tag = bytesOf(tag, encoding);
    return this;
  }
}

export const ciphering = {
  ...{ Cipheriv, Decipheriv, getCiphers },
  createCipheriv: (name: string, key: unknown, iv: unknown) => new Cipheriv(name, key, iv),
  createDecipheriv: (name: string, key: unknown, iv: unknown) => new Decipheriv(name, key, iv),
};
