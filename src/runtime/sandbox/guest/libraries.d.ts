// Types for the libraries that ship none. Each carries a part of Node, so Node's own types describe it.

declare module 'events/events.js' {
  import { EventEmitter } from 'node:events';
  export default EventEmitter;
}
declare module 'string_decoder/lib/string_decoder.js' {
  export { StringDecoder } from 'node:string_decoder';
}
declare module 'readable-stream/lib/stream.js' {
  import Stream from 'node:stream';
  export default Stream;
}
declare module 'readable-stream/lib/internal/streams/state.js' {
  export { getDefaultHighWaterMark, setDefaultHighWaterMark } from 'node:stream';
}
declare module 'readable-stream/lib/internal/streams/utils.js' {
  export function isWritable(stream: unknown): boolean;
  export function isDestroyed(stream: unknown): boolean;
}
declare module '@pkgjs/parseargs' {
  export { parseArgs } from 'node:util';
}
declare module 'brotli-wasm/web' {
  export default function init(wasm: ArrayBuffer): Promise<unknown>;
  export function compress(input: Uint8Array, options?: { quality: number }): Uint8Array;
  export function decompress(input: Uint8Array): Uint8Array;
}
