import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { emptyLockfile, npmFiles } from '../../src/packages/lockfile.ts';
import { legacyPeerDepsIn } from '../../src/packages/npmrc.ts';
import { readPastedCode } from '../../src/pasted/code.ts';
import { parseSession, printSession } from '../../src/session/format.ts';
import { sessionFromProject } from '../../src/session/from-project.ts';
import { readFragment, writeFragment } from '../../src/session/link.ts';
import { loadInto, restorePackages } from '../../src/session/restore.ts';
import { projectZip } from '../../src/session/to-project.ts';
import { realProject } from '../support/real-node.js';
import { startRegistry } from '../support/registry.js';
import { openWorkspace, packagesFrom, servicesOn } from '../support/services.js';

const one = (name, fields) => ({ name, version: '1.0.0', ...fields });
const types = { 'index.d.ts': 'export {};' };
const registry = await startRegistry([
  ...['1.0.0', '1.1.0', '1.2.0', '2.0.0', '2.1.0', '3.0.0'].map((version) => ({ name: 'leaf', version })),
  ...['1.0.0', '2.0.0'].map((version) => ({ name: '@types/bark', version, files: types })),
  ...['bark', 'needle', 'tsx'].map((name) => one(name)),
  one('twig', { dependencies: { leaf: '^1.0.0' } }),
  { name: 'twig', version: '2.0.0', dependencies: { leaf: '^2.0.0' } },
  one('oak', { dependencies: { twig: '^1.0.0' } }),
  one('elm', { dependencies: { twig: '^1.0.0' } }),
  one('yew', { dependencies: { oak: '1' } }),
  one('fern', { dependencies: { leaf: '^2.0.0' } }),
  one('bough', { dependencies: { leaf: '>=1.0.0' } }),
  one('graft', { dependencies: { leaf: 'github:someone/leaf' } }),
  one('moss', { peerDependencies: { leaf: '^1.0.0' } }),
  one('ivy', { peerDependencies: { leaf: '^2.0.0' } }),
  one('vine', { peerDependencies: { leaf: '^1.0.0' }, peerDependenciesMeta: { leaf: { optional: true } } }),
]);
const services = servicesOn(registry.url);
afterAll(registry.close);

const LEGACY = 'legacy-peer-deps=true\n';

async function npm(files, ...args) {
  const { cwd, write, remove } = realProject();
  onTestFinished(remove);
  write(files);
  const flags = ['--ignore-scripts', '--no-audit', `--registry=${registry.url}`, `--cache=${cwd}/cache`];
  const { stdout } = await promisify(execFile)('npm', [...args, ...flags], { cwd });
  return { stdout, read: (path) => readFileSync(join(cwd, path), 'utf8') };
}

const lockedByNpm = async (manifest, npmrc = '') =>
  (
    await npm({ 'package.json': JSON.stringify(manifest), '.npmrc': npmrc }, 'install', '--package-lock-only')
  ).read('package-lock.json');

const treeOf = ({ packages }) =>
  Object.entries(packages)
    .filter(([path]) => path)
    .map(([path, { name = '', version }]) => `${path} ${name}@${version}`)
    .sort();

async function opened(session, on = services) {
  const { workspace, call, value } = openWorkspace(on);
  loadInto(workspace, session);
  const { warnings } = await restorePackages(workspace, session);
  const lockfile = () => workspace.contents.get().installation.lockfile;
  return { call, value, lockfile, warnings, saved: () => ({ ...session, lockfile: lockfile() }) };
}

const imported = (manifest, npmrc, lock) => sessionFromProject(JSON.stringify(manifest), lock, {}, npmrc);

