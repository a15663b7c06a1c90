import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import querystring from 'node:querystring';
import { fileURLToPath, pathToFileURL } from 'node:url';
import util from 'node:util';
import vm from 'node:vm';

console.table([{ name: 'Ada', score: 9 }, { name: '日本' }]);
console.group('group');
console.log('%s=%d %o', 'a', 1.5, [1], new URL('https://example.test/a?b=1').searchParams);
console.groupEnd();
console.log(
  util.parseArgs({ args: ['-v', '--out=x'], options: { v: { type: 'boolean' }, out: { type: 'string' } } })
    .values,
);
console.log(
  util.isDeepStrictEqual(new Set([{ a: 1 }]), new Set([{ a: 1 }])),
  await util.promisify(setTimeout)(1, 'late'),
);
console.log(querystring.parse('a=1&a=2&b=%20'), fileURLToPath(pathToFileURL('/a b/#c')));

const context = vm.createContext({ n: 2 });
console.log(vm.runInContext('var m = n * 2; typeof process', context), context.m);

const storage = new AsyncLocalStorage();
const later = (id, ms) =>
  storage.run(id, async () => (await new Promise((go) => setTimeout(go, ms)), storage.getStore()));
console.log(await Promise.all([later('a', 9), later('b', 1)]), storage.getStore());

await assert.rejects(async () => assert.deepEqual({ a: [1] }, { a: ['1'] }), {
  code: 'ERR_ASSERTION',
  operator: 'deepStrictEqual',
});
assert.equal(1, 2);
