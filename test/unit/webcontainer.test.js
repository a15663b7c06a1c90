import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { registriesFor } from '../../src/disk/registries.ts';
import { createBoot } from '../../src/runtime/webcontainer/boot.ts';
import { CONTRACT, runContract } from '../../src/workspace/runtime-contract.ts';
import { openShell } from '../../src/workspace/shell.ts';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';
import { createStandIn } from '../support/stand-in.ts';

const registry = await startRegistry(RELEASES);
afterAll(registry.close);

const sandbox = {
  run: async () => ({
    stdout: '',
    stderr: '',
    exitCode: 0,
    timedOut: false,
    runtime: 'sandbox',
    unsupported: [],
  }),
};
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

function open(options, quirks, url = registry.url) {
  const services = servicesOn(url, { quirks, sandbox });
  onTestFinished(() => services.boot.container().then(services.boot.stop, () => {}));
  return { services, ...openWorkspace(services, options) };
}

test('the adapter meets the runtime contract over the stand-in', async () => {
  const { workspace } = open({ runtime: 'webcontainer' }, {}, (await registriesFor()).url);
  const outcomes = [];
  for await (const outcome of runContract(workspace)) outcomes.push(outcome);
  expect(outcomes).toEqual(CONTRACT.map(({ name }) => ({ name, problems: [] })));
});

test('runs npm ci once for each lockfile, with no scripts', async () => {
  const { value, services } = open({ runtime: 'webcontainer' });
  await value('install', { packages: ['kettle', 'grinder'] });
  for (const _time of [1, 2]) expect((await value('run', { code: 'import "kettle";' })).exitCode).toBe(0);
  expect(services.containers[0].commands.filter((command) => command.startsWith('npm'))).toEqual([
    expect.stringContaining('ci --ignore-scripts'),
  ]);
});

test('a process that will not die costs the container, and the next run works', async () => {
  const { value, services } = open({ runtime: 'webcontainer' }, { unkillable: true });
  expect((await value('run', { code: 'for (;;);', timeoutMs: 200 })).timedOut).toBe(true);
  expect((await value('run', { code: 'console.log(1)' })).stdout).toBe('1\n');
  expect(services.containers.map(({ isTornDown }) => isTornDown)).toEqual([false, true]);
});

describe('auto', () => {
  test('uses the sandbox until the self-check has passed, and says why', async () => {
    const { value, services } = open({});
    expect(await value('run', { code: '' })).toMatchObject({
      runtime: 'sandbox',
      why: expect.stringContaining('starting'),
    });
    await services.boot.container();
    expect(await value('run', { code: '' })).toMatchObject({
      runtime: 'webcontainer',
      why: expect.stringContaining('self-check'),
    });
  });

  test('stays on the sandbox when the self-check fails', async () => {
    const { value, services } = open({}, { idle: ['node'] });
    await expect(services.boot.container()).rejects.toThrow(/could not start/);
    expect((await value('run', { code: '' })).runtime).toBe('sandbox');
  });

  test('falls back when npm exits with 0 and installs nothing', async () => {
    const { value, services } = open({}, { idle: ['npm'] });
    await Promise.all([services.boot.container(), value('install', { packages: ['kettle'] })]);
    expect(await value('run', { code: '' })).toMatchObject({
      runtime: 'sandbox',
      why: expect.stringContaining('did not install'),
    });
  });

  test('gives way to a policy for built-ins', async () => {
    const { value, services, workspace } = open({ policy: { builtins: { deny: ['fs'] } } });
    await services.boot.container();
    expect(await value('run', { code: '' })).toMatchObject({
      runtime: 'sandbox',
      why: expect.stringContaining('policy'),
    });
    await expect(openShell(workspace, {})).rejects.toThrow(/policy/);
  });
});

describe('booting', () => {
  test('never loads the library in a page that is not isolated', async () => {
    const load = vi.fn();
    await expect(createBoot({ isIsolated: false, load }).container()).rejects.toThrow(
      /cross-origin isolated/,
    );
    expect(load).not.toHaveBeenCalled();
  });

  test('a boot that hangs is not tried twice, and is taken up if it ends late', async () => {
    const late = Promise.withResolvers();
    const library = { boot: vi.fn(() => late.promise) };
    const boot = createBoot({ isIsolated: true, load: async () => library, bootMs: 20 });
    const phases = [];
    boot.state.subscribe(({ phase }) => phases.push(phase));
    for (const _time of [1, 2]) await expect(boot.container()).rejects.toThrow(/blocked or offline/);
    late.resolve(createStandIn());
    await eventually(() =>
      expect(phases).toEqual(['idle', 'loading', 'booting', 'blocked', 'checking', 'ready']),
    );
    expect(library.boot).toHaveBeenCalledOnce();
    boot.stop();
    boot.stop();
  });

  test('a boot that rejects can be tried again', async () => {
    const library = {
      boot: vi.fn().mockRejectedValueOnce(new Error('no memory')).mockResolvedValue(createStandIn()),
    };
    const boot = createBoot({ isIsolated: true, load: async () => library });
    await expect(boot.container()).rejects.toThrow(/no memory/);
    expect((await boot.container()).isTornDown).toBe(false);
    boot.stop();
  });
});

test('the shell and the workspace stay in step', async () => {
  const { value, workspace } = open({ runtime: 'webcontainer' });
  await value('install', { packages: ['ladle'] });
  await value('write_file', { path: 'old.txt', content: 'x' });
  await value('write_file', { path: '.config/hidden.txt', content: 'kept' });
  let output = '';
  const onProblem = vi.fn();
  const shell = await openShell(workspace, {
    size: { cols: 80, rows: 24 },
    onOutput: (text) => (output += text),
    onServers() {},
    onProblem,
  });
  onTestFinished(shell.close);
  const installed = () =>
    workspace.contents.get().installation.dependencies.map(({ name, types }) => `${name} ${types}`);

  shell.type(
    'mkdir lib; echo typed > lib/new.txt; rm old.txt; npm pkg set scripts.go=true; npm install sieve --no-audit\r',
  );
  await eventually(() => expect(installed()).toEqual(['ladle none', 'sieve @types/sieve@2.1.4']));
  expect(workspace.contents.get().files).toEqual({ '.config/hidden.txt': 'kept', 'lib/new.txt': 'typed\n' });

  await value('install', { packages: ['kettle@2.0.0'] });
  await value('write_file', {
    path: 'main.js',
    content: 'import { boil } from "kettle"; console.log(boil(2));',
  });
  await eventually(() => (shell.type('node main.js 2>/dev/null\r'), expect(output).toContain('2l at 100')));

  shell.type('npm uninstall ladle --no-audit; cat package.json\r');
  await eventually(() => expect(installed()).toEqual(['kettle bundled', 'sieve @types/sieve@2.1.4']));
  expect(output).toContain('"go": "true"');
  expect(onProblem).not.toHaveBeenCalled();
});
