import { Buffer as Library } from 'buffer/index.js';
import { invalidType, nodeError } from '../errors.ts';
import { hide, type AnyFunction } from '../plumbing.ts';

// The library is the Buffer of Node 12. This file adds what came after.

const Buffer = Library as unknown as typeof globalThis.Buffer;
const statics = Buffer as unknown as Record<string, AnyFunction>;
const methods = Buffer.prototype as Record<string, AnyFunction>;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

const isBase64Url = (encoding: unknown) =>
  typeof encoding === 'string' && encoding.toLowerCase() === 'base64url';
const isUtf8Name = (encoding: unknown) =>
  encoding === undefined || encoding === 'utf8' || encoding === 'utf-8';
const bytesOf = (input: ArrayBuffer | ArrayBufferView) =>
  ArrayBuffer.isView(input)
    ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
    : new Uint8Array(input);

/** Node's errors carry a code that programs test. */
function withCode(error: Error) {
  if (/^Unknown encoding/.test(error.message))
    return nodeError('ERR_UNKNOWN_ENCODING', error.message, TypeError);
  return error instanceof RangeError && !('code' in error)
    ? Object.assign(error, { code: 'ERR_OUT_OF_RANGE' })
    : error;
}

/** The library's base64 decoder already reads both alphabets. The first argument is data, never an encoding. */
function acceptBase64Url(owner: Record<string, AnyFunction>, name: string) {
  const original = owner[name]!;
  owner[name] = function (this: unknown, first: unknown, ...rest: unknown[]) {
    try {
      return original.call(
        this,
        first,
        ...rest.map((argument) => (isBase64Url(argument) ? 'base64' : argument)),
      );
    } catch (error) {
      throw withCode(error as Error);
    }
  };
}
for (const name of ['from', 'byteLength', 'alloc']) acceptBase64Url(statics, name);
for (const name of ['write', 'fill', 'indexOf', 'lastIndexOf', 'includes']) acceptBase64Url(methods, name);

const { from, isEncoding } = statics;
statics.from = (value: unknown, ...rest: unknown[]) => {
  if (typeof value === 'string' && isUtf8Name(rest[0]))
    return Object.setPrototypeOf(encoder.encode(value), Buffer.prototype);
  // The library reads half a pair, or a sign, where Node stops.
  if (typeof value === 'string' && rest[0] === 'hex') {
    const end = value.search(/[^\da-f]|$/i);
    return from!(value.slice(0, end - (end % 2)), 'hex');
  }
  if (typeof value === 'string' || Object(value) === value) return from!(value, ...rest);
  const error = invalidType(
    '',
    'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object',
    value,
  );
  throw Object.assign(error, { message: error.message.replace('""', 'first') });
};
statics.isEncoding = (encoding) => isBase64Url(encoding) || isEncoding!(encoding);
statics.copyBytesFrom = (view: Uint8Array, offset = 0, length = view.length) =>
  Buffer.from(bytesOf(view.subarray(offset, offset + length)));

const toString = methods.toString as AnyFunction;
methods.toLocaleString = methods.toString = function (
  this: Uint8Array,
  encoding?: string,
  start = 0,
  end?: number,
) {
  // A decoder refuses shared and resizable memory, and `slice` gives a copy that is neither.
  if (isUtf8Name(encoding))
    return decoder.decode(
      Uint8Array.prototype.slice.call(bytesOf(this), Math.max(start, 0), end && Math.max(end, 0)),
    );
  if (!isEncoding!(encoding) && !isBase64Url(encoding))
    throw withCode(new Error(`Unknown encoding: ${encoding}`));
  if (!isBase64Url(encoding)) return toString.call(this, encoding, start, end);
  return (toString.call(this, 'base64', start, end) as string)
    .replace(/=+$/, '')
    .replaceAll('+', '-')
    .replaceAll('/', '_');
};

// Undocumented, but fast parsers call them directly.
for (const encoding of ['utf8', 'ascii', 'latin1', 'base64', 'base64url', 'hex', 'ucs2']) {
  hide(methods, `${encoding}Slice`, function (this: Uint8Array, start: number, end: number) {
    return (methods.toString as AnyFunction).call(this, encoding, start, end);
  });
  hide(
    methods,
    `${encoding}Write`,
    function (this: Uint8Array, text: string, offset = 0, length = this.length - offset) {
      return methods.write!.call(this, text, offset, length, encoding);
    },
  );
}

const INSPECT_MAX_BYTES = 50;
hide(methods, Symbol.for('nodejs.util.inspect.custom'), function (this: Uint8Array) {
  const shown = Array.from(this.subarray(0, INSPECT_MAX_BYTES), (byte) => byte.toString(16).padStart(2, '0'));
  const more = this.length - shown.length;
  return `<Buffer ${shown.join(' ')}${more ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
});

function isUtf8(input: ArrayBuffer | ArrayBufferView) {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytesOf(input));
    return true;
  } catch {
    return false;
  }
}

const constants = { MAX_LENGTH: Number.MAX_SAFE_INTEGER, MAX_STRING_LENGTH: 2 ** 29 - 24 };

export default {
  ...{ Buffer, SlowBuffer: Buffer.alloc, Blob, File, atob, btoa, isUtf8, constants },
  isAscii: (input: ArrayBuffer | ArrayBufferView) => bytesOf(input).every((byte) => byte < 128),
  transcode: (source: Uint8Array, old: BufferEncoding, to: BufferEncoding) =>
    Buffer.from(Buffer.from(source).toString(old), to),
  kMaxLength: constants.MAX_LENGTH,
  kStringMaxLength: constants.MAX_STRING_LENGTH,
  INSPECT_MAX_BYTES,
};
