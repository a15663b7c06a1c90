import { checkInteger, checkString } from '../../checks.ts';
import { invalidType, invalidValue, nativeError, nodeError, outOfRange } from '../../errors.ts';
import { bytesIn, decode, encodeInto, encodingNamed, isUint8Array } from './encodings.ts';
import { outOfBounds } from './numbers.ts';

export const BYTES = 'an instance of Buffer or Uint8Array';

export function checkBytes(name: string, value: unknown): asserts value is Uint8Array {
  if (!isUint8Array(value)) throw invalidType(name, BYTES, value);
}

function part(bytes: Uint8Array, start?: number, end?: number) {
  if (!ArrayBuffer.isView(bytes))
    throw nativeError('ERR_INVALID_ARG_TYPE', 'argument must be a buffer', TypeError);
  return bytesIn(bytes).subarray(start, end);
}

const toInteger = (value: unknown) => (Number.isFinite(Number(value)) ? Math.floor(Number(value)) : 0);

export function compareBytes(a: Uint8Array, b: Uint8Array) {
  const length = Math.min(a.length, b.length);
  for (let at = 0; at < length; at++) if (a[at] !== b[at]) return Math.sign(a[at]! - b[at]!);
  return Math.sign(a.length - b.length);
}

function search(bytes: Uint8Array, forwards: boolean, value: unknown, from?: unknown, encoding?: unknown) {
  if (!ArrayBuffer.isView(bytes))
    throw invalidType('buffer', 'an instance of Buffer, TypedArray, or DataView', bytes);
  if (typeof from === 'string') [from, encoding] = [undefined, from];
  if (typeof value !== 'number' && typeof value !== 'string' && !isUint8Array(value))
    throw invalidType('value', `one of type number or string or ${BYTES}`, value);
  const wanted =
    typeof value === 'string'
      ? encodingNamed(encoding).encode(value)
      : typeof value === 'number'
        ? Uint8Array.of(value)
        : value;

  const given = Math.trunc(+(from as number));
  const offset = Number.isNaN(given)
    ? forwards
      ? 0
      : bytes.length
    : given < 0
      ? given + bytes.length
      : given;
  if (!wanted.length) return Math.min(Math.max(offset, 0), bytes.length);
  // UTF-16 is matched only at whole units.
  const unit = typeof value !== 'number' && /^u(cs-?2|tf-?16le)$/i.test(encoding as string) ? 2 : 1;
  const length = wanted.length - (wanted.length % unit);
  const last = bytes.length - length;
  let at = forwards ? Math.max(offset, 0) : Math.min(offset, last);
  for (at -= at & (unit - 1); length && at >= 0 && at <= last; at += forwards ? unit : -unit) {
    let matched = 0;
    while (matched < length && bytes[at + matched] === wanted[matched]) matched++;
    if (matched === length) return at;
  }
  return -1;
}

function swap<T extends Uint8Array>(bytes: T, size: number) {
  if (bytes.length % size)
    throw nodeError(
      'ERR_INVALID_BUFFER_SIZE',
      `Buffer size must be a multiple of ${8 * size}-bits`,
      RangeError,
    );
  const plain = bytesIn(bytes);
  for (let at = 0; at < bytes.length; at += size) plain.subarray(at, at + size).reverse();
  return bytes;
}

function patternOf(value: unknown, encoding: unknown) {
  if (typeof value !== 'string')
    return ArrayBuffer.isView(value) ? bytesIn(value) : Uint8Array.of(value as number);
  if (encoding !== undefined && encoding !== null) checkString('encoding', encoding);
  const { encode } = encodingNamed(encoding || 'utf8');
  return value ? encode(value) : Uint8Array.of(0);
}

/** Undocumented, but fast parsers call `utf8Slice` and its relatives directly. */
const directMethods = (name: string) => ({
  [`${name}Slice`](this: Uint8Array, start = 0, end = this.length) {
    if (start < 0 || end < 0 || end > this.length)
      throw nativeError('ERR_OUT_OF_RANGE', 'Index out of range', RangeError);
    if (start > this.length) throw outOfBounds();
    return decode(part(this, start, end), encodingNamed(name));
  },
  [`${name}Write`](this: Uint8Array, text: string, offset = 0, length = this.length - offset) {
    if (offset < 0 || offset > this.length) throw outOfBounds('offset');
    const isStrict = ['utf8', 'ascii', 'latin1'].includes(name);
    if (length < 0 || (isStrict && offset + length > this.length)) throw outOfBounds('length');
    return encodeInto(part(this, offset, offset + length), text, encodingNamed(name));
  },
});

