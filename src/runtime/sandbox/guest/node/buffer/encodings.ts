import { inspect, nativeError, nodeError } from '../../errors.ts';

export interface Encoding {
  name: BufferEncoding;
  encode(text: string): Uint8Array<ArrayBuffer>;
  decode(bytes: Uint8Array): string;
}

export const MAX_STRING_LENGTH = 2 ** 29 - 24;
/** How many arguments a call can safely take. */
const SPREAD = 8192;
const HEX = Array.from({ length: 256 }, (_entry, byte) => byte.toString(16).padStart(2, '0'));
const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function fromUnits(units: Uint8Array | Uint16Array) {
  let text = '';
  for (let at = 0; at < units.length; at += SPREAD)
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + SPREAD));
  return text;
}

function toUnits<T extends Uint8Array | Uint16Array>(units: T, text: string) {
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return units;
}

const toLatin1 = (text: string) => toUnits(new Uint8Array(text.length), text);
const toBase64 = (bytes: Uint8Array) => btoa(fromUnits(bytes));

/** Node reads digits from the low byte of each character. */
const narrowed = (text: string) => (/[\u0100-\uffff]/.test(text) ? fromUnits(toLatin1(text)) : text);

/** Node reads both alphabets, skips what is in neither, and stops at the padding. */
function fromBase64(text: string) {
  const digits = narrowed(text)
    .replace(/=.*/s, '')
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .replace(/[^a-z\d+/]/gi, '');
  return toLatin1(atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
}

function fromHex(given: string) {
  const text = narrowed(given);
  const bytes = new Uint8Array(text.search(/[^\da-f]|$/i) >> 1);
  return bytes.map((_byte, at) => parseInt(text.slice(2 * at, 2 * at + 2), 16));
}

const ENCODINGS: Encoding[] = [
  {
    name: 'utf8',
    encode: (text) => utf8Encoder.encode(text),
    // A decoder refuses shared and resizable memory, and a copy is neither.
    decode: (bytes) => utf8Decoder.decode(new Uint8Array(bytes)),
  },
  {
    name: 'utf16le',
    encode: (text) => new Uint8Array(toUnits(new Uint16Array(text.length), text).buffer),
    decode: (bytes) => fromUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
  },
  { name: 'latin1', encode: toLatin1, decode: fromUnits },
  { name: 'ascii', encode: toLatin1, decode: (bytes) => fromUnits(bytes.map((byte) => byte & 127)) },
  { name: 'base64', encode: fromBase64, decode: toBase64 },
  {
    name: 'base64url',
    encode: fromBase64,
    decode: (bytes) => toBase64(bytes).replaceAll('=', '').replaceAll('+', '-').replaceAll('/', '_'),
  },
  { name: 'hex', encode: fromHex, decode: (bytes) => bytes.reduce((text, byte) => text + HEX[byte], '') },
];

const byName = new Map<string, Encoding>(ENCODINGS.map((encoding) => [encoding.name, encoding]));
const ALIASES = {
  'utf-8': 'utf8',
  ucs2: 'utf16le',
  'ucs-2': 'utf16le',
  'utf-16le': 'utf16le',
  binary: 'latin1',
};
for (const [alias, name] of Object.entries(ALIASES)) byName.set(alias, byName.get(name)!);

export const findEncoding = (name: unknown) => byName.get(`${name}`.toLowerCase());

export function encodingNamed(name: unknown = 'utf8') {
  const encoding = findEncoding(name);
  if (encoding) return encoding;
  const shown = typeof name === 'object' && !ArrayBuffer.isView(name) ? inspect(name) : name;
  throw nodeError('ERR_UNKNOWN_ENCODING', `Unknown encoding: ${shown}`, TypeError);
}

export function decode(bytes: Uint8Array, encoding: Encoding) {
  if (bytes.length <= MAX_STRING_LENGTH) return encoding.decode(bytes);
  const limit = MAX_STRING_LENGTH.toString(16);
  throw nativeError('ERR_STRING_TOO_LONG', `Cannot create a string longer than 0x${limit} characters`);
}

/** Writes as many whole characters as fit. */
export function encodeInto(target: Uint8Array, text: unknown, { name, encode }: Encoding) {
  if (typeof text !== 'string')
    throw nativeError('ERR_INVALID_ARG_TYPE', 'argument must be a string', TypeError);
  const bytes = encode(text);
  let length = Math.min(bytes.length, target.length);
  if (name === 'utf16le') length -= length % 2;
  if (name === 'utf8') while (length && bytes[length]! >> 6 === 0b10) length--;
  target.set(bytes.subarray(0, length));
  return length;
}

export const isUint8Array = (value: unknown): value is Uint8Array =>
  ArrayBuffer.isView(value) && Reflect.get(Uint8Array.prototype, Symbol.toStringTag, value) === 'Uint8Array';

/** Only a real one lets the getter of its length through, whatever its prototype. */
export const isAnyArrayBuffer = (value: unknown): value is ArrayBuffer =>
  typeof value === 'object' &&
  !ArrayBuffer.isView(value) &&
  !Array.isArray(value) &&
  [ArrayBuffer, SharedArrayBuffer].some(({ prototype }) => {
    try {
      return Reflect.get(prototype, 'byteLength', value) >= 0;
    } catch {
      return false;
    }
  });

/** The same memory as a plain array of bytes. */
export const bytesIn = (input: ArrayBuffer | ArrayBufferView) =>
  ArrayBuffer.isView(input)
    ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
    : new Uint8Array(input);
