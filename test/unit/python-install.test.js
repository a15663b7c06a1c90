import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { emptyEnvironment, pinOf, PYTHON_VERSION } from '../../src/python/environment.ts';
import { WASM_PLATFORM } from '../../src/python/packages/wheel/tags.ts';
import { pythonPackagesFrom, realEnvironment, startIndex, wheelOf } from '../support/wheels.js';

const LINUX = 'cp314-cp314-manylinux_2_28_x86_64';
const WASM = 'cp314-cp314-pyemscripten_2026_0_wasm32';

const started = [];
afterEach(() => started.splice(0).forEach((index) => index.close()));

/** `release('pot 1.0', { requires })` */
function release(pin, more) {
  const [name, version] = pin.split(' ');
  return { name, version, ...more };
}
const versions = (name, ...all) => all.map((version) => ({ name, version }));
const pinsIn = ({ lock }) => lock.wheels.map(pinOf);

async function shop(releases, { kept, ...options } = {}) {
  const index = await startIndex(releases, options);
  started.push(index);
  const packages = pythonPackagesFrom(index.simple, { kept });
  const install = (add, more) =>
    packages.install({ lock: emptyEnvironment().lock, add: [add].flat(), ...more });
  return {
    index,
    packages,
    install,
    pins: async (...given) => pinsIn(await install(...given)),
    failure: (...given) =>
      install(...given).then(
        (environment) => `installed ${pinsIn(environment)}`,
        ({ code, message }) => `${code}: ${message}`,
      ),
  };
}

describe('choosing versions', () => {
  const POTS = versions('pot', '0.9', '1.0', '1.0.post1', '1.2', '1.10', '1.10.3', '2.0rc1', '2.0', '3.0a1');

  test.each([
    ['pot', '2.0'],
    ['Pot == 1.0.0', '1.0'],
    ['pot<2', '1.10.3'],
    ['pot (>=1, <1.10)', '1.2'],
    ['pot~=1.0', '1.10.3'],
    ['pot~=1.0.0', '1.0.post1'],
    ['pot==1.*,!=1.10.*', '1.2'],
    ['pot>=2.0rc1', '3.0a1'],
    ['pot>2', '3.0a1'],
    ['pot===0.9', '0.9'],
    ['"pot<=1.0"', '1.0'],
    ['pot@1.2', '1.2'],
  ])('%s takes %s', async (requirement, version) => {
    expect(await (await shop(POTS)).pins(requirement)).toEqual([`pot==${version}`]);
  });

  test('what cannot be met or read is refused with its cause', async () => {
    const { failure } = await shop(POTS);
    expect(await failure('pot==1.1')).toMatch(/^VERSION_NOT_FOUND: .*Newest versions: 2.0, 1.10.3/);
    expect(await failure('pot>1.0,<1.2')).toMatch(/^VERSION_NOT_FOUND/);
    expect(await failure('pot=1.0')).toMatch(/^INVALID_INPUT: .*name==1.2.3/);
    const fromGit = await failure('pot @ git+https://me:secret@example.test/pot.git');
    expect(fromGit).toMatch(/^UNSUPPORTED_SPEC: pot is asked for from Git/);
    expect(fromGit).not.toContain('secret');
  });

  test('extras bring their packages, also through another extra, and an unknown one is told', async () => {
    const requires = [
      'lid; extra == "with_lid"',
      'cosy; extra == "warm"',
      'pot[with-lid,warm]; extra == "all"',
    ];
    const { pins, install } = await shop([
      release('pot 1', { extras: ['with_lid', 'warm', 'all'], requires }),
      release('lid 1'),
      release('cosy 1'),
    ]);
    expect(await pins('pot')).toEqual(['pot==1']);
    expect(await pins('pot[With.Lid]')).toEqual(['lid==1', 'pot==1']);
    expect(await pins('pot[all]')).toEqual(['cosy==1', 'lid==1', 'pot==1']);
    expect((await install('pot[cold]')).dependencies[0].warnings).toEqual([
      'It has no extra cold. It has with-lid, warm, all.',
    ]);
  });

  test.each([
    ['python_version >= "3.9"', true],
    ['python_version < "3.9"', false],
    ['"3.14" <= python_version and os_name != "nt"', true],
    ['python_full_version == "3.14.*"', true],
    ['sys_platform == "win32" or (python_version < "3" and os_name == "posix")', false],
    ['sys_platform == "emscripten"', true],
    ['sys_platform != "emscripten"', true],
    ['platform_machine in "x86_64 aarch64"', false],
    ['sys_platform == "linux" or sys_platform == "darwin"', true],
    ['platform.python_implementation == "PyPy"', false],
  ])('the marker %s is %s', async (marker, holds) => {
    const { pins } = await shop([release('pot 1', { requires: [`lid; ${marker}`] }), release('lid 1')]);
    expect((await pins('pot')).includes('lid==1')).toBe(holds);
  });

  test('Requires-Python passes over releases for a later Python, also where only the wheel says so', async () => {
    const { pins, failure, install } = await shop([
      release('pot 1', { requiresPython: '>=3.8,<3.12' }),
      release('pot 2', { requiresPython: '>=3.15', listed: { 'requires-python': undefined } }),
      release('pot 3', { requiresPython: '>=3.15' }),
    ]);
    expect(await pins('pot')).toEqual(['pot==1']);
    expect((await install('pot')).dependencies[0].warnings[0]).toContain('made for Python >=3.8,<3.12');
    for (const pin of ['pot==2', 'pot==3'])
      expect(await failure(pin)).toContain(`${pin} needs Python >=3.15`);
  });

  test.each([false, true])('a yanked release is taken only when it is named (HTML: %s)', async (html) => {
    const { pins, failure, install, packages } = await shop(
      [release('pot 1'), release('pot 2', { yanked: 'It <leaks>' }), release('pot 3', { yanked: true })],
      { html },
    );
    expect(await pins('pot')).toEqual(['pot==1']);
    expect(await packages.versions('pot')).toEqual(['1']);
    expect(await failure('pot>1')).toContain('Every release of pot that fits was yanked');
    expect((await install('pot==2')).dependencies[0].warnings).toEqual(['It was yanked: It <leaks>.']);
  });

  test('goes back from a conflict, and names the parties to one that stays', async () => {
    const { pins, failure } = await shop([
      release('pot 1', { requires: ['water<2'] }),
      release('pot 2', { requires: ['water>=2'] }),
      release('cup 1', { requires: ['saucer'] }),
      release('saucer 1', { requires: ['water<2', 'cup'] }),
      ...versions('water', '1', '2'),
    ]);
    expect(await pins(['pot', 'cup'])).toEqual(['cup==1', 'pot==1', 'saucer==1', 'water==1']);
    expect(await failure(['pot==2', 'cup'])).toContain('pot==2 needs water>=2, and saucer==1 needs water<2');
  });
});

