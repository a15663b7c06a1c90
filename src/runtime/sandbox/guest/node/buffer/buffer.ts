import type { InspectOptions } from 'node:util';
import { checkArray, checkInteger, checkNumber, checkString } from '../../checks.ts';
import { inspect, invalidType } from '../../errors.ts';
import { hide, inspectCustom } from '../../plumbing.ts';
import { deprecatedOutsidePackages } from '../../warnings.ts';
import { bytesIn, encodingNamed, findEncoding, isAnyArrayBuffer, isUint8Array } from './encodings.ts';
import { checkBytes, compareBytes, methods } from './methods.ts';
import { numberMethods, outOfBounds } from './numbers.ts';

export const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
export const printing = { maxBytes: 50 };

/** Makes the instances. `Buffer` itself is a function, because old packages call it without `new`. */
const Bytes = class extends Uint8Array {} as Uint8ArrayConstructor;

export function Buffer(value: unknown, encodingOrOffset?: unknown, length?: number) {
  deprecatedOutsidePackages(
    'DEP0005',
    'Buffer() is deprecated due to security and usability issues. Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
  );
  if (typeof value !== 'number') return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') checkString('string', value);
  return allocUnsafeSlow(value);
}
Buffer.poolSize = 8192;
// The bundler renames whatever shares its name with a global.
Object.defineProperty(Buffer, 'name', { value: 'Buffer' });

let pool = new ArrayBuffer(0);
let used = 0;

/** Small buffers share their memory as they do on Node, so code that misreads `.buffer` goes wrong here too. */
function pooled(size: number) {
  if (!size || size >= Buffer.poolSize >>> 1) return new Bytes(size);
  if (used + size > pool.byteLength) [pool, used] = [new ArrayBuffer(Buffer.poolSize), 0];
  const bytes = new Bytes(pool, used, size);
  used += Math.ceil(size / 8) * 8;
  return bytes;
}

function copyOf(items: ArrayLike<number>) {
  const bytes = pooled(items.length > 0 ? Math.trunc(items.length) : 0);
  if (bytes.length) bytes.set(items);
  return bytes;
}

function viewOf(memory: ArrayBuffer, offset: unknown, length: unknown) {
  const start = Number(offset) || 0;
  if (start > memory.byteLength) throw outOfBounds('offset');
  if (length === undefined) return new Bytes(memory, start);
  const size = Math.max(Number(length) || 0, 0);
  if (size > memory.byteLength - start) throw outOfBounds('length');
  return new Bytes(memory, start, size);
}

function from(value: unknown, encodingOrOffset?: unknown, length?: number): Uint8Array {
  if (typeof value === 'string') {
    const name = (typeof encodingOrOffset === 'string' && encodingOrOffset) || 'utf8';
    return copyOf(encodingNamed(name).encode(value));
  }
  if (typeof value === 'object' && value) {
    if (isAnyArrayBuffer(value)) return viewOf(value, encodingOrOffset, length);
    const inner: unknown = value.valueOf?.();
    if (inner !== value && (typeof inner === 'string' || (typeof inner === 'object' && inner)))
      return from(inner, encodingOrOffset, length);
    const { length: count, buffer, type, data } = value as Record<string, unknown>;
    if (count !== undefined || isAnyArrayBuffer(buffer))
      return copyOf(typeof count === 'number' ? (value as number[]) : []);
    if (type === 'Buffer' && Array.isArray(data)) return copyOf(data);
    const text: unknown = Reflect.get(value, Symbol.toPrimitive)?.call?.(value, 'string');
    if (typeof text === 'string') return from(text, encodingOrOffset);
  }
  const kinds = 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
  throw invalidType('first argument', kinds, value);
}

export function allocUnsafeSlow(size: unknown) {
  checkNumber('size', size, 0, MAX_LENGTH);
  return new Bytes(size);
}

