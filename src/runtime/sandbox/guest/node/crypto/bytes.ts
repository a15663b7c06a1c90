import { invalidType } from '../../errors.ts';

export function bytesOf(data: unknown, encoding?: string, name = 'data'): Buffer {
  if (typeof data === 'string')
    return Buffer.from(data, encoding === 'buffer' ? undefined : (encoding as BufferEncoding));
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return Buffer.from(data);
  const key = data as { type?: string; export(): Buffer } | undefined;
  if (name === 'key' && key?.type === 'secret') return key.export();
  throw invalidType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', data);
}

export const encoded = (bytes: Uint8Array, encoding?: string) =>
  encoding && Buffer.isEncoding(encoding) ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes);

export const toBigInt = (bytes: Uint8Array) => BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);

export function fromBigInt(value: bigint, length = 0) {
  const hex = value.toString(16);
  return Buffer.from(hex.padStart(Math.max(2 * length, hex.length + (hex.length % 2)), '0'), 'hex');
}
