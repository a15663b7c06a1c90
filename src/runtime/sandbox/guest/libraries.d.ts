// Types for the libraries that ship none. Each carries a part of Node, so Node's own types describe it.

declare module 'readable-stream/lib/stream.js' {
  import Stream from 'node:stream';
  export default Stream;
}
declare module '@pkgjs/parseargs' {
  export { parseArgs } from 'node:util';
}
declare module 'brotli-wasm/web' {
  export default function init(wasm: ArrayBuffer): Promise<unknown>;
  export function compress(input: Uint8Array, options?: { quality: number }): Uint8Array;
  export function decompress(input: Uint8Array): Uint8Array;
}
declare module 'readable-stream/lib/ours/errors.js' {
  export const codes: Record<string, new (...args: unknown[]) => Error>;
}
declare module 'des.js' {
  interface Mode {
    create(options: { type: string; key: Uint8Array; iv: Uint8Array; padding: boolean }): {
      update(data: Uint8Array): number[];
      final(): number[];
    };
  }
  const des: { EDE: Mode; CBC: { instantiate(mode: Mode): Mode } };
  export default des;
}
