import { Failure } from '../core/failure.ts';
import { inflateCapped } from '../core/read-capped.ts';

type Bytes = Uint8Array<ArrayBuffer>;

/** pako is a port of zlib, so it stops at padding and checks the checksum just as npm's zlib does. */
async function gunzipPadded(bytes: Bytes, maxBytes: number, refusal: string) {
  const { Inflate } = await import('pako');
  const inflate = new Inflate({ windowBits: 15 + 16 });
  let total = 0;
  const keep = inflate.onData.bind(inflate);
  inflate.onData = (chunk) => {
    total += chunk.length;
    if (total > maxBytes) throw new Failure('LIMIT_EXCEEDED', refusal);
    keep(chunk);
  };
  if (!inflate.push(bytes, true)) throw new Error(inflate.msg);
  return inflate.result;
}

/**
 * Inflates gzip, and stops with LIMIT_EXCEEDED as soon as it passes `maxBytes`.
 * Some versions of tar fill the last block with zeros. A browser's own decompressor is the faster one, but it refuses those.
 */
export const gunzip = (bytes: Bytes, maxBytes: number, refusal: string) =>
  inflateCapped(bytes, 'gzip', maxBytes, refusal).catch((error: unknown) => {
    if (error instanceof Failure || bytes.at(-1) !== 0) throw error;
    return gunzipPadded(bytes, maxBytes, refusal);
  });
