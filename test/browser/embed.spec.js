import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '../support/app.js';
import { press, region, typeCode } from '../support/page.js';
import { startServer } from '../support/server.js';
import { startStaticHost } from '../support/static-host.js';

const example = (attributes, name) => `<touchstone-example packages="kettle@2.0.0" ${attributes}><pre>
  import { ${name} } from 'kettle';
  console.log(${name}(1), 1 &lt; 2);</pre></touchstone-example>`;

const hostPage = async (app, html, headers) =>
  app.admit(
    await startServer((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(`<!doctype html>${html}`),
    ),
  ).url;

const frames = (page) => [0, 1, 2].map((at) => page.locator('iframe').nth(at).contentFrame());
const verdict = (frame, name) =>
  expect(frame.getByRole('heading', { name, exact: true })).toBeVisible({ timeout: 60_000 });

test(
  'three embeds on an ordinary page, from a host without headers, with storage blocked',
  { tag: '@slow' },
  async ({ app, page, context, registry }) => {
    await context.addInitScript(() => {
      const refuse = () => {
        throw new DOMException('Blocked', 'SecurityError');
      };
      for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])
        Object.defineProperty(window, name, { get: refuse });
    });
    app.admit(registry);
    const { address } = app.admit(await startStaticHost(registry));
    const examples =
      example('', 'boil') +
      example('theme="dark" read-only', 'boyl') +
      example('click-to-load panes="result"', 'boil');
    await page.goto(await hostPage(app, `<script src="${address}embed.js"></script>${examples}`));
    const [live, fixed, lazy] = frames(page);
    await expect(region(live, 'Output')).toContainText('1l at 100 true', { timeout: 60_000 });
    await verdict(fixed, 'Refuted');
    await expect(fixed.getByRole('button', { name: 'Use boil' })).toHaveCount(0);
    await expect(lazy.getByRole('heading')).toHaveCount(0);
    await page.screenshot({ path: test.info().outputPath('embeds.png') });
    await press(lazy, 'Load the live example');
    await verdict(lazy, 'Verified');

    const heightOf = async () => (await page.locator('iframe').first().boundingBox()).height;
    const before = await heightOf();
    await live.locator('.view-line').first().click();
    await page.keyboard.insertText('\n'.repeat(20));
    await expect.poll(heightOf).toBeGreaterThan(before + 100);
    const [opened] = await Promise.all([
      context.waitForEvent('page'),
      live.getByRole('link', { name: 'Open in Touchstone' }).click(),
    ]);
    await expect(opened.getByLabel('Version of kettle')).toHaveValue('2.0.0');
    await expect(opened.getByText('storage is not available')).toBeVisible();
    expect(app.errors).toEqual([]);
  },
);

test('the client calls tools under its policy, hears events, and reaches no key', async ({ app, page }) => {
  await app.open();
  await page.evaluate(() => localStorage.setItem('touchstone.settings', '{"modelKey":"sk-remembered-key"}'));
  await page.goto(
    await hostPage(app, `<script src="${app.url}/embed.js"></script><pre>console.log(7)</pre>`),
  );
  const got = await page.evaluate(async () => {
    const example = window.Touchstone.embed(document.querySelector('pre'), {
      policy: { packages: { deny: ['ladle'] } },
    });
    const { verdict } = await new Promise((resolve) => example.on('verdict', resolve));
    const calls = [
      ['install', { packages: ['kettle'] }],
      ['install', { packages: ['ladle'] }],
      ['ask', {}],
    ];
    const codes = await Promise.all(calls.map(async (call) => (await example.call(...call)).code));
    return { verdict, codes, session: await example.getSession() };
  });
  expect(got).toMatchObject({
    verdict: 'verified',
    codes: [undefined, 'POLICY_DENIED', 'UNKNOWN_TOOL'],
    session: { files: { 'main.ts': 'console.log(7)\n' } },
  });
  expect(JSON.stringify(got)).not.toContain('sk-remembered');
  expect(gzipSync(readFileSync('dist/app/embed.js')).length).toBeLessThan(5000);

  await page.goto(await hostPage(app, `<iframe src="${app.url}" width="1300" height="800"></iframe>`));
  await press(frames(page)[0], 'Agent');
  await expect(frames(page)[0].getByLabel('API key', { exact: true })).toHaveValue('');
});

test('an embed ignores a page that is not the host it was told of', async ({ app, page }) => {
  await page.goto(
    await hostPage(app, `<iframe src="${app.url}/embed.html?host=${encodeURIComponent(app.url)}"></iframe>`),
  );
  const heard = await page.evaluate(() => {
    const { port1, port2 } = new MessageChannel();
    window[0].postMessage({ type: 'touchstone:connect', files: {}, packages: [], autoHeight: true }, '*', [
      port2,
    ]);
    return new Promise(
      (resolve) => ((port1.onmessage = () => resolve(true)), setTimeout(resolve, 1500, false)),
    );
  });
  expect(heard).toBe(false);
});

test(
  "the Share dialog's HTML works in another page, and an isolated host isolates the embed",
  { tag: '@slow' },
  async ({ app, page }) => {
    await app.openWith('kettle@2.0.0');
    await typeCode(page, 'import { boil } from "kettle";\nconsole.log(boil(5));');
    await press(page, 'Share');
    const html = await page.getByLabel('HTML', { exact: true }).inputValue();
    const isolated = {
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    };
    await page.goto(
      await hostPage(
        app,
        `${html}<script src="${app.url}/embed.js"></script>${example('runtime="auto"', 'boil')}`,
        isolated,
      ),
    );
    const [plain, auto] = frames(page);
    await expect(region(plain, 'Output')).toContainText('5l at 100');
    // The real library has begun to boot. Its request is aborted, like any other to the outside.
    await expect(auto.locator('iframe[src*="stackblitz"]')).toHaveCount(1);
    await expect(plain.locator('iframe[src*="stackblitz"]')).toHaveCount(0);
  },
);

test('the static build works under a sub-path, straight from a registry', async ({ app, page, registry }) => {
  app.admit(registry);
  await page.goto(app.admit(await startStaticHost(registry)).address);
  await expect(region(page, 'Packages')).toContainText('There is no package named "zod"');
  await typeCode(page, 'import { boil } from "npm:kettle@2";\nconsole.log(boil(1));');
  await press(page, 'Verify');
  await expect(region(page, 'Output')).toContainText(/1l at 100[^]*cross-origin isolated/);
  const injected = await page
    .addScriptTag({ content: 'window.injected = true' })
    .catch((error) => error.message);
  expect([injected, await page.evaluate(() => window.injected)]).toEqual([
    expect.stringContaining('Content Security Policy'),
    undefined,
  ]);
});
