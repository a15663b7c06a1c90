import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { emptyLockfile, npmFiles } from '../../src/packages/lockfile.ts';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, packagesFrom, servicesOn } from '../support/services.js';

const registry = await startRegistry([
  ...RELEASES,
  { name: 'kettle', version: '4.0.0-next.1' },
  { name: '@shop/till.js', version: '1.0.0', dependencies: { old: 'npm:kettle@^1', kettle: '~2.1' } },
  { name: 'lid', version: '1.0.0', peerDependencies: { kettle: '>=2' } },
  { name: 'spout', version: '1.0.0', optionalDependencies: { 'spout-aix': '1.0.0' } },
  { name: 'spout-aix', version: '1.0.0', os: ['aix'], cpu: ['ppc64'] },
  { name: 'sieve', version: '2.3.0' },
  { name: 'seized-name', version: '0.0.1-security' },
  { name: 'retired-pan', version: '1.0.0', deprecated: 'Use a pot.' },
  { name: 'fresh-pan', version: '1.0.0', published: new Date().toISOString() },
  { name: 'typescirpt', version: '1.0.0' },
]);
registry.routes.set('withdrawn-pan', {
  name: 'withdrawn-pan',
  time: { unpublished: { time: '2024-01-01' } },
});
afterEach(() => (registry.fault = undefined));
afterAll(registry.close);

const install = (add, packages = packagesFrom(registry.url)) =>
  packages.install({ lockfile: emptyLockfile(), add });
const placed = ({ packages }) => Object.fromEntries(packages.map(({ path, version }) => [path, version]));
const fresh = () => openWorkspace(servicesOn(registry.url));

test.each([
  ['kettle', '3.0.0'],
  ['kettle@^2.1', '2.3.0'],
  ['kettle@1.0.0', '1.0.0'],
  ['kettle@next', '4.0.0-next.1'],
  ['pot@npm:kettle@1', '1.4.0'],
])('%s gives %s', async (spec, version) => {
  expect((await install([spec])).dependencies[0].version).toBe(version);
});