describe('wheels', () => {
  test('are chosen for the Python and the platform that Pyodide says it is', () => {
    const { info } = JSON.parse(readFileSync('node_modules/pyodide/pyodide-lock.json', 'utf8'));
    expect([PYTHON_VERSION, WASM_PLATFORM]).toEqual([
      info.python,
      `pyemscripten_${info.abi_version}_${info.arch}`,
    ]);
  });

  test('a pure wheel comes before one for the browser, and that before the sources of one for Linux', async () => {
    const files = { 'pot/__init__.py': '', 'pot/_fast.cpython-314.so': 'code' };
    const { install } = await shop([
      ...[LINUX, WASM, 'py3-none-any'].map((tag) => release('pot 3', { tag })),
      ...[LINUX, WASM].map((tag) => release('pot 2', { tag, files })),
      ...[LINUX, 'cp312-cp312-pyemscripten_2024_0_wasm32'].map((tag) => release('pot 1', { tag, files })),
    ]);
    const taken = async (pin) => (await install(pin)).distributions[0];
    expect((await taken('pot==3')).filename).toContain('py3-none-any');
    expect(await taken('pot==2')).toMatchObject({ filename: `pot-2-${WASM}.whl`, nativeModules: [] });
    expect(await taken('pot==1')).toMatchObject({
      filename: `pot-1-${LINUX}.whl`,
      nativeModules: ['pot._fast'],
    });
  });

  test('a release with no wheel is refused or left out, and its source is never fetched', async () => {
    const { failure, install, index } = await shop([
      release('pot 1'),
      release('pot 2', { sdist: true }),
      release('pot 3', { tag: 'cp314-cp314-win_amd64' }),
      release('tray 1', { requires: ['pot==2'] }),
    ]);
    expect(await failure('pot==2')).toBe(
      'UNSUPPORTED_SPEC: pot==2 has no wheel, and Touchstone never builds a source distribution. The nearest release that can be installed is pot==1.',
    );
    expect(await failure('pot==3')).toContain('has wheels only for other systems');
    expect((await install('pot')).dependencies[0].warnings[0]).toContain('The newer 3 has no wheel');
    expect((await install('tray')).warnings[0]).toMatch(/^Left out pot, which tray==1 needs/);
    expect(index.requests.filter(({ url }) => url.includes('.tar.gz'))).toEqual([]);
  });

  test("one release with no wheel does not keep a project's others from being installed", async () => {
    const add = ['pot==2', 'cup', 'urn'];
    const { install, pins } = await shop([
      release('pot 2', { sdist: true }),
      release('pot 3'),
      release('cup 1', { requires: ['pot'] }),
      release('urn 1', { listed: { size: LIMITS.tarballBytes * 2 } }),
      release('lid 1'),
    ]);
    const { lock, warnings } = await install(add, { dispensable: add });
    expect(warnings).toEqual([
      expect.stringContaining('Left out pot. pot==2 has no wheel'),
      expect.stringContaining('Left out urn. The wheel of urn==1 is 200 MB'),
    ]);
    // Code that is written for pot 2 must never be judged on pot 3.
    expect(await pins('lid', { lock })).toEqual(['cup==1', 'lid==1']);
  });

  test('stubs are taken only where they match the version', async () => {
    const files = { 'pot-stubs/__init__.pyi': '' };
    const { install } = await shop([
      ...versions('pot', '1.1.5', '1.2.0'),
      release('pot 2.0', { files: { 'pot/__init__.py': '', 'pot/py.typed': '' } }),
      ...['1.1.0.1', '1.1.0.2', '1.3.0.1', '2.0.0.1'].map((each) => release(`types-pot ${each}`, { files })),
    ]);
    const typesOf = async (...given) => (await install(...given)).dependencies[0].types;
    expect(await typesOf('pot==1.1.5')).toBe('types-pot==1.1.0.2');
    expect(await typesOf('pot==2.0')).toBe('bundled');
    const moved = await install('pot==1.2.0', { lock: (await install('pot==1.1.5')).lock });
    expect(pinsIn(moved)).toEqual(['pot==1.2.0']);
  });

  test.each([
    [{ files: { '../outside.py': '' } }, /^CORRUPT_TARBALL: .*leaves the package/],
    [{ bytes: wheelOf(release('cup 1')).bytes }, /^CORRUPT_TARBALL: .*no METADATA of pot/],
    [{ bytes: wheelOf(release('pot 1')).bytes.subarray(0, 200) }, /^CORRUPT_TARBALL/],
    [{ listed: { hashes: { sha256: '0'.repeat(64) } } }, /^INTEGRITY_MISMATCH: .*published sha256/],
    [{ listed: { size: LIMITS.tarballBytes * 9 } }, /^LIMIT_EXCEEDED: .*900 MB.*limit of 100 MB/],
  ])('a bad wheel is refused (%#)', async (fault, message) => {
    expect(await (await shop([release('pot 1', fault)])).failure('pot')).toMatch(message);
  });

  test('a real release installs with its dependencies and stubs', async () => {
    const { lock, dependencies } = await realEnvironment(['python-dateutil==2.8.2', 'six==1.16.0']);
    expect(dependencies[0]).toMatchObject({
      modules: ['dateutil'],
      types: expect.stringContaining('==2.8.'),
    });
    expect(lock.wheels.find(({ name }) => name === 'six').sha256).toBe(
      '8abb2f1d86890a2dfb989f9a77cfcfd3e47c2a354b01111771326f8aa26e0254',
    );
  });
});

