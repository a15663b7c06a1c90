import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { monorepo } from '../support/monorepo.js';
import { TEA_SHOP, test } from '../support/repository.js';
import { unpacked } from '../support/unpacked.js';

const GOOD = 'import { boil } from "kettle";\nboil(1);\n';
const NEWER = 'import { steep } from "kettle";\nsteep(1);\n';
const errorsIn = ({ findings }) =>
  findings.filter(({ severity }) => severity === 'error').map(({ symbol }) => symbol);

const edited = (repo, file_path, options) =>
  repo.run(['hook'], {
    input: JSON.stringify({ cwd: repo.cwd, tool_name: 'Edit', tool_input: { file_path } }),
    ...options,
  });

test("the hook's resident follows edits, new files and installs, and ends when it is idle", async ({
  repo,
}) => {
  const hook = (path) => edited(repo, path, { TOUCHSTONE_IDLE_SECONDS: '3' });
  const sockets = () => readdirSync(join(repo.outside, 'tmp', `touchstone-${process.getuid()}`));
  async function codeAfter(files) {
    repo.write(files);
    return (await hook('src/a.ts')).code;
  }
  repo.write({ ...TEA_SHOP, 'src/a.ts': NEWER });
  const together = await Promise.all([hook(join(repo.cwd, 'src/a.ts')), hook('src/a.ts')]);
  for (const answer of together)
    expect(answer).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('src/a.ts:1:10: error: kettle@2.0.0 has no export "steep"'),
    });
  expect(sockets()).toHaveLength(1);

  expect(await codeAfter({ 'src/a.ts': GOOD })).toBe(0);
  // These are rechecked by the checker that has seen the same mistake in the same place before.
  expect(await codeAfter({ 'src/a.ts': NEWER })).toBe(2);
  expect(await codeAfter({ 'src/a.ts': `// @ts-ignore\n${NEWER}` })).toBe(0);
  expect(
    await codeAfter({ 'src/a.ts': 'import { descale } from "kettle/extras";\ndescale().shout();' }),
  ).toBe(2);
  expect(
    await codeAfter({ 'src/a.ts': `${GOOD}declare global { interface Math { tau(): void } }\nMath.tau();` }),
  ).toBe(0);
  expect(await codeAfter({ 'src/a.ts': `${GOOD}Math.tau();` })).toBe(2);
  expect(await codeAfter({ 'src/a.ts': 'import { cup } from "./cup";\ncup.fill();' })).toBe(2);
  expect(await codeAfter({ 'src/cup.ts': 'export const cup = { fill() {} };' })).toBe(0);
  expect(await codeAfter({ 'src/cup.ts': 'export const cup = { pour() {} };' })).toBe(2);
  expect(await codeAfter({ 'src/a.ts': NEWER })).toBe(2);
  expect(await codeAfter(unpacked('kettle@2.3.0'))).toBe(0);
  expect(repo.asked()).toEqual([]);
  await expect.poll(sockets, { timeout: 15_000 }).toEqual([]);
});

test('the hook exits with 0 for all but a finding', async ({ repo }) => {
  repo.write({ ...TEA_SHOP, 'src/known.ts': NEWER, 'notes.md': `\`\`\`ts\n${NEWER}\`\`\`` });
  await repo.check('--update-baseline');
  for (const path of ['src/known.ts', 'notes.md', 'src/gone.ts', 'node_modules/kettle/index.js'])
    expect(await edited(repo, path)).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await repo.run(['hook'], { input: 'no JSON' })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('not JSON'),
  });
});

