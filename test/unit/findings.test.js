import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { KINDS } from '../../src/verify/finding.ts';
import { startRegistry, tarballOf } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry(RELEASES);
const services = servicesOn(registry.url);
const { call, value, workspace } = openWorkspace(services);
await value('install', {
  packages: ['kettle@2.0.0', 'old@npm:kettle@1.4.0', 'ladle', 'sieve', 'whisk', 'tongs'],
});
afterAll(() => (registry.close(), services.boot.stop()));

const verify = (code, more) => value('verify', { code, driftWaitMs: 30_000, ...more });
const K = 'import { boil, pour, Kettle } from "kettle";\n';

test.each([
  ['unknown-export', 'import { boyl } from "kettle";\nboyl(1);', 'boil'],
  ['unknown-export', 'import { descale } from "kettle";\ndescale();', 'descale'],
  ['unknown-member', `${K}new Kettle().refill(1);`, 'fill'],
  ['not-a-method', `${K}new Kettle().isEmpty();`, 'isEmpty'],
  ['unknown-subpath', 'import "kettle/extra";', 'kettle/extras'],
  ['unknown-option', `${K}const options = { whistle: true, temp: 80 };\nboil(1, options);`, 'temperature'],
  ['unknown-option', `${K}boil(1, { whistle: true, ...{ temp: 80 } });`, 'temperature'],
  ['types-lie', 'import { fold } from "whisk";\nfold();', 'default'],
  ['default-vs-named', 'import boil from "kettle";\nboil(1);', 'boil'],
  ['wrong-arguments', `${K}boil("one");`, 'boil'],
  ['unknown-export', 'import ladle from "ladle";\nladle.scoop();', 'scoopSoup'],
  ['types-lie', 'import sieve from "sieve";\nif (process.argv[9]) sieve.rinse();'],
  ['unknown-member', 'import tongs from "tongs";\ntongs().grab();', 'grip'],
  ['unknown-member', `${K}[new Kettle()].at(0)?.refill;`, 'fill'],
  ['unknown-member', 'import * as all from "kettle";\nexport const f = () => (all as any).boyl();', 'boil'],
  ['unknown-package', 'import "no-such-pan";'],
  ['cannot-install', 'import "npm:kettle@9";'],
  ['syntax-error', 'const = 1;'],
  ['runtime-error', 'JSON.parse("{");'],
])('refutes with %s: %j', async (kind, code, fix) => {
  const { verdict, findings } = await verify(code);
  expect([verdict, findings[0].kind]).toEqual(['refuted', kind]);
  if (fix) expect(findings[0].suggestions.slice(0, 2).map(({ name }) => name)).toContain(fix);
});

test.each([
  ['untyped-option', `${K}const options = { whistle: true, quietly: true };\nboil(1, options);`],
  ['swapped-arguments', `${K}const source = "a", target = "b";\npour(target, source);`],
  ['mistyped-import', 'import tongs from "tongs";\ntongs().grip();'],
  ['mistyped-import', 'const tongs = require("tongs");\ntongs().grip();'],
  ['strictness', 'const read = (): string | Record<string, 1> => ({});\nread().anything;'],
  ['deprecated', 'import { heat } from "old";\nheat(1);'],
  ['strictness', 'const twice = (n) => n * 2;\ntwice([1].find(Boolean));'],
])('only warns of %s', async (kind, code) => {
  expect(await verify(code)).toMatchObject({
    verdict: 'verified',
    findings: [{ kind, severity: 'warning' }],
  });
});

test('a package that is not installed is offered, and not blamed', async () => {
  expect(await verify('import "apron";')).toMatchObject({
    verdict: 'unverified',
    findings: [{ kind: 'not-installed', install: 'apron' }],
  });
});

test.each(['', 'const options: BoilOptions = {};'])(
  'a type imported as a value runs, with a note: %j',
  async (use) => {
    expect(await verify(`import { BoilOptions } from "kettle";\n${use}`)).toMatchObject({
      verdict: 'verified',
      findings: [{ kind: 'needs-compiler' }],
    });
  },
);

test('decorators of the older kind are compiled as such', async () => {
  const code = 'const log = (target: object, key: string) => console.log(key);\nclass A { @log size = 1; }';
  expect(await verify(code)).toMatchObject({ verdict: 'verified', run: { stdout: 'size\n' } });
});

test('output that an answer labels as JavaScript is not taken for code', async () => {
  const answer = '```js\nconsole.log({ a: 1, b: 2 });\n```\nOutput:\n\n```js\n{ a: 1, b: 2 }\n```';
  expect((await verify(answer)).verdict).toBe('verified');
});

