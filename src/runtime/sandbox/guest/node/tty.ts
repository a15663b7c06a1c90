import { missing } from '../gaps.ts';

const WriteStream = missing('tty.WriteStream');
// Colour libraries ask the prototype, without making a stream.
Object.assign(WriteStream.prototype as object, { hasColors: () => false, getColorDepth: () => 1 });

export default { isatty: () => false, WriteStream };
