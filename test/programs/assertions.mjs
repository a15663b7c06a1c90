import assert from 'node:assert';
import { isDeepStrictEqual } from 'node:util';

for (const failing of [
  () => assert.strictEqual(1, 2),
  () => assert.deepStrictEqual({ name: 'a', size: 1 }, { name: 'b', size: 1 }),
  () => assert.notDeepStrictEqual([1], [1]),
  () => assert.match('text', /\d/),
  () => assert.throws(() => {}, RangeError),
  () => assert.throws(() => JSON.parse('1n'), 7),
  () => assert.equal(1),
])
  try {
    failing();
  } catch ({ code, message }) {
    console.log(code, message.trimEnd());
  }

const loop = () => {
  const self = {};
  return Object.assign(self, { self });
};
console.log(
  isDeepStrictEqual(loop(), loop()),
  isDeepStrictEqual(new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])),
  isDeepStrictEqual(new Map([[1, NaN]]), new Map([[1, 0]])),
  isDeepStrictEqual(Object.create(Date.prototype), new Date(0)),
);
