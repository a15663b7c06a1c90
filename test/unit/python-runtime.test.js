import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { pythonRuntime, runPython } from '../support/python-runtime.js';
import { madeUpEnvironment, realEnvironment } from '../support/wheels.js';

// A run costs a second, so each one here is asked several things.

const lines = (...all) => `${all.join('\n')}\n`;
const at = (line, column, endColumn) => ({ path: 'main.py', line, column, endLine: line, endColumn });

const KETTLE = {
  name: 'kettle',
  version: '1',
  tag: 'cp314-cp314-manylinux_2_17_x86_64',
  files: {
    'kettle/_fast.cpython-314-x86_64-linux-gnu.so': '',
    'kettle/__init__.py': lines(
      'import subprocess, warnings',
      'try:',
      '    from ._fast import Turbo',
      'except ImportError:',
      '    pass',
      'class Kettle:',
      '    def __init__(self):',
      '        setattr(self, "made_late", 1)',
      '    def boil(self, **options):',
      '        return _heat(**options)',
      '    def whistle(self):',
      '        warnings.warn("Use boil.", DeprecationWarning, stacklevel=2)',
      'def _heat(degrees=100, *, quietly=False):',
      '    return degrees',
      'def descale():',
      '    try:',
      '        subprocess.run(["descale"])',
      '    except OSError:',
      '        return False',
    ),
  },
};

let distributions;
beforeAll(async () => ({ distributions } = await madeUpEnvironment([KETTLE])));

test('a program prints what CPython prints', async () => {
  const read = (name) => readFileSync(`test/fixtures/python/${name}`, 'utf8');
  expect(await runPython(read('everyday.py'))).toMatchObject({
    stdout: read('everyday.txt'),
    stderr: '',
    exitCode: 3,
  });
});

describe('what a run observes', () => {
  let run;
  beforeAll(async () => {
    const ofKettle = { module: 'kettle', qualname: 'Kettle', isInstance: true };
    const code = lines(
      '\uFEFFimport kettle, warnings\r',
      'warnings.simplefilter("ignore")',
      'own = kettle.Kettle()',
      'print("🍵", own.whistle() or own or own.skipped)',
      'class Never:',
      '    def called(self): return own.boil()',
      'try: own.pour',
      'except AttributeError: pass',
      '(own',
      '  .boil(degrees=80))',
      'own.boil(degree=80)',
    );
    const questions = [
      { ...ofKettle, member: 'made_late' },
      { ...ofKettle, member: 'pour' },
      { module: 'kettle', member: 'Turbo' },
      { module: 'kettle', member: 'Urn' },
      { module: 'main.py', qualname: 'Never', isInstance: true, member: 'size' },
    ];
    run = await runPython(code, { distributions, questions });
  });

  test('is each use that it got through, and none that it skipped or failed at', () => {
    expect(run.observed.reached['main.py'].join(' ')).toBe(
      '1:24 2:22 2:32 3:20 3:22 4:24 4:26 4:49 10:8 10:20 11:9',
    );
  });

  test('is each exception, caught or not, with what would have been right', () => {
    const holder = { kind: 'instance', qualname: 'Kettle', names: expect.arrayContaining(['boil']) };
    expect(run.observed.raised).toMatchObject([
      { place: at(7, 6, 14), name: 'pour', holder, isUncaught: false },
      {
        place: at(11, 1, 20),
        name: 'degree',
        keywords: ['degrees', 'quietly'],
        raisedIn: 'kettle',
        isUncaught: true,
      },
    ]);
    expect(run.stderr).toMatch(
      /^Traceback \(most recent call last\):\n {2}File "\/workspace\/main.py", line 11/,
    );
  });

  test('is a warning that the program has silenced', () => {
    expect(run.observed.warned).toMatchObject([
      { message: 'Use boil.', place: at(4, 13, 26), isAboutCaller: true, depth: 1 },
    ]);
  });

  test('is whether a member exists, unless native code or an instance would have to tell', () => {
    expect(run.observed.answers.map(({ exists }) => exists)).toEqual([
      true,
      false,
      undefined,
      false,
      undefined,
    ]);
  });

  test("is no gap, where a package's fallback cannot explain the failure", () => {
    expect(run).toMatchObject({ exitCode: 1, error: { name: 'TypeError' }, gaps: [] });
  });
});