export const methods = Object.assign(
  {
    copy(
      this: Uint8Array,
      target: Uint8Array,
      targetStart = 0,
      sourceStart = 0,
      sourceEnd = this.byteLength,
    ) {
      if (!ArrayBuffer.isView(this)) throw invalidType('source', BYTES, this);
      if (!ArrayBuffer.isView(target)) throw invalidType('target', BYTES, target);
      const [to, start, end] = [toInteger(targetStart), toInteger(sourceStart), toInteger(sourceEnd)];
      if (to < 0) throw outOfRange('targetStart', '>= 0', to);
      if (start < 0 || start > this.byteLength)
        throw outOfRange('sourceStart', `>= 0 && <= ${this.byteLength}`, start);
      if (end < 0) throw outOfRange('sourceEnd', '>= 0', end);
      if (to >= target.byteLength) return 0;
      const copied = part(this, start, Math.min(end, start + target.byteLength - to));
      bytesIn(target).set(copied, to);
      return copied.length;
    },
    toString(this: Uint8Array, encoding?: unknown, start = 0, end = this.length) {
      const bytes = part(this, Math.max(start, 0), Math.max(end, 0));
      return bytes.length ? decode(bytes, encodingNamed(encoding)) : '';
    },
    equals(this: Uint8Array, other: unknown) {
      checkBytes('otherBuffer', other);
      return this.length === other.length && !compareBytes(this, other);
    },
    compare(
      this: Uint8Array,
      target: unknown,
      targetStart = 0,
      targetEnd?: number,
      start = 0,
      end = this.length,
    ) {
      checkBytes('target', target);
      checkInteger('targetStart', targetStart, 0);
      if (targetEnd !== undefined) checkInteger('targetEnd', targetEnd, 0, target.length);
      checkInteger('sourceStart', start, 0);
      checkInteger('sourceEnd', end, 0, this.length);
      return compareBytes(part(this, start, end), part(target, targetStart, targetEnd));
    },
    indexOf(this: Uint8Array, value: unknown, from?: unknown, encoding?: unknown) {
      return search(this, true, value, from, encoding);
    },
    lastIndexOf(this: Uint8Array, value: unknown, from?: unknown, encoding?: unknown) {
      return search(this, false, value, from, encoding);
    },
    includes(this: Uint8Array, value: unknown, from?: unknown, encoding?: unknown) {
      return search(this, true, value, from, encoding) >= 0;
    },
    fill(
      this: Uint8Array,
      value: unknown,
      offset?: number | string,
      end?: number | string,
      encoding?: unknown,
    ) {
      if (typeof value === 'string') {
        if (offset === undefined || typeof offset === 'string') [encoding, offset] = [offset, undefined];
        else if (typeof end === 'string') [encoding, end] = [end, undefined];
      }
      const pattern = patternOf(value, encoding);
      if (offset === undefined) [offset, end] = [0, undefined];
      checkInteger('offset', offset, 0);
      if (end !== undefined) checkInteger('end', end, 0, this.length);
      if (this.length > this.byteLength) throw outOfBounds();
      const target = part(this, offset, end);
      if (!target.length) return this;
      if (!pattern.length) throw invalidValue('value', value);
      target.set(pattern.subarray(0, target.length));
      for (let filled = pattern.length; filled < target.length; filled *= 2)
        target.copyWithin(filled, 0, filled);
      return this;
    },
    write(
      this: Uint8Array,
      text: unknown,
      offset?: number | string,
      length?: number | string,
      encoding?: unknown,
    ) {
      if (offset === undefined) [offset, length, encoding] = [0, undefined, undefined];
      else if (length === undefined && typeof offset === 'string') [offset, encoding] = [0, offset];
      checkInteger('offset', offset, 0, this.length);
      if (typeof length === 'string') [length, encoding] = [undefined, length];
      if (length !== undefined) checkInteger('length', length, 0, this.length);
      const found = encodingNamed(encoding || 'utf8');
      return encodeInto(part(this, offset, offset + (length ?? this.length)), text, found);
    },
    toJSON(this: Uint8Array) {
      return { type: 'Buffer', data: [...this] };
    },
  },
  ...[2, 4, 8].map((size) => ({
    [`swap${8 * size}`](this: Uint8Array) {
      return swap(this, size);
    },
  })),
  ...['utf8', 'ascii', 'latin1', 'base64', 'base64url', 'hex', 'ucs2'].map(directMethods),
) as unknown as Buffer;
