import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { inflateCapped } from '../../src/core/read-capped.ts';
import { startRegistry } from '../support/registry.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const names = Array.from({ length: LIMITS.packagesInTree + 1 }, (_item, at) => [`part-${at}`, '1.0.0']);
const registry = await startRegistry([
  { name: 'sprawl', version: '1.0.0', dependencies: Object.fromEntries(names) },
]);
const services = servicesOn(registry.url);
afterAll(registry.close);

const contract = (samples) => ['check_contract', { code: 'type T = { a?: T }', type: 'T', samples }];

test.each([
  ['too much code', '1000000', 'check', { code: ' '.repeat(LIMITS.fileChars + 1) }],
  ['code nested too deeply', 'nest', 'check', { code: `${'['.repeat(1e5)}${']'.repeat(1e5)}` }],
  ['too many lines of samples', '100000', ...contract('{}\n'.repeat(LIMITS.samples + 1))],
  ['too long a list of samples', '100000', ...contract(`[${'{},'.repeat(LIMITS.samples)}{}]`)],
  ['a sample nested too deeply', '200', ...contract(`${'{"a":'.repeat(300)}{}${'}'.repeat(300)}`)],
])('%s is refused, and the next call works', async (_name, cause, tool, input) => {
  const { call, value } = openWorkspace(services);
  expect(await call(tool, input)).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    retryable: false,
    message: expect.stringContaining(cause),
  });
  expect((await value('check', { code: 'Math.flor(1)' })).findings).toMatchObject([{ symbol: 'flor' }]);
});

test('a tree of too many packages is refused before they are asked for', async () => {
  expect((await openWorkspace(services).call('install', { packages: ['sprawl'] })).code).toBe(
    'LIMIT_EXCEEDED',
  );
  expect(registry.requests.filter(({ url }) => url.includes('part-'))).toEqual([]);
});

test('what inflates to exactly the cap is read whole, over many slices', async () => {
  const bytes = Buffer.from(Array.from({ length: 60_000 }, (_item, at) => at * at).join());
  const inflate = (cap) => inflateCapped(gzipSync(bytes), 'gzip', cap, 'Too large');
  expect(bytes.equals(await inflate(bytes.length))).toBe(true);
  await expect(inflate(bytes.length - 1)).rejects.toThrow('Too large');
});