test.each([
  ['missing-file', 'import "@/lib/db";'],
  ['needs-input', 'new URL(process.env.DATABASE_URL!);'],
])("what only the user's own set-up gives is %s", async (kind, code) => {
  expect(await verify(code)).toMatchObject({ verdict: 'unverified', findings: [{ kind }] });
});

test('the docs have a line for each kind of finding', () => {
  const documented = [...readFileSync('docs/findings.md', 'utf8').matchAll(/^\| `([a-z-]+)` /gm)].map(
    ([, kind]) => kind,
  );
  expect(documented.filter((word) => !/^(un)?verified|refuted$/.test(word))).toEqual(Object.keys(KINDS));
});

test('holds the output against expectStdout', async () => {
  expect((await verify('console.log(1)', { expectStdout: '1' })).verdict).toBe('verified');
  expect((await verify('console.log(1)', { expectStdout: '2' })).findings[0].kind).toBe('wrong-output');
});

test('many findings still make a short answer', async () => {
  const answer = await value('check', { code: K + 'new Kettle().refill(1);\n'.repeat(60), driftWaitMs: 0 });
  expect(JSON.stringify(answer).length).toBeLessThanOrEqual(4000);
  expect(answer.more).toMatch(/more findings/);
});

describe('version drift', () => {
  test('finds the version that added a name, and remembers it', async () => {
    const code = 'import { steep } from "kettle";\nsteep(3);';
    expect((await verify(code)).findings[0]).toMatchObject({
      message: expect.stringContaining('added in 2.2.0; you have 2.0.0'),
      install: 'kettle@3.0.0',
    });
    expect((await verify(code, { driftWaitMs: 0 })).findings[0].drift).toEqual({
      change: 'added',
      version: '2.2.0',
    });
  });

  test("takes the replacement for a removed name from the old version's note", async () => {
    const [found] = (await verify('import { heat } from "kettle";\nheat(3);')).findings;
    expect(found.message).toContain('removed in 2;');
    expect(found.suggestions[0]).toMatchObject({ name: 'boil', clears: true });
  });

  test('a silent registry does not hold the verdict back', async () => {
    const other = openWorkspace(servicesOn(registry.url));
    await other.value('install', { packages: ['kettle@2.0.0'] });
    registry.fault = () => true;
    const { findings } = await other.value('check', {
      code: 'import { steep } from "kettle";',
      driftWaitMs: 50,
    });
    registry.fault = undefined;
    await other.workspace.dispose();
    expect(findings).toMatchObject([{ kind: 'unknown-export' }]);
  });
});

describe('as people paste it', () => {
  const F = '```';
  test.each([
    '\uFEFFimport { boil } from "kettle";\r\nconsole.log(boil(1));\r\n',
    'const { boil } = require("kettle");\nconsole.log(boil(1));',
    'import { boil } from "npm:kettle@3";\nconsole.log(boil(1));',
    `Run \`npm i apron\`, then:\n\n${F}js\nimport { boil } from "apron";\n${F}\nAnd:\n${F}js\nimport { boil } from "apron";\nconsole.log(boil(1));\n${F}\nThat's it!`,
  ])('%j', async (code) => {
    const before = workspace.contents.get();
    expect(await verify(code)).toMatchObject({ verdict: 'verified', run: { stdout: '1l at 100\n' } });
    expect(workspace.contents.get()).toBe(before);
  });

  test('blocks that are not one program cannot be run as one', async () => {
    const { message } = await call('run', {
      code: `${F}ts\nconst a = 1;\n${F}\nor\n${F}ts\nconst { a } = { a: 2 };\n${F}`,
    });
    expect(message).toContain('declares "a"');
  });
});

test('no other version of a private package is looked for', async () => {
  const own = openWorkspace(services);
  const files = { 'index.js': '', 'index.d.ts': 'export const rinse: number;' };
  await own.workspace.contents.changePackages({
    tarballs: [await tarballOf({ name: 'kettle', version: '0.1.0', files })],
  });
  const asked = registry.requests.length;
  const { findings } = await own.value('check', {
    code: 'import { boil } from "kettle";',
    driftWaitMs: 30_000,
  });
  expect(findings.map(({ kind, install }) => [kind, install])).toEqual([['unknown-export', undefined]]);
  expect(registry.requests).toHaveLength(asked);
});

test('an untyped call in a branch of a .cjs file is held against the real value', async () => {
  const content = 'const tongs = require("tongs");\nif (process.argv[9]) tongs.nip();';
  await value('write_file', { path: 'branch.cjs', content });
  const { verdict, findings } = await value('verify', { path: 'branch.cjs' });
  await value('delete_file', { path: 'branch.cjs' });
  expect([verdict, findings[0].symbol]).toEqual(['refuted', 'nip']);
});
