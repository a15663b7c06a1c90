import { Failure } from './failure.ts';

/** Reads a stream whole, and stops with LIMIT_EXCEEDED as soon as it passes `maxBytes`. */
export async function readCapped(
  stream: ReadableStream<Uint8Array>,
  maxBytes: number,
  refusal: string,
  onChunk?: () => void,
) {
  let total = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      onChunk?.();
      total += chunk.length;
      if (total > maxBytes) throw new Failure('LIMIT_EXCEEDED', refusal);
      controller.enqueue(chunk);
    },
  });
  try {
    return new Uint8Array(await new Response(stream.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    // Response replaces the stream's own error with "Failed to fetch".
    throw total > maxBytes ? new Failure('LIMIT_EXCEEDED', refusal) : error;
  }
}

/** A decompressor inflates all of a chunk at once, and each byte may become a thousand. */
const SLICE_BYTES = 32_768;

/** Like `readCapped`, for what `bytes` inflate to. */
export function inflateCapped(
  bytes: Uint8Array<ArrayBuffer>,
  format: CompressionFormat,
  maxBytes: number,
  refusal: string,
) {
  let offset = 0;
  const slices = new ReadableStream<BufferSource>({
    pull: (stream) =>
      offset < bytes.length
        ? stream.enqueue(bytes.subarray(offset, (offset += SLICE_BYTES)))
        : stream.close(),
  });
  return readCapped(slices.pipeThrough(new DecompressionStream(format)), maxBytes, refusal);
}