test('MCP sees the project as it is on disk, without a browser, and writes nothing', async ({ repo }) => {
  repo.write({
    ...TEA_SHOP,
    'src/a.ts': `${GOOD}const count: number = "two";`,
    'src/size.ts': 'export const litres = 2;',
    'dist/b.js': '',
  });
  const { call } = await repo.mcp(['--project', repo.cwd], { folder: repo.outside });
  expect(await call('check', { path: 'src/a.ts' })).toMatchObject({
    findings: [],
    versions: ['kettle@2.0.0'],
  });
  expect((await call('check', { path: 'src/a.ts', typeErrors: true })).findings).toMatchObject([
    { kind: 'type-error' },
  ]);
  repo.write({ 'src/a.ts': `${GOOD}\n/** @deprecated */\nconst old = 1;\nboil(old);` });
  expect((await call('check', { path: 'src/a.ts' })).findings).toMatchObject([
    { kind: 'deprecated', line: 6 },
  ]);
  repo.write({ 'src/a.ts': NEWER });
  const before = repo.snapshot();
  expect(errorsIn(await call('check', { path: join(repo.cwd, 'src/a.ts') }))).toEqual(['steep']);
  expect(
    errorsIn(await call('check', { code: 'import { litres, pints } from "./src/size";\nlitres + pints;' })),
  ).toEqual(['pints']);
  expect((await call('read_file', { path: 'src/a.ts' })).content).toBe(NEWER);
  expect((await call('list_files', {})).files.map(({ path }) => path)).toEqual([
    '.gitignore',
    'package.json',
    'src/a.ts',
    'src/size.ts',
    'tsconfig.json',
  ]);
  const { definedAt } = await call('describe_symbol', { module: 'kettle', symbol: 'boil' });
  expect((await call('read_file', { path: definedAt.path })).content).toContain('Heats water');
  expect(await call('check_upgrade', { package: 'kettle@1' })).toMatchObject({
    verdict: 'checked',
    from: ['2.0.0'],
    to: '1.4.0',
  });

  await call('install', { packages: ['kettle@2.3.0'] });
  expect(await call('check', { path: 'src/a.ts' })).toMatchObject({
    findings: [],
    versions: ['kettle@2.3.0'],
  });
  await call('write_file', { path: 'src/size.ts', content: 'export const pints = 1;' });
  expect((await call('delete_file', { path: 'src/a.ts' })).code).toBe('FILE_NOT_FOUND');
  expect(repo.snapshot()).toEqual(before);
});

test('MCP reads nothing outside the project, and none of its credentials', async ({ repo }) => {
  writeFileSync(join(repo.outside, 'secret.ts'), 'export const password = "hunter2" as const;');
  repo.write({
    ...TEA_SHOP,
    '.env': 'KEY=hunter2',
    '.npmrc': '; hunter2',
    'src/a.ts': 'import { password } from "../../secret";\npassword.nothing();',
  });
  repo.link('linked.ts', '../secret.ts');
  repo.link('up', '..');
  const { call } = await repo.mcp(['--project', '.']);
  for (const path of [
    '../secret.ts',
    join(repo.outside, 'secret.ts'),
    'linked.ts',
    'up/secret.ts',
    '.env',
    '.npmrc',
    'node_modules/../../secret.ts',
  ])
    expect((await call('read_file', { path })).code, path).toMatch(/FILE_NOT_FOUND|INVALID_INPUT/);
  const answers = [
    await call('check', { path: 'src/a.ts' }),
    await call('list_files', {}),
    await call('list_symbols', { module: './linked.ts' }),
    await call('list_symbols', { module: '../secret.ts' }),
    await call('list_symbols', { module: `/disk${repo.outside}/secret.ts` }),
  ];
  expect(JSON.stringify(answers)).not.toContain('hunter2');
});

for (const versionNegotiation of [undefined, { mode: { pin: '2026-07-28' } }])
  test(`MCP takes the client's roots, in the protocol of ${versionNegotiation ? 2026 : 2025}`, async ({
    repo,
  }) => {
    repo.write(monorepo());
    const roots = () => [{ uri: pathToFileURL(repo.cwd).href }];
    const { call } = await repo.mcp([], { roots, folder: repo.outside, versionNegotiation });
    expect((await call('check', { path: 'apps/cafe/src/main.ts' })).versions).toEqual([
      '@kitchen/tea@1.0.0',
      'apron@1.0.0',
      'kettle@1.4.0',
    ]);
    expect((await call('list_symbols', { module: 'apron' })).version).toBe('1.0.0');
    expect((await call('package_info', { name: '@kitchen/tea' })).message).toContain(
      'a package of this project',
    );
    expect(repo.asked().join()).not.toContain('kitchen');
  });

test('every tool says what it may do', async ({ repo }) => {
  const { tools } = await (await repo.mcp([])).client.listTools();
  const having = (hint, value) =>
    tools
      .filter(({ annotations }) => annotations[hint] === value)
      .map(({ name }) => name)
      .sort();
  expect(having('destructiveHint', true)).toEqual([
    'check_contract',
    'delete_file',
    'doctor',
    'install',
    'save_fixture',
    'uninstall',
    'write_file',
  ]);
  expect(having('readOnlyHint', true)).toEqual(having('destructiveHint', false));
  expect(having('openWorldHint', false)).toEqual([
    'delete_file',
    'list_files',
    'read_file',
    'save_fixture',
    'write_file',
  ]);
});
