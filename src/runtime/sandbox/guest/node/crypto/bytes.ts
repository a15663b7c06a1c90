import { ANY_VIEW } from '../../checks.ts';
import { invalidType, invalidValue, nativeError, nodeError } from '../../errors.ts';
import { isAnyArrayBuffer } from '../buffer/encodings.ts';
import { types } from '../util/types.ts';

export const BINARY = 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView';

export function bytesOf(data: unknown, encoding?: string, name = 'data'): Buffer {
  if (typeof data === 'string')
    return Buffer.from(data, Buffer.isEncoding(encoding!) ? (encoding as BufferEncoding) : undefined);
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (isAnyArrayBuffer(data)) return Buffer.from(data);
  throw invalidType(name, `of type string or ${BINARY}`, data);
}

/** What is fed to a hash, a cipher or a signature may not be a bare ArrayBuffer. */
export function inputOf(data: unknown, encoding?: string, name = 'data') {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw invalidType(name, `of type string or ${ANY_VIEW}`, data);
  if (typeof data === 'string' && encoding === 'hex' && data.length % 2)
    throw invalidValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  return bytesOf(data, encoding);
}

export function binaryOf(data: unknown, name: string) {
  if (!ArrayBuffer.isView(data) && !isAnyArrayBuffer(data)) throw invalidType(name, BINARY, data);
  return bytesOf(data);
}

export function wrongKeyType(type: string, expected: string) {
  const message = `Invalid key object type ${type}, expected ${expected}.`;
  return nodeError('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', message, TypeError);
}

export function secretOf(key: unknown, encoding?: string, name = 'key') {
  if (!types.isKeyObject(key)) return bytesOf(key, encoding, name);
  const object = key as { type: string; export(): Buffer };
  if (object.type !== 'secret') throw wrongKeyType(object.type, 'secret');
  return object.export();
}

export const encoded = (bytes: Uint8Array, encoding?: string) =>
  encoding && Buffer.isEncoding(encoding) ? Buffer.from(bytes).toString(encoding) : owned(bytes);

/** A copy with memory of its own, as Node's results have. */
export const owned = (bytes: Uint8Array) => Buffer.from(new Uint8Array(bytes).buffer);

export const toBigInt = (bytes: Uint8Array) => BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);

export function fromBigInt(value: bigint, length = 0) {
  const hex = value.toString(16);
  return owned(Buffer.from(hex.padStart(Math.max(2 * length, hex.length + (hex.length % 2)), '0'), 'hex'));
}

const LIBRARIES: Record<string, [name: string, inCode: string]> = {
  '02': ['rsa routines', 'RSA_'],
  '07': ['common libcrypto routines', 'CRYPTO_'],
  '1C': ['Provider routines', ''],
  '1E': ['DECODER routines', ''],
};

/** OpenSSL's number for an error begins with that of the library that raised it. */
export function opensslError(number: string, reason: string) {
  const [library, inCode] = LIBRARIES[number.slice(0, 2)]!;
  const code = `ERR_OSSL_${inCode}${reason.toUpperCase().replaceAll(' ', '_')}`;
  return Object.assign(nativeError(code, `error:${number}:${library}::${reason}`), { library, reason });
}