Object.assign(Object.setPrototypeOf(Buffer, Uint8Array), {
  from,
  copyBytesFrom(view: Uint8Array, offset = 0, length = view?.length) {
    if (!ArrayBuffer.isView(view) || view instanceof DataView)
      throw invalidType('view', 'an instance of TypedArray', view);
    checkInteger('offset', offset, 0);
    checkInteger('length', length, 0);
    return copyOf(bytesIn(view.subarray(offset, offset + length)));
  },
  of: (...items: number[]) => new Bytes(items),
  alloc(size: unknown, fill?: string, encoding?: BufferEncoding) {
    const bytes = allocUnsafeSlow(size);
    return fill === undefined || !bytes.length
      ? bytes
      : Reflect.apply(methods.fill, bytes, [fill, 0, bytes.length, encoding]);
  },
  allocUnsafe(size: unknown) {
    checkNumber('size', size, 0, MAX_LENGTH);
    return pooled(Math.trunc(size));
  },
  allocUnsafeSlow,
  isBuffer: (value: unknown) => value instanceof Buffer,
  compare(a: unknown, b: unknown) {
    checkBytes('buf1', a);
    checkBytes('buf2', b);
    return compareBytes(a, b);
  },
  isEncoding: (name: unknown) => typeof name === 'string' && findEncoding(name) !== undefined,
  concat(list: Uint8Array[], length?: number) {
    checkArray('list', list);
    if (!list.length) return new Bytes(0);
    if (length !== undefined) checkInteger('length', length, 0);
    for (let at = 0; at < list.length; at++) if (!isUint8Array(list[at])) checkBytes(`list[${at}]`, list[at]);
    const whole = pooled(length ?? list.reduce((sum, { byteLength }) => sum + byteLength, 0));
    let at = 0;
    for (const bytes of list) {
      const fitting = bytes.byteLength > whole.length - at ? bytes.subarray(0, whole.length - at) : bytes;
      whole.set(fitting, at);
      at += fitting.byteLength;
    }
    return whole;
  },
  byteLength(value: unknown, encoding?: unknown) {
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    if (typeof value !== 'string')
      throw invalidType('string', 'of type string or an instance of Buffer or ArrayBuffer', value);
    const { name, encode } = findEncoding(encoding) ?? encodingNamed();
    // For these Node reckons from the length, without looking at the digits.
    if (name.startsWith('base64')) return (value.replace(/={1,2}$/, '').length * 3) >>> 2;
    return name === 'hex' ? value.length >>> 1 : encode(value).length;
  },
});

function print(this: Uint8Array, _depth?: number, options?: InspectOptions) {
  const shown = Array.from(this.subarray(0, printing.maxBytes), (byte) => byte.toString(16).padStart(2, '0'));
  const more = this.length - shown.length;
  const parts = [shown.join(' ') + (more ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : '')];
  // Listing the keys lists every index too, which takes too long for a large buffer.
  const keys = options && this.length < 2 ** 16 ? Object.keys(this).slice(this.length) : [];
  const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(this, key)]));
  if (keys.length)
    parts.push(inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2));
  return `<${this.constructor.name} ${parts.filter(Boolean).join(', ')}>`;
}

function subarray(this: Uint8Array, start?: number, end?: number) {
  const { buffer, byteOffset, length } = bytesIn(this).subarray(start, end);
  return new Bytes(buffer as ArrayBuffer, byteOffset, length);
}

Buffer.prototype = Object.assign(Bytes.prototype, numberMethods, methods, {
  constructor: Buffer,
  toLocaleString: methods.toString,
  inspect: print,
  subarray,
  slice: subarray,
});
hide(Buffer.prototype, inspectCustom, print);
hide(Buffer, Symbol.species, Bytes);
for (const [old, current] of Object.entries({ parent: 'buffer', offset: 'byteOffset' }))
  Object.defineProperty(Buffer.prototype, old, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? Reflect.get(this, current) : undefined;
    },
  });