describe('the lock', () => {
  const RELEASES = [release('pot 1', { requires: ['water'] }), release('water 1'), release('cup 1')];

  test('holds its versions on another index, through an add and a remove', async () => {
    const { lock } = JSON.parse(JSON.stringify(await (await shop(RELEASES)).install('pot')));
    expect(JSON.stringify(lock)).not.toContain('127.0.0.1');
    const { pins, install } = await shop([...RELEASES, release('pot 2'), release('water 2')]);
    expect((await install([], { lock })).lock).toEqual(lock);
    expect(await pins('cup', { lock })).toEqual(['cup==1', 'pot==1', 'water==1']);
    expect(await pins('cup', { lock, remove: ['Pot'] })).toEqual(['cup==1']);
    expect(await pins('pot<2', { pins: ['water==1'] })).toEqual(['pot==1', 'water==1']);
  });

  test('refuses a wheel that has changed since', async () => {
    const { lock } = await (await shop(RELEASES)).install('cup');
    const { failure } = await shop([release('cup 1', { files: { 'cup.py': 'changed = True' } })]);
    expect(await failure([], { lock })).toMatch(/^INTEGRITY_MISMATCH: .*locked sha256/);
  });

  test('installs from the cache with no index', async () => {
    const kept = new Map();
    const { lock } = await (await shop(RELEASES, { kept })).install('pot');
    const { pins, index } = await shop([], { kept });
    expect(await pins([], { lock })).toEqual(['pot==1', 'water==1']);
    expect(index.requests).toEqual([]);
  });
});

