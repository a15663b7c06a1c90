import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app.js';
import { add, code, file, importFiles, press, region, typeCode, written } from '../support/page.js';
import { tarballOf } from '../support/registry.js';

const CODE = 'import { boil } from "apron";\nconsole.log(boil(1));';
const saved = (page) => expect(page.getByText('· saved')).toBeVisible();
const verdict = (page, name) => expect(page.getByRole('heading', { name, exact: true })).toBeVisible();

test.beforeEach(async ({ app, page }) => {
  await app.openWith('apron');
  await typeCode(page, CODE);
  await saved(page);
});

test.afterEach(({ app }) => expect(app.errors).toEqual([]));

test('work survives a reload and a killed tab', { tag: '@slow' }, async ({ app, page, context }) => {
  await press(page, 'Verify');
  await verdict(page, 'Verified');
  await written(page);
  await page.reload();
  await verdict(page, 'Recorded as verified');
  await typeCode(page, '// typed last');
  await expect(region(page, 'Result')).toContainText('Is this code real?');
  await written(page);
  const crashed = page.waitForEvent('crash');
  (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await crashed;
  const next = await context.newPage();
  await next.goto(app.url);
  await expect(code(next)).toContainText('typed last');
  await expect(next.getByLabel('Version of apron')).toBeVisible();
});

test(
  'saved work takes the place of the example when storage answers late',
  { tag: '@slow' },
  async ({ page, context, app, registry }) => {
    // Without its package the example would change itself.
    await registry.publish({ name: 'zod', version: '3.23.8' });
    await written(page);
    await page.evaluate(async () => {
      const opening = indexedDB.open('touchstone-sessions');
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const store = opening.result.transaction('sessions', 'readwrite').objectStore('sessions');
      const hold = () => window.released || (store.count().onsuccess = hold);
      hold();
    });
    const other = await context.newPage();
    await other.goto(app.url);
    await expect(code(other)).toContainText('toJSONSchema');
    await page.evaluate(() => (window.released = true));
    await expect(code(other)).toContainText('apron');
  },
);

test('two tabs lose nothing of each other', { tag: '@slow' }, async ({ app, page, context }) => {
  const other = await context.newPage();
  await other.goto(app.url);
  await expect(code(other)).toContainText('apron');
  await typeCode(other, '// second');
  await written(other);
  await typeCode(page, '// first');
  await expect(page.getByText('saved as a copy')).toBeVisible();
  await expect(page.getByText('(copy) · saved')).toBeVisible();
  await Promise.all([page.reload(), other.reload()]);
  await expect(code(page)).toContainText('first');
  await expect(code(other)).toContainText('second');
});

test('sessions are renamed, duplicated, deleted and brought back', async ({ page }) => {
  await press(page, 'Sessions');
  await page.getByLabel('Name', { exact: true }).fill('Tea');
  await page.keyboard.press('Enter');
  const row = (name) => page.getByRole('listitem', { name, exact: true });
  await press(row('Tea'), 'Duplicate');
  await expect(row('Tea (copy)')).toBeVisible();
  await press(row('Tea'), 'Delete');
  await expect(row('Tea')).toHaveCount(0);
  await press(page, 'Undo');
  await press(row('Tea'), 'Open');
  await expect(code(page)).toContainText('apron');
});

test('a conversation that is stored inside its session opens whole, and is saved, brought back and cleared', async ({
  page,
}) => {
  const session = JSON.parse(readFileSync('test/fixtures/session-1.json', 'utf8'));
  await page.evaluate(async (given) => {
    const opening = indexedDB.open('touchstone-sessions');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction('sessions', 'readwrite');
    transaction.objectStore('sessions').put({ revision: 1, savedAt: 1, session: given }, 'old');
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, session);
  const row = page.getByRole('listitem', { name: session.name, exact: true });
  async function eventsAfterReload() {
    await press(page, 'Sessions');
    await row.waitFor();
    await page.reload();
    await press(page, 'Sessions');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export as a file')]);
    return JSON.parse(readFileSync(await download.path(), 'utf8')).events;
  }
  await press(page, 'Sessions');
  await press(row, 'Open');
  await typeCode(page, '// changed');
  expect(session.events.length).toBeGreaterThan(1);
  expect(await eventsAfterReload()).toEqual(session.events);

  await press(row, 'Delete');
  await press(page, 'Undo');
  await press(row, 'Open');
  await expect(code(page)).toContainText('changed');
  expect(await eventsAfterReload()).toEqual(session.events);

  await press(page, 'Close');
  await press(page, 'Agent');
  page.once('dialog', (dialog) => dialog.accept());
  await press(page, 'Clear');
  expect(await eventsAfterReload()).toEqual([]);
});

test('a full storage is told, and saving goes on when there is room', async ({ page }) => {
  await page.evaluate(
    () =>
      (IDBObjectStore.prototype.put = new Proxy(IDBObjectStore.prototype.put, {
        apply(put, store, args) {
          if (!window.hasRoom) throw new DOMException('', 'QuotaExceededError');
          return put.apply(store, args);
        },
      })),
  );
  await typeCode(page, '// no room');
  await expect(page.getByRole('alert').filter({ hasText: 'storage is full' })).toBeVisible();
  await page.evaluate(() => (window.hasRoom = true));
  await typeCode(page, '// room');
  await saved(page);
});

test(
  'a private tarball installs, and travels in the exported file',
  { tag: '@slow' },
  async ({ page, registry }) => {
    const files = { 'index.js': 'exports.secret = () => "recipe";' };
    await importFiles(
      page,
      file('inhouse-1.0.0.tgz', await tarballOf({ name: 'inhouse', version: '1.0.0', files })),
    );
    await typeCode(page, 'import { secret } from "inhouse";\nconsole.log(secret());');
    await press(page, 'Sessions');
    const [exported] = await Promise.all([page.waitForEvent('download'), press(page, 'Export as a file')]);
    const text = readFileSync(await exported.path(), 'utf8');
    await press(page, 'New session');
    await expect(page.getByLabel('Version of inhouse')).toHaveCount(0);
    await page.evaluate(() => void indexedDB.deleteDatabase('touchstone-packages'));
    await page.reload();
    // As Windows PowerShell saves it.
    await importFiles(
      page,
      file('mine.json', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')),
    );
    await expect(page.getByRole('button', { name: 'Load the package to list it' })).toHaveCount(0);
    await page.getByLabel('Module').selectOption('inhouse');
    await expect(page.getByRole('button', { name: 'Load the package to list it' })).toBeVisible();
    await press(page, 'Verify');
    await expect(region(page, 'Output')).toContainText('recipe');
    expect(registry.requests.filter(({ url }) => url.includes('inhouse'))).toEqual([]);
  },
);

test('a file in another encoding is refused by name', async ({ page }) => {
  await importFiles(page, file('package.json', Buffer.from('{"description":"caf\xe9"}', 'latin1')));
  await expect(page.getByRole('dialog')).toContainText('package.json is not UTF-8 text');
});

test("a project's lockfile gives its versions, and a bad file loses nothing", async ({ page }) => {
  await importFiles(page, file('notes.json', '{"touchstone": 1, "na'));
  await expect(page.getByRole('dialog')).toContainText('notes.json is cut short');
  await press(page, 'Close');
  await expect(code(page)).toContainText('apron');
  const lock = { packages: { 'node_modules/kettle': { version: '2.1.0' } } };
  await importFiles(
    page,
    file('package.json', '{"dependencies":{"kettle":"^2","mine":"file:../mine"}}'),
    file('package-lock.json', JSON.stringify(lock)),
  );
  await expect(page.getByLabel('Version of kettle')).toHaveValue('2.1.0');
  await expect(page.getByText('not from the registry: mine')).toBeVisible();
});

test('a link opens beside saved work, and runs only on a click', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await press(page, 'Verify');
  await verdict(page, 'Verified');
  await press(page, 'Share');
  await expect(page.getByRole('dialog')).toContainText(/Copied\.\s+\d+ characters/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await press(page, 'Close');
  await typeCode(page, '// my own');

  const other = await context.newPage();
  await other.goto(link);
  await verdict(other, 'Recorded as verified');
  await expect(region(other, 'Output')).toHaveCount(0);
  await press(other, 'Verify');
  await expect(region(other, 'Output')).toContainText('Ran in the sandbox');
  await other.goto(link.slice(0, -20));
  await expect(other.getByText('cut short')).toBeVisible();
  await page.reload();
  await expect(code(page)).toContainText('my own');
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('after one visit it works offline', async ({ app, page: first, context }) => {
    await first.evaluate(() => navigator.serviceWorker.ready);
    const browser = await context.newCDPSession(first);
    await browser.send('Network.clearBrowserCache');
    app.stop();
    // A new tab, which has to start a compiler of its own.
    const page = await context.newPage();
    await page.goto(app.url);
    await expect(code(page)).toContainText('apron');
    await press(page, 'Verify');
    await expect(region(page, 'Output')).toContainText('1l at 100');
    await add(page, 'ladle');
    await expect(region(page, 'Packages')).toContainText('Could not get ladle');
  });
});