test('what the sandbox lacks is named, also where the exception is swallowed', async () => {
  const attempts = {
    'kettle.descale()': 'subprocesses',
    'threading.Thread(target=print).start()': 'threads',
    'socket.create_server(("127.0.0.1", 0))': 'sockets',
    'socket.create_connection(("db.test", 5432)).sendall(bytes(4))': 'the network (db.test)',
    'kettle.Turbo': 'native code (kettle._fast)',
    'hashlib.pbkdf2_hmac': 'hashlib.pbkdf2_hmac',
    'import tkinter': 'the module tkinter',
    'zoneinfo.ZoneInfo("Europe/Paris")': "the system's time zones (install tzdata)",
  };
  const code = lines(
    'import hashlib, kettle, os, secrets, socket, threading, zoneinfo',
    ...[...Object.keys(attempts), 'hashlib.sha257'].map((each) => `try: ${each}\nexcept Exception: pass`),
    'input(os.environ.get(secrets.NAME, "none"))',
  );
  // It has the name of a module that is loaded before any program starts.
  const files = { 'secrets.py': 'NAME = "TEA"' };
  const { unsupported, gaps, error } = await runPython(code, { distributions, files });
  expect(unsupported).toEqual([...Object.values(attempts), 'standard input']);
  expect(gaps).toContainEqual({ kind: 'setting', what: 'TEA' });
  expect(error.name).toBe('EOFError');
});

test('routes answer urllib, requests and httpx, and a request without one is a gap', async () => {
  const code = lines(
    'import asyncio, os, httpx, requests, urllib.request',
    'url = os.environ["TEAS"]',
    'print(urllib.request.urlopen(url).read(), requests.get(url).json(), httpx.get(url).status_code)',
    'async def main():',
    '    async with httpx.AsyncClient() as client, client.stream("POST", url, content="more") as reply:',
    '        print([line async for line in reply.aiter_lines() if line])',
    'asyncio.run(main())',
    'requests.delete(url)',
  );
  const url = 'https://shop.test/teas';
  const run = await runPython(code, {
    ...(await realEnvironment(['requests==2.31.0', 'httpx==0.28.1'])),
    env: { TEAS: url },
    routes: [
      { method: 'GET', url, status: 200, json: ['sencha'] },
      { method: 'POST', url, status: 201, text: 'data: 1\n\ndata: 2\n\n' },
    ],
  });
  expect(run).toMatchObject({
    stdout: lines(`b'["sencha"]' ['sencha'] 200`, "['data: 1', 'data: 2']"),
    error: { name: 'ConnectionError' },
    unsupported: [`the network (DELETE ${url})`],
  });
  expect(run.requests).toEqual([
    ...Array(3).fill({ method: 'GET', url, status: 200, route: 0 }),
    { method: 'POST', url, body: 'more', status: 201, route: 1 },
    { method: 'DELETE', url },
  ]);
});

test.each([
  ['unittest', async () => []],
  ['pytest', async () => (await realEnvironment(['pytest==8.4.2'])).distributions],
])('%s lists each test of a file', async (_runner, install) => {
  const code = lines(
    'import unittest, price',
    'class TestPrice(unittest.TestCase):',
    '    def test_a(self): self.assertEqual(price.of(2), 5)',
    '    @unittest.skip("later")',
    '    def test_b(self): pass',
    'def test_c(): assert price.of(1) == 3',
  );
  const files = { 'price.py': 'def of(cups): return 3 * cups' };
  const run = await runPython(code, { entry: 'tests/test_price.py', files, distributions: await install() });
  expect(run).toMatchObject({ exitCode: 1, gaps: [] });
  expect(run.tests).toMatchObject([
    { name: 'TestPrice > test_a', status: 'failed', error: { name: 'AssertionError', message: '6 != 5' } },
    { name: 'TestPrice > test_b', status: 'skipped' },
    { name: 'test_c', status: 'passed' },
  ]);
  expect(run.observed.raised).toMatchObject([{ failedTest: 'TestPrice > test_a', place: { line: 3 } }]);
  expect(run.observed.reached['tests/test_price.py']).toContain('6:33');
});

test('a flood of output ends at the time limit, and a cancelled run rejects', async () => {
  const run = await runPython('while True: print("tea" * 9000)', { timeoutMs: 500 });
  expect(run).toMatchObject({ timedOut: true, truncated: true, exitCode: null });
  expect(run.observed).toBeUndefined();
  const request = { distributions: [], files: {}, timeoutMs: 500, signal: AbortSignal.abort() };
  await expect(pythonRuntime().run(request)).rejects.toMatchObject({ code: 'CANCELLED' });
});