describe('the tree is the one that npm makes, and npm ci accepts it', () => {
  test.each([
    ['a plain override', { oak: '1', fern: '1' }, { leaf: '3.0.0' }],
    ['a nested one', { oak: '1', fern: '1' }, { oak: { leaf: '1.1.0' } }],
    ['one with "."', { oak: '1', fern: '1' }, { twig: { '.': '2.0.0', leaf: '1.0.0' } }],
    ['a range in the key', { oak: '1', fern: '1' }, { 'leaf@^2': '2.0.0' }],
    ['a key that spares a version', { oak: '1', leaf: '1.2.0' }, { 'leaf@<1.1.0': '1.1.0' }],
    ['a range on the parent', { oak: '1', twig: '2.0.0' }, { 'twig@1': { leaf: '3.0.0' } }],
    ['a reference', { oak: '1', leaf: '^2.0.0' }, { leaf: '$leaf' }],
    ['a reference to another package', { oak: '1', bark: '^1.0.0', '@types/bark': '1' }, { leaf: '$bark' }],
    ['an alias', { oak: '1' }, { leaf: 'npm:needle@1' }],
    ['a Git source replaced', { graft: '1' }, { leaf: '2.0.0' }],
    ['a peer', { moss: '1', ivy: '1' }, { leaf: '3.0.0' }],
    ['a peer tied to ours', { moss: '1', leaf: '3.0.0' }, { moss: { leaf: '$leaf' } }],
    ['a direct dependency spelled alike', { oak: '1', leaf: '^2.0.0' }, { leaf: '^2.0.0' }],
    ['a shared package', { elm: '1', oak: '1' }, { oak: { leaf: '3.0.0' } }],
    ['a shared package further down', { oak: '1', yew: '1' }, { yew: { leaf: '3.0.0' } }],
    ['two that disagree', { elm: '1', oak: '1' }, { elm: { leaf: '2.0.0' }, oak: { leaf: '3.0.0' } }],
    ['two about different things', { elm: '1', oak: '1' }, { elm: { bark: '1' }, oak: { leaf: '3.0.0' } }],
    ['legacy peers, which are not installed', { moss: '1', ivy: '1' }, undefined, LEGACY],
    ['legacy peers, which are not checked', { moss: '1', vine: '1', leaf: '3' }, undefined, LEGACY],
  ])('%s', async (_name, dependencies, overrides, npmrc) => {
    const manifest = { dependencies, overrides };
    const { session, note } = imported(manifest, npmrc);
    const ours = (await opened(session)).lockfile();
    const theirs = await lockedByNpm(manifest, npmrc);
    expect(note).not.toContain('EOVERRIDE');
    expect(treeOf(ours)).toEqual(treeOf(JSON.parse(theirs)));
    expect(treeOf((await opened(imported(manifest, npmrc, theirs).session)).lockfile())).toEqual(
      treeOf(ours),
    );
    await npm(npmFiles(ours), 'ci');
  });
});

