import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { blocksIn } from '../../src/cli/markdown.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { registriesOf } from '../../src/disk/registries.ts';
import { emptyLockfile } from '../../src/packages/lockfile.ts';
import { createRunQueue } from '../../src/runtime/queue.ts';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { TEA_SHOP, test as inRepository } from '../support/repository.js';
import { openWorkspace, packagesFrom, servicesOn } from '../support/services.js';

const registry = await startRegistry(RELEASES);
const services = servicesOn(registry.url);
afterEach(() => (registry.fault = undefined));
afterAll(registry.close);

describe('a registry', () => {
  const install = (options) =>
    packagesFrom(registry.url, options).install({ lockfile: emptyLockfile(), add: ['kettle@2.0.0'] });
  function counting(fault) {
    const asked = [];
    registry.fault = (request, response) => (asked.push(request.url), fault(response, asked.length));
    return asked;
  }

  test('that asks for a short wait is left alone until it is over', async () => {
    let [opensAt, refused] = [undefined, 0];
    counting((response) => {
      opensAt ??= Date.now() + 950;
      return Date.now() < opensAt && ++refused && response.writeHead(429, { 'retry-after': '1' }).end();
    });
    expect((await install()).dependencies).toMatchObject([{ name: 'kettle' }]);
    expect(refused).toBe(1);
  });

  test('that asks for a long wait is not blamed on the connection', async () => {
    counting((response) => response.writeHead(429, { 'retry-after': '120' }).end());
    await expect(install()).rejects.toThrow('asks for a wait of 120 s. Wait, then try again.');
  });

  test("has its wait passed on through npm's settings", async () => {
    counting((response) => response.writeHead(429, { 'retry-after': '5' }).end());
    const { status, headers } = await registriesOf({ registry: registry.url }).request('kettle', {});
    expect([status, headers.get('retry-after')]).toEqual([429, '5']);
  });

  test('that fails for one package is not taken to lack it, whatever its name', async () => {
    registry.fault = ({ url }, response) => url.includes('tea-fetch') && response.writeHead(500).end();
    const request = { lockfile: emptyLockfile(), add: ['tea-fetch'] };
    await expect(packagesFrom(registry.url, { relayed: false }).install(request)).rejects.toMatchObject({
      code: 'REGISTRY_UNREACHABLE',
    });
  });

  test('that is silent is waited for once', async () => {
    const asked = counting(() => true);
    await expect(install({ stallMs: 100 })).rejects.toThrow('silent for 0.1 s');
    expect(asked).toHaveLength(1);
  });

  test('that sends an error with a 200 refutes no import', async () => {
    counting((response) => response.writeHead(200).end('{"error":"maintenance"}'));
    const { call, value } = openWorkspace(servicesOn(registry.url));
    expect((await value('check', { code: 'import "kettle";' })).findings).toMatchObject([
      { kind: 'not-installed' },
    ]);
    expect(await call('install', { packages: ['kettle'] })).toMatchObject({ code: 'REGISTRY_UNREACHABLE' });
  });
});

test('a full queue of runs may be tried again', async () => {
  const { run } = createRunQueue()({ run: () => new Promise(() => {}) });
  for (let count = 0; count <= LIMITS.waitingRuns; count++) run({}).catch(() => {});
  await expect(run({})).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', retryable: true });
});

test.each([200, 2000])('all of %i findings are counted', async (count) => {
  const { findings, more } = await openWorkspace(services).value('check', {
    code: 'Math.flor(1);\n'.repeat(count),
  });
  expect(more).toContain(`${count - findings.length} more findings`);
});

test('a curly quote is named', async () => {
  const { findings } = await openWorkspace(services).value('check', { code: 'console.log(“tea”);' });
  expect(findings).toMatchObject([
    { kind: 'syntax-error', column: 13, message: expect.stringContaining('curly quote') },
  ]);
});

test('only the word "ignore" by itself skips a fence', () => {
  const metas = [
    'title="how to ignore errors"',
    "title='ignore'",
    '[to ignore it]',
    'ignore',
    'title="a" ignore',
  ];
  const kept = metas.map((meta) => blocksIn(`\`\`\`ts ${meta}\nlet a;\n\`\`\`\n`).blocks.length);
  expect(kept).toEqual([1, 1, 1, 0, 0]);
});

test('a misspelt option of a workspace is warned of', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  openWorkspace(services, { runtime: 'sandbox', polcy: {} });
  expect(warn.mock.calls).toEqual([[expect.stringContaining('"polcy" is no option')]]);
});

inRepository(
  'a file in another encoding is refused by name, and an ending in capitals is read',
  async ({ repo }) => {
    repo.write({
      ...TEA_SHOP,
      'old.ts': Buffer.from('export const tea = "caf\xe9";', 'latin1'),
      'A.TS': 'import { boill } from "kettle";\nboill(1);\n',
    });
    const { code, stdout } = await repo.run(['verify', '--check-only', 'A.TS']);
    expect([code, stdout]).toEqual([1, expect.stringContaining('boill')]);
    expect((await repo.run(['check', 'A.TS'])).code).toBe(1);
    expect((await repo.run(['verify', '--check-only', 'old.ts'])).stderr).toContain(
      'old.ts: it is not UTF-8 text',
    );
  },
);

inRepository('more files than one check takes are refused before any is read', async ({ repo }) => {
  const paths = Array.from({ length: LIMITS.checkedFiles + 1 }, (_item, at) => [`many/${at}.ts`, '']);
  repo.write({ ...TEA_SHOP, ...Object.fromEntries(paths) });
  expect(await repo.run(['check', 'many'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`the limit of one check is ${LIMITS.checkedFiles}`),
  });
});
