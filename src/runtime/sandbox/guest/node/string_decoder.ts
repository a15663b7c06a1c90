import { ANY_VIEW } from '../checks.ts';
import { invalidThis, invalidType } from '../errors.ts';
import { hide } from '../plumbing.ts';
import { bytesIn, decode, encodingNamed } from './buffer/encodings.ts';

interface Decoder {
  encoding: BufferEncoding;
  /** The start of a character, and how many bytes the whole of it has. */
  [HELD]: { bytes: Uint8Array; total: number };
  write(data: unknown): string;
}

const HELD = Symbol('held');
const NOTHING = { bytes: new Uint8Array(), total: 0 };

/** How many bytes at the end begin a character, and how many it needs in all. */
function unfinished(bytes: Uint8Array, encoding: string, held: number): [count: number, total: number] {
  const { length } = bytes;
  if (encoding.startsWith('base64')) return [length % 3, 3];
  if (encoding === 'utf16le') {
    const odd = length % 2;
    const endsInHalfPair = bytes[length - 1 - odd]! >> 2 === 0b110110;
    return endsInHalfPair && (!odd || (length === 3 && held > 1)) ? [2 + odd, 4] : [odd, 2];
  }
  for (let count = 1; encoding === 'utf8' && count <= Math.min(3, length); count++) {
    const leadingOnes = Math.clz32(~(bytes[length - count]! << 24));
    if (leadingOnes !== 1) return [leadingOnes > count && leadingOnes <= 4 ? count : 0, leadingOnes];
  }
  return [0, 0];
}

// A function and not a class, because iconv-lite calls it on an object of its own.
function StringDecoder(this: Decoder, encoding?: string | null) {
  this.encoding = encodingNamed(encoding === null || encoding === '' ? undefined : encoding).name;
  hide(this, HELD, NOTHING);
}

const methods = {
  write(data: unknown) {
    if (typeof data === 'string') return data;
    if (!ArrayBuffer.isView(data)) throw invalidType('buf', ANY_VIEW, data);
    if (!this?.[HELD]) throw invalidThis('StringDecoder');
    const held = this[HELD].bytes;
    const bytes = bytesIn(held.length ? Buffer.concat([held, bytesIn(data)]) : data);
    const [count, total] = unfinished(bytes, this.encoding, held.length);
    const end = bytes.length - count;
    this[HELD] = count ? { bytes: bytes.slice(end), total } : NOTHING;
    return decode(bytes.subarray(0, end), encodingNamed(this.encoding));
  },
  end(data?: unknown) {
    const text =
      (data === undefined ? '' : this.write(data)) + encodingNamed(this.encoding).decode(this[HELD].bytes);
    this[HELD] = NOTHING;
    return text;
  },
  text(data: Uint8Array, offset: number) {
    this[HELD] = NOTHING;
    return this.write(data.slice(offset));
  },
  get lastChar() {
    return Buffer.concat([this[HELD].bytes], 4);
  },
  get lastNeed() {
    return this[HELD].total - this[HELD].bytes.length;
  },
  get lastTotal() {
    return this[HELD].total;
  },
} satisfies ThisType<Decoder> & Record<string, unknown>;
Object.defineProperties(StringDecoder.prototype, Object.getOwnPropertyDescriptors(methods));

export default { StringDecoder };
