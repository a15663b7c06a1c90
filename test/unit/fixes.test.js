import { afterAll, describe, expect, test } from 'vitest';
import { predecessorsIn, successorsIn } from '../../src/verify/fixes/notes.ts';
import { startRegistry } from '../support/registry.js';
import { RENAMING_RELEASES } from '../support/renaming-releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry(RENAMING_RELEASES);
const services = servicesOn(registry.url);
const { value } = openWorkspace(services);
await value('install', { packages: ['larder@2.0.0', 'larder-scales'] });
afterAll(() => registry.close());

async function firstFinding(code, input = { driftWaitMs: 30_000 }) {
  return (await value('check', { code, ...input })).findings[0];
}
const calling = (name, given = '') => `import { ${name} } from 'larder';\n${name}(${given});`;

describe('a sentence on a change', () => {
  test.each([
    ['Renamed `a1` to `b1`', ['b1']],
    ['`a1` has been removed. Use `tools.b1()` instead.', ['tools.b1']],
    ['`a1` → `b1`', ['b1']],
    ['Use `b1` instead of `a1`.', ['b1']],
    ['`b1` (formerly `a1`)', ['b1']],
    ['Renamed `b1` to `a1`', []],
    ['Fixed `a1` when it is given to `b1`', []],
  ])('%s', (text, names) => expect(successorsIn(text, 'a1')).toEqual(names));

  test('is read backwards for a version that is too old', () =>
    expect(predecessorsIn('Renamed `a1` to `b1`', 'b1')).toEqual(['a1']));
});

describe('the first suggestion', () => {
  test.each([
    ['a changelog', calling('pickle', "'a'"), 'brine', 'likely'],
    ['two renamings in a changelog', calling('tally'), 'census', 'likely'],
    ["an older version's note", calling('shelve', "'a'"), 'stow', 'likely'],
    ["an older version's docs", calling('open', '{ keepFor: 1 }'), 'expiry', 'likely'],
    ['a path', "import { client } from 'larder';\nclient.printJarLabel();", 'jars.labels.print', 'likely'],
    ['an option inside a union', calling('open', '{ watts: 1 }'), 'lamp.watts', 'likely'],
    ['a sibling package', calling('weighJar'), 'weighJar', 'likely'],
    [
      'a subpath with those exports',
      "import { cork } from 'larder/cellar.js';\ncork;",
      'larder/cellar-tools.js',
      'likely',
    ],
    ['a plugin', "import * as larder from 'larder';\nlarder.smoke();", 'larder/plugin/smoke.js', 'likely'],
    ['a slip', calling('defrsot'), 'defrost', 'certain'],
    ['a word that is one letter away', calling('onClone'), 'onClose', 'possible'],
  ])('comes from %s', async (_evidence, code, name, confidence) => {
    const [first] = (await firstFinding(code)).suggestions;
    expect(first).toMatchObject({ name, confidence, clears: true, why: expect.any(String) });
    expect(first.certain ?? false).toBe(confidence === 'certain');
  });

  test('is absent where only the compiler would be pleased', async () =>
    expect((await firstFinding(calling('juggle'))).suggestions).toEqual([]));
});

test('a finding quotes the line that tells of the change', async () =>
  expect((await firstFinding(calling('pickle', "'a'"))).quote).toEqual({
    text: 'Renamed `pickle` to `brine`',
    file: 'larder/CHANGELOG.md',
    version: '2.0.0',
  }));

test('an answer says that it is still looking in other versions, and a later one has the result', async () => {
  const { value: ask } = openWorkspace(servicesOn(registry.url));
  await ask('install', { packages: ['larder@1.0.0'] });
  const look = async (driftWaitMs) =>
    (await ask('check', { code: calling('brine', "'a'"), driftWaitMs })).findings[0];
  expect((await look(0)).pending).toMatch(/driftWaitMs/);
  const later = await look(30_000);
  expect(later).toMatchObject({
    drift: { change: 'added', version: '2.0.0' },
    suggestions: [{ name: 'pickle' }],
  });
  expect(later.pending).toBeUndefined();
});

test('diff_versions reads as a migration guide', async () => {
  const guide = await value('diff_versions', { name: 'larder', from: '1.0.0', to: '2.0.0' });
  expect(Object.fromEntries(guide.removed.map(({ name, replacement }) => [name, replacement]))).toEqual({
    pickle: 'brine',
    shelve: 'stow',
    tally: 'census',
    'open({ keepFor })': 'expiry',
  });
  expect(guide.changed[0]).toMatchObject({
    name: 'cure',
    breaking: true,
    note: 'It needs 2 arguments, and took 1.',
  });
  expect(guide.changelog.map(({ version, breaking = false }) => [version, breaking])).toEqual([
    ['2.0.0', true],
    ['2.0.0', true],
    ['1.5.0', false],
    ['2.0.0', false],
  ]);
});
