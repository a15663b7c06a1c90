import { expect, test } from '../support/app.js';
import { runDiagnostics, typeCode, workspaceIn } from '../support/page.js';
import { bridgeStandIn } from '../support/stand-in-bridge.js';

test.describe('with real packages', () => {
  test.use({ realPackages: true });

  test('the sandbox meets the runtime contract', { tag: '@slow' }, async ({ app, page }) => {
    await app.open();
    expect(await runDiagnostics(page, 'the sandbox')).toMatch(/Passed (\d+) of \1\./);
  });
});

test('the real library, with its host blocked, leaves the sandbox serving', async ({ app, page }) => {
  await page.clock.install();
  await app.open();
  const [auto, strict] = [await workspaceIn(page, {}), await workspaceIn(page, { runtime: 'webcontainer' })];
  await page.waitForSelector('iframe[src*="/headless"]', { state: 'attached' });
  expect(await auto.value('run', { code: 'console.log(1)' })).toMatchObject({
    stdout: '1\n',
    runtime: 'sandbox',
    why: expect.stringContaining('booting'),
  });

  await page.clock.fastForward(31_000);
  expect((await auto.value('run', { code: '' })).why).toContain('blocked or offline');
  expect(await strict.call('run', { code: '' })).toMatchObject({
    code: 'RUNTIME_UNAVAILABLE',
    message: expect.stringContaining('blocked'),
  });
  expect(await strict.value('verify', { code: '1' })).toMatchObject({
    verdict: 'unverified',
    findings: [{ kind: 'not-run' }],
  });
});

test.describe(() => {
  // The stand-in previews over http, where the page's policy allows only the real service's https.
  test.use({ bypassCSP: true });

  test(
    'over the stand-in: a gap offers WebContainers, and the terminal installs and previews',
    { tag: '@slow' },
    async ({ app, page, registry }) => {
      app.admit({ close: await bridgeStandIn(page, { registry: registry.url }) });
      await page.addInitScript(
        () => window === top && localStorage.setItem('touchstone.settings', '{"runtime":"sandbox"}'),
      );
      await app.open();
      await typeCode(
        page,
        `import { execSync } from 'node:child_process';\nconsole.log(String(execSync('echo from a child')));`,
      );
      await page.getByRole('button', { name: 'Verify', exact: true }).click();
      await page.getByRole('button', { name: 'Verify in WebContainers' }).click();
      await expect(page.getByRole('region', { name: 'Output' })).toContainText(
        /from a child\s+Ran in WebContainers/,
      );

      await page.getByRole('button', { name: 'Terminal', exact: true }).click();
      await page.getByRole('button', { name: 'Open terminal' }).click();
      await expect(page.getByRole('button', { name: 'Restart' })).toBeVisible();
      await page.keyboard.type('npm install kettle@2.0.0 --no-audit; echo typed > notes.txt\n');
      await expect(page.getByLabel('Version of kettle')).toHaveValue('2.0.0');
      await expect(page.getByRole('region', { name: 'Symbols' })).toContainText('boil');
      await expect(page.getByRole('button', { name: 'notes.txt' })).toBeVisible();
      await expect(page.locator('.xterm-rows')).toContainText('added 1 package');

      const headers = `{'cross-origin-embedder-policy':'require-corp','cross-origin-resource-policy':'cross-origin'}`;
      await page.keyboard.type(
        `node -e "http.createServer((q, r) => r.writeHead(200, ${headers}).end('served')).listen(0, '127.0.0.1')"\n`,
      );
      const preview = page.getByTitle('Preview');
      app.admit({ url: await preview.getAttribute('src'), close() {} });
      await preview.evaluate((frame) => frame.setAttribute('src', frame.src));
      await expect(preview.contentFrame().locator('body')).toHaveText('served');
      await page.screenshot({ path: test.info().outputPath('terminal.png') });

      await page.getByRole('button', { name: 'Restart' }).click();
      await expect(preview).toHaveCount(0);
      await expect(page.getByRole('button', { name: 'Restart' })).toBeVisible();
      await page.keyboard.type('cat notes.txt\n');
      await expect(page.locator('.xterm-rows')).toContainText('typed');
      expect(app.errors).toEqual([]);
    },
  );
});