describe("a project's lockfile is kept, and not resolved again", () => {
  /** As in a project that has grown over time: each step is the arguments of one `npm install`. */
  async function grown(steps, manifest = {}, ...flags) {
    let files = { 'package.json': JSON.stringify(manifest) };
    for (const step of steps) {
      const { read } = await npm(
        files,
        'install',
        '--package-lock-only',
        ...step.split(' ').filter(Boolean),
        ...flags,
      );
      files = { 'package.json': read('package.json'), 'package-lock.json': read('package-lock.json') };
    }
    return [JSON.parse(files['package.json']), files['package-lock.json']];
  }
  const NESTED = ['twig@1 leaf@1.0.0', 'leaf@2.0.0 bough'];

  test.each([
    ['an old version, nested', NESTED],
    [
      'optional and peer dependencies of the root',
      [''],
      { optionalDependencies: { oak: '1' }, peerDependencies: { fern: '1' } },
    ],
    ['peers that --legacy-peer-deps left out', ['moss ivy --legacy-peer-deps']],
    ['a peer that --legacy-peer-deps did not check', ['moss leaf@3 --legacy-peer-deps']],
    ['a conflict that --force let pass', ['moss leaf@3 --force']],
  ])('%s', async (_name, steps, manifest) => {
    const [written, lock] = await grown(steps, manifest);
    const first = await opened(imported(written, '', lock).session);
    expect(treeOf(first.lockfile())).toEqual(treeOf(JSON.parse(lock)));
    const linked = (await readFragment(await writeFragment(first.saved()))).session;
    for (const session of [parseSession(JSON.parse(printSession(first.saved()))), linked]) {
      const again = await opened(session);
      await again.value('install', { packages: ['tsx'] });
      expect(treeOf(again.lockfile()).filter((line) => !line.includes('tsx'))).toEqual(
        treeOf(JSON.parse(lock)),
      );
    }
  });

  test('two versions that would each serve stay where they are', async () => {
    const [manifest, lock] = await grown(['bough leaf@2.0.0']);
    const forked = JSON.parse(lock);
    forked.packages['node_modules/bough/node_modules/leaf'] = { version: '1.1.0' };
    const { lockfile, warnings } = await opened(imported(manifest, '', JSON.stringify(forked)).session);
    expect([treeOf(lockfile()), warnings]).toEqual([treeOf(forked), []]);
  });

  test('a package that is added later takes no place in it', async () => {
    const [manifest, lock] = await grown(['yew']);
    const { value, lockfile } = await opened(imported(manifest, '', lock).session);
    await value('install', { packages: ['fern'] });
    expect(treeOf(lockfile())).toEqual(expect.arrayContaining(treeOf(JSON.parse(lock))));
  });

  test("version 1's nesting holds", async () => {
    const [manifest, lock] = await grown(NESTED, {}, '--lockfile-version=1');
    expect(treeOf((await opened(imported(manifest, '', lock).session)).lockfile())).toEqual(
      treeOf(JSON.parse((await grown(NESTED))[1])),
    );
  });

  test('one that no longer fits its package.json says what differs', async () => {
    const [, lock] = await grown(['twig@1 needle']);
    const { session, note } = imported({ dependencies: { twig: '^2', fern: '1' } }, '', lock);
    expect(note).toMatch(/twig@\^2 \(the lockfile has 1.0.0\), fern@1 \(the lockfile has none\)/);
    expect((await opened(session)).warnings.join()).toMatch(
      /twig@2.0.0 in place of twig@1.0.0[^]*also has needle@1.0.0/,
    );
  });

  test('a package that is added during the import leaves the lockfile whole', async () => {
    const [manifest, lock] = await grown(NESTED);
    const { session } = imported(manifest, '', lock);
    const { workspace, value } = openWorkspace(services);
    loadInto(workspace, session);
    await Promise.all([restorePackages(workspace, session), value('install', { packages: ['needle'] })]);
    expect(treeOf(workspace.contents.get().installation.lockfile)).toEqual(
      [...treeOf(JSON.parse(lock)), 'node_modules/needle @1.0.0'].sort(),
    );
  });
});

test('an override that contradicts a direct dependency is refused, as by npm', async () => {
  const manifest = { dependencies: { leaf: '^2.0.0' }, overrides: { leaf: '2.0.0' } };
  await expect(lockedByNpm(manifest)).rejects.toThrow('EOVERRIDE');
  const { session, note } = imported(manifest);
  expect(note).toContain('EOVERRIDE');
  await expect(opened(session)).rejects.toThrow('EOVERRIDE');
});

test('overrides hold for later installs, and for the types that come with a package', async () => {
  const overrides = { leaf: '2.0.0', '@types/bark': '^2' };
  const { call, value, lockfile } = await opened(imported({ overrides }).session);
  expect((await call('install', { packages: ['leaf@3'] })).message).toContain('EOVERRIDE');
  expect((await value('install', { packages: ['oak', 'leaf', 'bark'] })).installed).toMatchObject([
    { name: 'oak' },
    { version: '2.0.0' },
    { types: '@types/bark@2.0.0' },
  ]);
  expect(treeOf(lockfile()).filter((line) => line.includes('leaf'))).toHaveLength(1);
  await npm(npmFiles(lockfile()), 'ci');
});

test('a reference to a package that is not installed yet takes its pin', async () => {
  const request = { lockfile: emptyLockfile(), add: ['oak'], overrides: { leaf: '$leaf' } };
  const { lockfile } = await services.packages.install({ ...request, pins: ['leaf@2.0.0'] });
  expect(treeOf(lockfile)).toContain('node_modules/leaf @2.0.0');
  await npm(npmFiles(lockfile), 'ci');
});

test.each([[{ 'oak>leaf': '1' }], [{ leaf: 1 }], [{ leaf: { '.': {} } }], ['leaf']])(
  'the overrides %j are refused in a request, and left out of a project',
  async (overrides) => {
    await expect(services.packages.install({ lockfile: emptyLockfile(), overrides })).rejects.toThrow(
      'not as npm reads them',
    );
    expect(imported({ overrides }).note).toContain('They were left out');
  },
);

