import { gzipSync } from 'node:zlib';
import { expect, test } from '../support/app.js';
import { press, typeCode, workspaceIn, written } from '../support/page.js';
import { tarballOf } from '../support/registry.js';

const CODE = 'import { boil } from "kettle";\nconsole.log(boil(1));';
const onTarballs = (fault) => (request, response) => request.url.endsWith('.tgz') && (fault(response), true);

/** After any fault, what the workspace had is still there and the next call works. */
async function expectWhole({ value }, packages = ['kettle@2']) {
  expect((await value('read_file', { path: 'mine.ts' })).content).toBe('// mine');
  await value('install', { packages });
  expect((await value('verify', { code: CODE })).verdict).toBe('verified');
}

test.beforeEach(({ workspace }) => workspace.value('write_file', { path: 'mine.ts', content: '// mine' }));

test("a registry's faults are named, and change nothing", async ({ workspace, registry }) => {
  const cutShort = (response) =>
    response.writeHead(200, { 'content-length': 5000 }).write('some', () => response.destroy());
  for (const [fault, code, cause] of [
    [(_request, response) => response.writeHead(429).end(), 'REGISTRY_UNREACHABLE', 'HTTP 429'],
    [(_request, response) => response.writeHead(500).end(), 'REGISTRY_UNREACHABLE', 'HTTP 500'],
    [onTarballs(cutShort), 'REGISTRY_UNREACHABLE', 'broke off'],
    [onTarballs((response) => response.end('other bytes')), 'INTEGRITY_MISMATCH', 'sha512'],
  ]) {
    registry.fault = fault;
    expect(await workspace.call('install', { packages: ['kettle@2'] })).toMatchObject({
      code,
      retryable: true,
      message: expect.stringContaining(cause),
    });
    expect((await workspace.value('read_file', { path: 'package.json' })).content).not.toContain('kettle');
  }
  registry.fault = undefined;
  await expectWhole(workspace);
});

test('a stalled registry is given up on', { tag: '@slow' }, async ({ workspace, registry }) => {
  registry.fault = onTarballs(() => {});
  expect((await workspace.call('install', { packages: ['kettle@2'] })).message).toContain('silent for');
  registry.fault = undefined;
  await expectWhole(workspace);
});

test('a tarball that leaves its folder or inflates hugely is refused', async ({ workspace, registry }) => {
  await registry.publish({
    name: 'escape',
    version: '1.0.0',
    bytes: await tarballOf({ files: { '../../evil.js': '' } }),
  });
  await registry.publish({
    name: 'bomb',
    version: '1.0.0',
    bytes: gzipSync(Buffer.alloc(450 * 2 ** 20), { level: 1 }),
  });
  const refusal = (name) => workspace.call('install', { packages: [name] });
  expect(await refusal('escape')).toMatchObject({
    code: 'CORRUPT_TARBALL',
    message: expect.stringContaining('leaves the package'),
  });
  expect(await refusal('bomb')).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('400 MB'),
  });
  await expectWhole(workspace);
});

test('going offline in an install', async ({ workspace, registry, context }) => {
  registry.fault = onTarballs((response) => context.setOffline(true).then(() => response.destroy()));
  expect((await workspace.call('install', { packages: ['apron'] })).message).toContain('offline');
  registry.fault = undefined;
  await context.setOffline(false);
  await expectWhole(workspace);
});

test('a full quota stops no install', async ({ app, workspace, context, page }) => {
  await (
    await context.newCDPSession(page)
  ).send('Storage.overrideQuotaForOrigin', { origin: app.url, quotaSize: 1 });
  await expectWhole(workspace);
});

const STOPPED = { retryable: true, message: expect.stringContaining('The compiler stopped') };

test('a compiler that cannot load, throws or dies is replaced', async ({ page, context }) => {
  await context.route(/standard-library/, (route) => route.abort());
  await page.reload();
  const workspace = await workspaceIn(page);
  await workspace.value('write_file', { path: 'mine.ts', content: '// mine' });
  expect(await workspace.call('check', { code: CODE })).toMatchObject(STOPPED);
  await context.unroute(/standard-library/);
  for (const end of ['setTimeout(() => { throw new Error("Out of memory"); })', 'close()']) {
    await expectWhole(workspace);
    const worker = page.workers().findLast((each) => each.url().includes('compiler'));
    // It takes no more requests, so that the next one is under way when it ends.
    await worker.evaluate(
      `self.postMessage = MessagePort.prototype.postMessage = () => {}; addEventListener('message', () => ${end})`,
    );
    expect(await workspace.call('check', { code: CODE })).toMatchObject(STOPPED);
  }
  await expectWhole(workspace);
});

test('fifty calls at once', { tag: '@slow' }, async ({ workspace }) => {
  const calls = [
    ['install', { packages: ['kettle@2'] }],
    ['verify', { code: CODE }],
    ['check', { code: CODE }],
    ['list_symbols', { module: 'kettle' }],
    ['run', { code: CODE }],
  ];
  const answers = await Promise.all(
    Array.from({ length: 50 }, (_item, at) => workspace.call(...calls[at % 5])),
  );
  expect(answers.filter(({ ok, value }) => !ok || value.findings?.length || value.exitCode)).toEqual([]);
  await expectWhole(workspace);
});

test('a tab killed in a save leaves the save before it', { tag: '@slow' }, async ({ app, page, context }) => {
  // The workspace that each test here starts with holds the editor back.
  await page.unrouteAll();
  await page.reload();
  await typeCode(page, '// saved');
  await written(page);
  await press(page, 'Close');
  const session = await context.newCDPSession(page);
  // The next write is begun and never committed, because the page does not get to end its task.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      put.apply(this, args);
      console.log('writing');
      for (;;);
    };
  });
  await Promise.all([
    page.waitForEvent('console', (message) => message.text() === 'writing'),
    void typeCode(page, '// lost').catch(() => {}),
  ]);
  await Promise.all([page.waitForEvent('crash'), void session.send('Page.crash').catch(() => {})]);
  const next = await context.newPage();
  await next.goto(app.url);
  await expect(next.locator('.view-lines')).toHaveText('// saved');
});
