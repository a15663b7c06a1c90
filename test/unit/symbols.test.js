import { afterAll, expect, test } from 'vitest';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry(RELEASES);
const services = servicesOn(registry.url);
const { call, value } = openWorkspace(services);
await value('install', { packages: ['kettle@1.4.0', 'apron', 'whisk', 'ladle'] });
await value('write_file', { path: 'lib/menu.ts', content: 'export const tea = 1;' });
afterAll(() => (registry.close(), services.boot.stop()));

const names = (list) => list.map(({ name }) => name);
const listed = async (input) => names((await value('list_symbols', input)).symbols);

test.each([
  ['apron', ['Size', 'boil', 'colour']],
  ['apron/ties/bow', ['tie']],
  ['whisk', ['Speed', 'default', 'default.fold']],
  ['./lib/menu.ts', ['tea']],
  ['ladle', ['default', 'default.scoopSoup', 'default.stir']],
])('lists %s', async (module, expected) => expect((await listed({ module })).sort()).toEqual(expected));

test('searches docs and members by words', async () => {
  expect((await listed({ module: 'kettle', query: 'water ready' }))[0]).toBe('boil');
  expect(await listed({ module: 'kettle', query: 'fill' })).toContain('Kettle.fill');
});

test('a default answer is short, and says how to get more', async () => {
  const listing = await value('list_symbols', { module: 'node:fs' });
  expect(JSON.stringify(listing).length).toBeLessThanOrEqual(4000);
  expect(listing.more).toContain(`offset ${listing.symbols.length}`);
});

test('describes a function with its options and its place', async () => {
  const description = await value('describe_symbol', { module: 'kettle', symbol: 'boil' });
  expect(description).toMatchObject({
    docs: 'Heats water until it is ready.',
    definedAt: { path: 'node_modules/kettle/index.d.ts' },
  });
  expect(description.parameters[1].options.join()).toContain('temperature?: number');
});

test('completes members', async () => {
  const code = 'import { Kettle } from "kettle";\nnew Kettle().';
  expect(JSON.stringify(await value('complete', { code, line: 2, column: 14 }))).toContain(
    'fill(litres: number)',
  );
});

test('compares versions', async () => {
  const diff = await value('diff_versions', { name: 'kettle', from: '1', to: '2' });
  expect(diff).toMatchObject({ from: '1.4.0', to: '2.3.0', changed: [], deprecated: [] });
  expect([names(diff.added), names(diff.removed)]).toEqual([['steep'], ['heat']]);
});

test('a change that many types inherit is told once, and found under each of them', async () => {
  const types = (member) =>
    `export class Pan { ${member} }\nexport class Skillet extends Pan {}\nexport class Wok extends Pan {}`;
  await registry.publish({
    name: 'pans',
    version: '1.0.0',
    files: { 'index.d.ts': types('isHot(): boolean') },
  });
  await registry.publish({ name: 'pans', version: '2.0.0', files: { 'index.d.ts': types('') } });
  const removed = async (query) =>
    names((await value('diff_versions', { name: 'pans', from: '1', to: '2', query })).removed);
  expect([await removed(), await removed('wok.isHot')]).toEqual([['Pan.isHot'], ['Wok.isHot']]);
});

test('a data file is not judged as code', async () => {
  await value('write_file', { path: 'data.json', content: '{ "a": 1, "b": 2 }' });
  expect((await call('check', { path: 'data.json' })).message).toContain('data.json is not a file of code');
});

test.each([
  ['nope', {}, 'UNKNOWN_TOOL'],
  ['toString', {}, 'UNKNOWN_TOOL'],
  ['check', { code: '', extra: 1 }, 'INVALID_INPUT'],
  ['check', {}, 'INVALID_INPUT'],
  ['check', { code: 'x'.repeat(1_000_001) }, 'LIMIT_EXCEEDED'],
  ['list_symbols', { module: 'sieve' }, 'NOT_INSTALLED'],
  ['describe_symbol', { module: 'kettle', symbol: 'boyl' }, 'SYMBOL_NOT_FOUND'],
  ['write_file', { path: '../outside.ts', content: '' }, 'INVALID_INPUT'],
  ['write_file', { path: 'package.json', content: '' }, 'INVALID_INPUT'],
  ['read_file', { path: 'absent.ts' }, 'FILE_NOT_FOUND'],
])('%s refuses bad input, case %#', async (tool, input, code) => {
  expect(await call(tool, input)).toMatchObject({ ok: false, code, retryable: false });
});

test('reads a long file in parts', async () => {
  const content = '"quoted"\n'.repeat(1000);
  await value('write_file', { path: 'long.txt', content });
  let text = '';
  for (let more = true; more;) {
    const part = await value('read_file', { path: 'long.txt', offset: text.length });
    expect(JSON.stringify(part).length).toBeLessThanOrEqual(4000);
    [text, more] = [text + part.content, part.more];
  }
  expect(text).toBe(content);
});
