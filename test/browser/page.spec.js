import { expect, test } from '../support/app.js';
import { startModel } from '../support/model.js';
import { typeCode } from '../support/page.js';

async function add(page, wanted) {
  await page.getByLabel('Package to add').fill(wanted);
  await page.keyboard.press('Enter');
}

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const region = (page, name) => page.getByRole('region', { name, exact: true });

test.beforeEach(async ({ app, page }) => {
  await app.open();
  await add(page, 'npm i kettle@2.0.0');
  await expect(page.getByLabel('Version of kettle')).toHaveValue('2.0.0');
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

test('packages come from the cache after a reload', async ({ page, registry }) => {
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

test('a contract is checked against a file as Windows saves it', async ({ page }) => {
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

test("the agent's steps and verdict are shown, and its key is not stored", async ({ app, page }) => {
  const answer = '```ts\nimport { boil } from "kettle";\nconsole.log(boil(1));\n```';
  const { settings } = app.admit(await startModel([['list_symbols', { module: 'kettle' }], answer]));
  await press(page, 'Agent');
  for (const [label, text] of Object.entries({
    'Model address': settings.baseURL,
    'Model name': settings.name,
    'API key': settings.apiKey,
    Task: 'Boil',
  }))
    await page.getByLabel(label).fill(text);
  await press(page, 'Ask');
  await expect(region(page, 'Agent')).toContainText(/list_symbols[^]*Verified[^]*kettle@2\.0\.0/);
  await page.screenshot({ path: test.info().outputPath('agent.png') });
  await press(page, 'Open in the editor');
  await expect(page.locator('.view-lines')).toContainText('boil(1)');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(settings.apiKey);
});
