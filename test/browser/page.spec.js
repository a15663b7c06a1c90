import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '../support/app.js';
import { add, press, region, typeCode } from '../support/page.js';

test.beforeEach(async ({ app }) => {
  await app.openWith('npm i kettle@2.0.0');
});

test.afterEach(({ app }) => expect(app.errors).toEqual([]));

test('the editor completes, explains, marks, mends and goes into a package', async ({ page }) => {
  await typeCode(page, 'import { boil, Kettle } from "kettle";\nnew Kettle()');
  await page.keyboard.type('.fi');
  await expect(page.locator('.suggest-widget')).toContainText('fill');
  await page.keyboard.press('Tab');
  await page.keyboard.type('(');
  await expect(page.locator('.parameter-hints-widget')).toContainText('litres: number');
  await page.keyboard.press('Escape');

  await typeCode(page, 'import { boil, Kettle } from "kettle";\nboil(1);\nnew Kettle().refill(1)');
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await page.locator('.view-line').nth(1).getByText('boil').hover();
  await expect(page.locator('.monaco-hover').filter({ hasText: 'Heats water' })).toBeVisible();

  for (const _step of Array(5)) await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ControlOrMeta+.');
  await expect(page.locator('.action-widget').first()).toContainText('Use fill');
  await page.keyboard.press('Enter');
  await expect(page.locator('.view-lines')).toContainText('Kettle().fill(1)');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);

  await page.keyboard.press('F12');
  await expect(page.getByRole('button', { name: 'index.d.ts' })).toHaveAttribute('aria-current', 'true');
  await expect(page.locator('.view-lines')).toContainText('BoilOptions');
});

test('bad input is named, and the page goes on working', async ({ page, registry }) => {
  const refusals = {
    'no-such-pan': /no package named/,
    'kettle@9': /no version|matches/i,
    cracked: /cracked@1\.0\.0/,
  };
  for (const [spec, message] of Object.entries(refusals)) {
    await add(page, spec);
    await expect(region(page, 'Packages').getByRole('alert')).toContainText(message);
    await expect(page.getByLabel('Package to add')).toHaveValue(spec);
  }
  registry.fault = (_request, response) => response.destroy();
  await add(page, 'grinder');
  await expect(region(page, 'Packages').getByRole('alert')).toContainText(
    'Could not get grinder from the registry',
  );
  registry.fault = undefined;
  await add(page, 'grinder');
  await expect(region(page, 'Packages')).toContainText('native addon');

  await typeCode(page, 'const = 1;');
  await press(page, 'Verify');
  await expect(region(page, 'Result')).toContainText('Syntax error');
  await typeCode(page, 'for (;;);');
  await press(page, 'Verify');
  await press(page, 'Stop');
  await typeCode(page, 'import ladle from "ladle";\nconsole.log("<b>" + ladle.scoopSoup());');
  await press(page, 'Verify');
  await press(page, 'Install ladle and verify');
  await expect(region(page, 'Output').locator('pre')).toHaveText('<b>soup');
});

test('packages come from the cache after a reload', { tag: '@slow' }, async ({ page, registry }) => {
  await page.reload();
  registry.requests.length = 0;
  await add(page, 'kettle@2.0.0');
  await expect(region(page, 'Symbols')).toContainText('boil');
  expect(registry.requests.filter(({ url }) => url.endsWith('.tgz'))).toEqual([]);
});

test('symbols and versions can be browsed', async ({ page }) => {
  await page.getByLabel('Search symbols').fill('water');
  await region(page, 'Symbols').getByRole('button', { name: 'boil function' }).click();
  await expect(region(page, 'Symbols')).toContainText('temperature?: number');
  await press(page, 'Versions');
  await press(page, 'Compare');
  await page.getByText('1 added').click();
  await expect(page.getByText('steep(minutes: number)')).toBeVisible();
});

test('a contract is checked against a file as Windows saves it', { tag: '@slow' }, async ({ page }) => {
  await typeCode(page, 'export interface User { name: string; email: string }');
  await press(page, 'Contracts');
  const buffer = Buffer.from('\uFEFF{"name":"Zoë","plan":"free"}\r\n{"name":"Al"}\r\n', 'utf16le');
  await page
    .getByLabel('A file of samples')
    .setInputFiles({ name: 'users.jsonl', mimeType: 'text/plain', buffer });
  await expect(page.getByLabel('Samples', { exact: true })).toHaveValue(/Zoë/);
  await press(page, 'Save fixture');
  await page.getByLabel('Type or schema').fill('User');
  await press(page, 'Check contract');
  await expect(page.getByRole('region', { name: 'Phantom' })).toContainText('email 0 of 2');
  page.once('dialog', (dialog) => dialog.accept('Billing only'));
  await press(page, 'Allow plan');
  await expect(region(page, 'Allowed')).toContainText('Billing only');
  await page.screenshot({ path: test.info().outputPath('contracts.png') });
  await press(page, 'Doctor');
  await expect(region(page, 'Contracts')).toContainText('phantom: email.');
});

test(
  'another version is tried beside this one, and an import is inserted',
  { tag: '@slow' },
  async ({ page }) => {
    await typeCode(page, 'import { steep } from "kettle";\nconsole.log(steep(3));');
    await press(page, 'Verify');
    await press(page, 'Try');
    await expect(region(page, 'Another version')).toContainText(
      /Refuted\s*kettle@2.0.0[^]*Verified\s*kettle@3.0.0\s*3 min/,
    );
    await expect(page.getByLabel('Version of kettle')).toHaveValue('2.0.0');
    await region(page, 'Symbols').getByRole('button', { name: 'boil function' }).click();
    await press(page, 'Insert import');
    await expect(page.locator('.view-line').first()).toContainText('boil');
  },
);

test('HTML in docs and in output stays text', async ({ page }) => {
  await typeCode(page, 'console.log("<img src=x id=injected>");');
  await press(page, 'Verify');
  await expect(region(page, 'Output')).toContainText('<img src=x');
  await region(page, 'Symbols').getByRole('button', { name: 'pour function' }).click();
  await expect(region(page, 'Symbols').locator('b', { hasText: 'gently' })).toBeVisible();
  await expect(region(page, 'Symbols')).toContainText('<img src=x');
  await expect(page.locator('#injected, a[href^=javascript]')).toHaveCount(0);
});

for (const colorScheme of ['light', 'dark'])
  test(`no view has a serious accessibility fault, in ${colorScheme}`, { tag: '@slow' }, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await typeCode(page, '// Boil\nimport { boyl } from "kettle";\nboyl(1);');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('heading', { name: 'Refuted' })).toBeVisible();
    for (const view of [
      'Result',
      'Agent',
      'Versions',
      'Contracts',
      'Terminal',
      'Sessions',
      'Share',
      /^Settings/,
    ]) {
      await press(page, view);
      // The sandbox's frames hold no page to look at.
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ iframes: false })
        .analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(
        serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`),
        String(view),
      ).toEqual([]);
      await page.keyboard.press('Escape');
    }
  });

test('the panes are resized by pointer and by keyboard', async ({ page }) => {
  const splitter = page.getByRole('separator', { name: 'Width of the code' });
  await splitter.press('ArrowLeft');
  await expect(splitter).toHaveAttribute('aria-valuenow', '60');
  await splitter.hover();
  await page.mouse.down();
  await page.mouse.move(720, 400);
  expect(Math.round((await splitter.boundingBox()).x / 10)).toBe(72);
});
