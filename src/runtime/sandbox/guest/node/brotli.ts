import load, { compress, decompress } from 'brotli-wasm/web';

// A chunk of its own, loaded with its WebAssembly before a run that needs it. No program can import it.
export default { load, compress, decompress };