describe('names', () => {
  test('an import name leads to its distribution', async () => {
    const { packages } = await shop([
      release('pot 1'),
      release('python-brew 1', { files: { 'brew/__init__.py': '' } }),
      release('pysteep 1'),
    ]);
    const modules = ['yaml', 'bs4.element', 'google.protobuf', 'pot.lid', 'brew', 'steep', 'json'];
    expect(await Promise.all(modules.map(packages.distributionOf))).toEqual([
      ...['pyyaml', 'beautifulsoup4', 'protobuf', 'pot', 'python-brew'],
      ...[undefined, undefined],
    ]);
  });

  test('an invented name is refused with what was meant, and one that somebody registered is flagged', async () => {
    const { failure, install } = await shop([
      release('reqeusts 1'),
      release('dotenv 1'),
      release('fresh-pot 1', { published: new Date().toISOString() }),
      release('old-pot 1'),
    ]);
    expect(await failure('beautifulsoup')).toMatch(/^PACKAGE_NOT_FOUND: .*Did you mean "beautifulsoup4"/);
    expect(await failure('PIL')).toContain('comes from the package "pillow"');
    expect(await failure('json')).toContain('standard library');
    const { dependencies } = await install(['reqeusts', 'dotenv', 'fresh-pot', 'old-pot']);
    expect(dependencies.map(({ flagged, warnings }) => flagged && warnings[0])).toEqual([
      expect.stringContaining('close to the popular "requests"'),
      expect.stringContaining('"python-dotenv"'),
      expect.stringContaining('very new'),
      undefined,
    ]);
  });
});

describe('an index that misbehaves', () => {
  const answering = (status, body, headers) => (_request, response) =>
    response.writeHead(status, headers).end(body);

  test('one with only HTML, no metadata apart and no hashes still serves', async () => {
    const { install } = await shop(
      [release('pot 1', { requires: ['lid'] }), release('lid 1', { listed: { hashes: {} } })],
      { html: true, metadata: false },
    );
    const environment = await install('pot');
    expect(pinsIn(environment)).toEqual(['lid==1', 'pot==1']);
    expect(environment.warnings[0]).toContain('no sha256 hash for lid==1');
  });

  test.each([
    '{"error":"quota exceeded"}',
    '<html><h1>Bad gateway</h1></html>',
    '<!DOCTYPE html><a href="/login">Sign in</a>',
    '{"files":[{"filename":"pot-1-py3-',
    '',
  ])('a 200 that says %j is no proof that a package is missing', async (body) => {
    const { failure, index } = await shop([release('pot 1')]);
    index.fault = answering(200, body);
    expect(await failure('pot')).toMatch(/^REGISTRY_UNREACHABLE: .*not a list of files/);
  });

  test('a short Retry-After is waited out, and a long one is told at once', async () => {
    const { pins, failure, index } = await shop([release('pot 1'), release('cup 1')]);
    let opensAt;
    index.fault = (...given) =>
      Date.now() < (opensAt ??= Date.now() + 500) && answering(429, '', { 'retry-after': '1' })(...given);
    expect(await pins('pot')).toEqual(['pot==1']);
    index.fault = answering(429, '', { 'retry-after': '3600' });
    expect(await failure('cup')).toContain('HTTP 429 and asks for a wait of 3600 s');
    expect(index.requests.filter(({ url }) => url === '/simple/cup/')).toHaveLength(1);
  });

  test('a download that breaks off is tried again, and a damaged one is not kept', async () => {
    const { pins, failure, index } = await shop([release('pot 1'), release('cup 1')]);
    const once = (answer) => (request, response) =>
      request.url.endsWith('.whl') && ((index.fault = undefined), answer(request, response), true);
    index.fault = once((_request, response) =>
      response.writeHead(200, { 'content-length': 999 }).write('PK', () => response.destroy()),
    );
    expect(await pins('pot')).toEqual(['pot==1']);
    index.fault = once(answering(200, 'PK'));
    expect(await failure('cup')).toMatch(/^INTEGRITY_MISMATCH/);
    expect(await pins('cup')).toEqual(['cup==1']);
  });

  test('a wheel without end is cut off at the limit', async () => {
    const { failure, index } = await shop([release('pot 1', { listed: { size: undefined } })]);
    const chunk = Buffer.alloc(4 << 20);
    index.fault = ({ url }, response) =>
      url.endsWith('.whl') && (response.on('drain', () => response.write(chunk)).write(chunk), true);
    expect(await failure('pot')).toMatch(/^LIMIT_EXCEEDED: .*limit of 100 MB/);
  });
});
