import { expect, test } from '../support/app.js';
import { startModel } from '../support/model.js';
import { typeCode } from '../support/page.js';

test.use({ realPackages: true });

const SNIPPET = `import { z } from 'zod';\nconsole.log(z.toJSONSchema(z.string()).type);`;
const verdict = (page, name) => expect(page.getByRole('heading', { name, exact: true })).toBeVisible();

test('a person sees an invented method refuted, then verified on the version that has it', async ({
  app,
  page,
}) => {
  await app.open();
  await page.getByRole('button', { name: 'Remove zod' }).click();
  await page.getByLabel('Package to add').fill('zod@3.23.8');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Version of zod')).toHaveValue('3.23.8');
  await typeCode(page, SNIPPET);
  await page.keyboard.press('ControlOrMeta+Enter');
  await verdict(page, 'Refuted');
  await expect(page.getByText('It was added in 4.0.0; you have 3.23.8.')).toBeVisible();

  await page.getByLabel('Version of zod').focus();
  await page.getByLabel('Version of zod').selectOption('4.1.5');
  await page.getByRole('button', { name: 'Verify', exact: true }).click();
  await verdict(page, 'Verified');
  await expect(page.getByRole('region', { name: 'Output' }).locator('pre')).toHaveText('string');
  expect(app.errors).toEqual([]);
});

test('each example is refuted in one click', { tag: '@slow' }, async ({ app, page }) => {
  await app.open();
  for (const [at, symbol] of [
    'toJSONSchema',
    'maximumDigits',
    'words',
    'paramCase',
    'zustand',
    'minimatch',
  ].entries()) {
    if (at) await page.getByLabel('Examples').selectOption(String(at));
    await expect(page.locator('.view-lines')).toContainText(symbol);
    await page.getByRole('button', { name: 'Verify', exact: true }).click();
    await verdict(page, 'Refuted');
    await expect(page.getByRole('region', { name: 'Result' })).toContainText(symbol);
  }
});

test('an agent does the same through the tools', { tag: '@slow' }, async ({ app, workspace }) => {
  const check = ['verify', { code: SNIPPET }];
  const script = [
    ['install', { packages: ['zod@3.23.8'] }],
    check,
    ['install', { packages: ['zod@4.1.5'] }],
    check,
    `\`\`\`ts\n${SNIPPET}\n\`\`\``,
  ];
  const model = app.admit(await startModel(script));
  expect(await workspace.ask('Make a JSON Schema', { model: model.settings })).toMatchObject({
    stopReason: 'answered',
    verdict: 'verified',
    versions: ['zod@4.1.5'],
  });
  expect([2, 4].map((turn) => JSON.parse(model.asked[turn].messages.at(-1).content).value.verdict)).toEqual([
    'refuted',
    'verified',
  ]);
});

test("a plugin's members are found, with the plugin that adds them", async ({ warmWorkspace: workspace }) => {
  await workspace.value('install', { packages: ['dayjs@1.11.13'] });
  const { symbols } = await workspace.value('list_symbols', { module: 'dayjs', query: 'from now' });
  expect(symbols[0]).toMatchObject({
    name: expect.stringContaining('fromNow'),
    addedBy: expect.stringContaining('relativeTime'),
  });
});

test("an agent's session replays without a key, labelled as a recording", async ({ app, page }) => {
  await app.open();
  await page.getByLabel('Examples').selectOption('recording');
  await expect(page.getByText(/a recording of SmolLM2.*not a live model/)).toBeVisible();
  await expect(page.getByRole('region', { name: 'Agent' })).toContainText(
    /sent back[^]*Recorded as verified/,
  );
});