test('real npm ci accepts the lockfile and lays out the same tree', async () => {
  const installation = await install(['kettle@3', '@shop/till.js', 'lid', 'spout', 'sieve@2.1.0', 'grinder']);
  expect(placed(installation)).toMatchObject({
    'node_modules/kettle': '3.0.0',
    'node_modules/old': '1.4.0',
    'node_modules/@shop/till.js/node_modules/kettle': '2.1.0',
  });
  expect(Object.keys(placed(installation)).filter((path) => /lid\/|aix/.test(path))).toEqual([]);

  const cwd = mkdtempSync(join(tmpdir(), 'touchstone-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(npmFiles(installation.lockfile)))
    writeFileSync(join(cwd, name), text);
  const flags = ['--ignore-scripts', '--no-audit', `--registry=${registry.url}`, `--cache=${cwd}/cache`];
  await promisify(execFile)('npm', ['ci', ...flags], { cwd });
  for (const { path, version } of installation.packages)
    expect(JSON.parse(readFileSync(join(cwd, path, 'package.json'))).version).toBe(version);
  expect(existsSync(join(cwd, 'node_modules/spout-aix'))).toBe(false);
});

test('takes the @types of the same minor, else of the same major', async () => {
  expect((await install(['sieve@2.1.0'])).dependencies[0].types).toBe('@types/sieve@2.1.4');
  expect((await install(['sieve@2.3.0'])).dependencies[0].types).toBe('@types/sieve@2.5.0');
  expect((await install(['ladle'])).dependencies[0].types).toBe('none');
});

test('a stored tarball is not downloaded again', async () => {
  const kept = new Map();
  await install(['kettle@2.0.0'], packagesFrom(registry.url, { kept }));
  registry.requests.length = 0;
  await install(['kettle@2.0.0'], packagesFrom(registry.url, { kept }));
  expect(registry.requests.filter(({ url }) => url.endsWith('.tgz'))).toEqual([]);
});

test.each([
  ['no-such-pan', 'PACKAGE_NOT_FOUND', /no package named "no-such-pan"/],
  ['typescrpt', 'PACKAGE_NOT_FOUND', /Did you mean "typescript"/],
  ['withdrawn-pan', 'PACKAGE_NOT_FOUND', /unpublished/],
  ['kettle@9', 'VERSION_NOT_FOUND', /3\.0\.0/],
  ['cracked', 'CORRUPT_TARBALL', /cracked@1\.0\.0/],
  ['github:someone/pan', 'UNSUPPORTED_SPEC', /not a registry package/],
])('%s fails with %s', async (spec, code, message) => {
  expect(await fresh().call('install', { packages: [spec] })).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test.each([
  ['REGISTRY_UNREACHABLE', (request, response) => response.destroy()],
  ['REGISTRY_UNREACHABLE', (request, response) => response.writeHead(500).end()],
  ['INTEGRITY_MISMATCH', (request, response) => request.url.endsWith('.tgz') && response.end('other bytes')],
])('after %s the workspace is as it was, and a retry works', async (code, fault) => {
  const { call, value, workspace } = fresh();
  await value('install', { packages: ['ladle'] });
  const before = workspace.contents.get();
  registry.fault = fault;
  expect(await call('install', { packages: ['kettle@2'] })).toMatchObject({
    ok: false,
    code,
    retryable: true,
  });
  expect(workspace.contents.get()).toBe(before);
  registry.fault = undefined;
  expect((await value('install', { packages: ['kettle@2'] })).installed).toEqual([
    { name: 'kettle', version: '2.3.0', types: 'bundled' },
  ]);
});

test('reports progress, and can be cancelled', async () => {
  const { call, workspace } = fresh();
  registry.fault = ({ url }) => url.endsWith('.tgz');
  const controller = new AbortController();
  const seen = [];
  const onProgress = (progress) => (seen.push(progress), setTimeout(() => controller.abort(), 20));
  expect(
    (await call('install', { packages: ['kettle'] }, { signal: controller.signal, onProgress })).code,
  ).toBe('CANCELLED');
  expect(seen[0]).toEqual({ total: 1, done: 0, current: 'kettle' });
  expect(workspace.contents.get().installation.packages).toEqual([]);
});

test.each([
  ['seized-name', /placeholder/],
  ['retired-pan', /deprecated: Use a pot/],
  ['fresh-pan', /very new/],
  ['grinder', /install script.*native addon/],
  ['typescirpt', /close to the popular "typescript"/],
])('install and package_info both flag %s', async (name, warning) => {
  const { value } = fresh();
  expect((await value('package_info', { name })).warnings.join(' ')).toMatch(warning);
  expect((await value('install', { packages: [name] })).installed[0].warnings.join(' ')).toMatch(warning);
});

test('the policy refuses a package under any name, and as a dependency', async () => {
  const { call } = openWorkspace(servicesOn(registry.url), {
    runtime: 'sandbox',
    policy: { packages: { deny: ['kett*'] } },
  });
  for (const spec of ['kettle', 'pot@npm:kettle', 'apron'])
    expect((await call('install', { packages: [spec] })).code).toBe('POLICY_DENIED');
  expect((await call('run', { code: 'import "npm:kettle@2";' })).code).toBe('POLICY_DENIED');
  expect((await call('install', { packages: ['ladle'] })).ok).toBe(true);
});

test('an allow-list lets a package bring its dependencies', async () => {
  const { call } = openWorkspace(servicesOn(registry.url), {
    runtime: 'sandbox',
    policy: { packages: { allow: ['apron'] } },
  });
  expect((await call('install', { packages: ['apron'] })).ok).toBe(true);
  expect((await call('install', { packages: ['ladle'] })).code).toBe('POLICY_DENIED');
});

test('while the registry is down, installs come from the cache without asking it, and say so', async () => {
  let now = 0;
  const packages = packagesFrom(registry.url, { now: () => now });
  const add = (spec) => packages.install({ lockfile: emptyLockfile(), add: [spec] });
  await add('kettle@2');
  now += 3_600_000;
  registry.fault = (request, response) => response.writeHead(500).end();
  await expect(add('ladle')).rejects.toThrow('HTTP 500');
  const asked = registry.requests.length;
  expect(await add('kettle@2')).toMatchObject({
    dependencies: [{ version: '2.3.0' }],
    warnings: [expect.stringContaining('from the cache')],
  });
  expect(registry.requests).toHaveLength(asked);
  registry.fault = undefined;
  expect((await add('ladle')).warnings).toEqual([]);
});

test.each([
  ['one scope', /@locked/, 'PACKAGE_NOT_FOUND'],
  ['everything, as for an expired token', /./, 'REGISTRY_REFUSED'],
])('a 401 for %s', async (_name, refused, code) => {
  registry.fault = (request, response) => refused.test(request.url) && response.writeHead(401).end();
  expect((await fresh().call('install', { packages: ['@locked/pan'] })).code).toBe(code);
});
