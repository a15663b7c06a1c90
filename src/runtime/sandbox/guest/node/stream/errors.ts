import { codes } from 'readable-stream/lib/ours/errors.js';
import { illegalConstructor, nodeError } from '../../errors.ts';

// The library's errors inherit their code, so printing or copying one loses it. Its other files take
// these classes as they load, which is why this one must be evaluated first.

for (const [code, Library] of Object.entries(codes))
  codes[code] = function (...args: unknown[]) {
    const { message } = new Library(...args);
    const worded = message.replace(
      /^(The "chunk" .* of Buffer) or Uint8Array/,
      '$1, TypedArray, or DataView',
    );
    return nodeError(code, worded, Object.getPrototypeOf(Library));
  } as unknown as typeof Library;
Object.assign(codes, { ERR_ILLEGAL_CONSTRUCTOR: illegalConstructor });
