import { checkNumber } from '../checks.ts';
import { invalidType, nativeError } from '../errors.ts';
import { deprecated } from '../warnings.ts';
import { allocUnsafeSlow, Buffer as Ours, MAX_LENGTH, printing } from './buffer/buffer.ts';
import { bytesIn, findEncoding, isAnyArrayBuffer, MAX_STRING_LENGTH } from './buffer/encodings.ts';
import { checkBytes } from './buffer/methods.ts';

const Buffer = Ours as unknown as typeof globalThis.Buffer;

function inputBytes(input: unknown) {
  if (!isAnyArrayBuffer(input) && (!ArrayBuffer.isView(input) || input instanceof DataView))
    throw invalidType('input', 'an instance of ArrayBuffer, Buffer, or TypedArray', input);
  if ((ArrayBuffer.isView(input) ? (input.buffer as ArrayBuffer) : input).detached)
    throw nativeError('ERR_INVALID_STATE', 'Cannot validate on a detached buffer');
  return bytesIn(input);
}

function isUtf8(input: unknown) {
  const copy = inputBytes(input).slice();
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(copy);
    return true;
  } catch {
    return false;
  }
}

/** What each target of `transcode` cannot hold, and so writes as a question mark. */
const BEYOND: Record<string, RegExp> = { ascii: /\P{ASCII}/gu, latin1: /[\u0100-\u{10ffff}]/gu };

function transcode(source: unknown, fromName: string, toName: string) {
  checkBytes('source', source);
  const [from, to] = [findEncoding(fromName), findEncoding(toName)];
  if (!from || !to || /base64|hex/.test(from.name + to.name)) {
    const code = 'U_ILLEGAL_ARGUMENT_ERROR';
    throw Object.assign(nativeError(code, `Unable to transcode Buffer [${code}]`), { errno: 1 });
  }
  const text = Buffer.from(source).toString(from.name === 'ascii' ? 'latin1' : from.name);
  return Buffer.from(to.name in BEYOND ? text.replace(BEYOND[to.name]!, '?') : text, to.name);
}

function SlowBuffer(size: unknown) {
  deprecated('DEP0030', 'SlowBuffer() is deprecated. Please use Buffer.allocUnsafeSlow()');
  return allocUnsafeSlow(size);
}
Object.setPrototypeOf(SlowBuffer.prototype, Uint8Array.prototype);

export default {
  ...{ Buffer, SlowBuffer, Blob, File, atob, btoa, isUtf8, transcode },
  isAscii: (input: unknown) => inputBytes(input).every((byte) => byte < 128),
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  get INSPECT_MAX_BYTES() {
    return printing.maxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    checkNumber('INSPECT_MAX_BYTES', count, 0);
    printing.maxBytes = count;
  },
};