test('the settings survive a saved session, a link and a download, and no token does', async () => {
  const manifest = { dependencies: { oak: '1', ivy: '1', leaf: '^3' }, overrides: { leaf: '^3' } };
  const first = await opened(imported(manifest, `//example.test/:_authToken=hush\n${LEGACY}`).session);
  const text = printSession(first.saved());
  expect(text).not.toContain('hush');
  const linked = (await readFragment(await writeFragment(first.saved()))).session;
  for (const session of [parseSession(JSON.parse(text)), linked])
    expect((await opened(session)).lockfile()).toEqual(first.lockfile());

  const { read } = await npm(unzipSync(await projectZip(first.saved(), services)), 'ci');
  expect(JSON.parse(read('package.json')).overrides).toEqual(manifest.overrides);
  expect(read('.npmrc')).toContain(LEGACY);
});

describe('legacy-peer-deps', () => {
  test.each([
    [{ packages: ['npm i moss leaf@3 --legacy-peer-deps'] }],
    [{ packages: ['moss', 'leaf@3', '--legacy-peer-deps'] }],
    [{ packages: ['npm i --legacy-peer-deps true moss leaf@3'] }],
    [{ packages: ['moss', 'leaf@3'], legacyPeerDeps: true }],
  ])('is the way out of a conflict, and lasts: %j', async (input) => {
    const { call } = openWorkspace(services);
    expect(await call('install', { packages: ['moss', 'leaf@3'] })).toMatchObject({
      code: 'PEER_CONFLICT',
      message: expect.stringContaining('--legacy-peer-deps'),
    });
    expect((await call('install', input)).ok).toBe(true);
    expect((await call('install', { packages: ['ivy'] })).ok).toBe(true);
    expect((await call('install', { packages: ['--no-legacy-peer-deps'] })).code).toBe('PEER_CONFLICT');
  });

  test('as the default, it leaves the peers of a link or a saved session alone', async () => {
    const legacy = { ...services, packages: packagesFrom(registry.url, { legacyPeerDeps: true }) };
    const { session } = imported({ dependencies: { moss: '1' } });
    expect(treeOf((await opened(session, legacy)).lockfile())).toHaveLength(1);
    const saved = (await opened(session)).saved();
    for (const old of [saved, (await readFragment(await writeFragment(saved))).session]) {
      const { value, lockfile } = await opened(old, legacy);
      await value('install', { packages: ['needle'] });
      expect(treeOf(lockfile())).toContain('node_modules/leaf @1.2.0');
    }
  });

  test('is read from the install lines of pasted code, and from nothing else in it', () => {
    const flagOf = (text) => readPastedCode(text).legacyPeerDeps;
    expect(flagOf('npm i moss --legacy-peer-deps\nimport "moss";')).toBe(true);
    expect(flagOf('Run `npm i moss --legacy-peer-deps`.\n```js\nimport "moss";\n```')).toBe(true);
    expect(flagOf('npm i moss # or --legacy-peer-deps\nconsole.log("--legacy-peer-deps");')).toBeUndefined();
  });

  test.each([
    'legacy-peer-deps',
    'legacy-peer-deps=',
    'legacy-peer-deps="false"',
    'fund=false\r\n  legacy-peer-deps = true ; why\r\n',
    'legacy-peer-deps=true\nlegacy-peer-deps=false # no more',
    '# legacy-peer-deps=true',
    '[other]\nlegacy-peer-deps=true',
  ])('is read from %j as npm reads it', async (npmrc) => {
    const { stdout } = await npm({ '.npmrc': npmrc }, 'config', 'get', 'legacy-peer-deps');
    expect(String(legacyPeerDepsIn(npmrc) ?? false)).toBe(stdout.trim());
  });
});

test('an install line in pasted code borrows with its --legacy-peer-deps', async () => {
  const code = 'npm i moss leaf@3 --legacy-peer-deps\nimport "moss";';
  expect((await openWorkspace(services).call('check', { code })).ok).toBe(true);
});

test("an allow-list holds for an override's alias", async () => {
  const policy = { packages: { allow: ['oak'] } };
  const { workspace } = openWorkspace(services, { runtime: 'sandbox', policy });
  const request = { add: ['oak'], overrides: { twig: { leaf: 'npm:needle@1' } } };
  await expect(workspace.contents.changePackages(request)).rejects.toMatchObject({ code: 'POLICY_DENIED' });
});
