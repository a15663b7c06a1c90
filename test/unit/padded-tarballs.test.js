import { gunzipSync, gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { gunzip } from '../../src/packages/gunzip.ts';
import { unpack } from '../../src/packages/unpack.ts';
import { tarballOf } from '../support/registry.js';

const plain = await tarballOf({
  name: 'pad',
  version: '1.0.0',
  files: { 'index.js': 'filling'.repeat(30_000) },
});
const padded = (bytes, count = 10_240) => Buffer.concat([bytes, Buffer.alloc(count)]);
const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));

/** Node's decompressor passes over the zeros, where a browser's fails. */
class Refusing extends TransformStream {
  constructor() {
    super({ transform: (_chunk, stream) => stream.error(new TypeError('Junk found after the end.')) });
  }
}

describe.each([
  ['Node', DecompressionStream],
  ['a browser', Refusing],
])('with the decompressor of %s', (_name, Decompressor) => {
  beforeEach(() => void vi.stubGlobal('DecompressionStream', Decompressor));
  afterEach(() => void vi.unstubAllGlobals());

  test.each([
    ['one zero', padded(plain, 1)],
    ['many zeros', padded(plain, 200_000)],
    ['zeros after the tar too', padded(gzipSync(padded(gunzipSync(plain), 777)))],
  ])('a tarball with %s unpacks', async (_case, bytes) => {
    expect((await unpack('pad', bytes)).get('index.js')).toHaveLength(210_000);
  });

  test.each([
    ['is cut short', plain.subarray(0, -1)],
    ['is cut short and padded', padded(plain.subarray(0, plain.length / 2))],
    ['has a wrong checksum', padded(flipped(plain, plain.length - 6))],
    ['has junk before its zeros', padded(Buffer.concat([plain, Buffer.from('junk')]))],
    ['is only zeros', Buffer.alloc(1024)],
  ])('one that %s is refused', async (_case, bytes) => {
    await expect(unpack('pad', bytes)).rejects.toMatchObject({ code: 'CORRUPT_TARBALL' });
  });

  test('the limit is met before the end is read', async () => {
    const large = gzipSync(Buffer.alloc(50_000_000));
    const damagedAtEnd = padded(flipped(large, large.length - 6));
    await expect(gunzip(damagedAtEnd, 100_000, 'Too large')).rejects.toThrow('Too large');
  });
});
