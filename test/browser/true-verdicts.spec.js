import { newSession } from '../../src/session/format.ts';
import { writeFragment } from '../../src/session/link.ts';
import { expect, test } from '../support/app.js';
import { add, answer, code, press, region, typeCode, written } from '../support/page.js';

const BOIL = 'import { boil } from "kettle";\nconsole.log(boil(1));';
const heading = (scope, name) => scope.getByRole('heading', { name, exact: true });
const shows = (scope, name) => expect(heading(scope, name).first()).toBeVisible();

test.beforeEach(({ app }) => app.openWith('kettle@2.0.0'));
test.afterEach(({ app }) => expect(app.errors).toEqual([]));

test(
  'a verdict names the versions that ran, and another version is tried on the code as it is',
  { tag: '@slow' },
  async ({ page }) => {
    await add(page, 'apron ladle sieve grinder whisk');
    await typeCode(
      page,
      `Install it:\n\`\`\`sh\nnpm install kettle@3\n\`\`\`\n\`\`\`ts\n${BOIL}\nimport "whisk";\n\`\`\``,
    );
    await press(page, 'Verify');
    await expect(region(page, 'Result')).toContainText('checks and runs with kettle@3.0.0, whisk@1.0.0.');

    const other = region(page, 'Another version');
    await page.getByLabel('Version to try').fill('1');
    await press(page, 'Try');
    await expect(other).toContainText(/Verified\s*kettle@3.0.0[^]*Verified\s*kettle@1.4.0/);
    await typeCode(page, 'import { heat } from "kettle";\nconsole.log(heat(2));');
    await expect(other.getByRole('status')).toHaveCount(0);
    await press(page, 'Try');
    await expect(other).toContainText(/Refuted\s*kettle@2.0.0[^]*Verified\s*kettle@1.4.0[^]*2l at 100/);
  },
);

test('the editor marks nothing by a version that the code does not ask for', async ({ page }) => {
  const steep = 'import { steep } from "kettle";\nsteep(1);';
  await typeCode(page, steep);
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.insertText('npm i kettle@3\n');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
});

test(
  'a verdict goes out of date with all that it was about, and Stop leaves none',
  { tag: '@slow' },
  async ({ page }) => {
    await typeCode(page, BOIL);
    for (const [change, told] of [
      [() => page.getByLabel('Target').selectOption('browser'), 'The target has changed'],
      [() => add(page, 'kettle@2.1.0'), 'The packages have changed'],
      [() => answer(page, 'New file', 'util.ts'), 'The files have changed'],
    ]) {
      await press(page, 'Verify');
      await shows(page, 'Verified');
      await change();
      await expect(region(page, 'Result')).toContainText(told);
      await expect(heading(page, 'Verified')).toHaveCount(0);
    }
    await typeCode(page, 'for (;;);');
    await press(page, 'Verify');
    await press(page, 'Stop');
    await expect(region(page, 'Result')).toHaveText(/^\s*You stopped it/);

    await typeCode(page, '[].sum();');
    await press(page, 'Verify');
    const place = region(page, 'Result').getByRole('button', { name: /line 1|util\.ts:1/i });
    await expect(place).toHaveCount(1);
    await press(page, 'Delete util.ts');
    await expect(place).toHaveCount(0);
  },
);

test(
  "a recorded verdict is the user's own after a reload, and shows beside its own file alone",
  { tag: '@slow' },
  async ({ app, page }) => {
    await typeCode(page, BOIL);
    await press(page, 'Verify');
    await shows(page, 'Verified');
    await written(page);
    await page.reload();
    await expect(region(page, 'Result')).toContainText('your last result for main.ts with kettle@2.0.0');

    const recorded = { path: 'util.ts', verdict: 'verified', findings: [], isOwn: true };
    const link = await writeFragment({
      ...newSession('', { 'util.ts': '', 'main.ts': '[].sum()' }),
      open: 'util.ts',
      recorded,
    });
    for (const address of [`${app.url}/${link}`, `${app.url}/embed.html${link}`]) {
      await page.goto(address);
      await expect(region(page, 'Result')).toContainText('This result for util.ts came with the session');
      await press(page, 'main.ts');
      await expect(heading(page, 'Recorded as verified')).toHaveCount(0);
    }
  },
);

test(
  'a contract report goes out of date, and what saving redacts is told',
  { tag: '@slow' },
  async ({ page }) => {
    const panel = region(page, 'Contracts');
    const samples = page.getByLabel('Samples', { exact: true });
    await typeCode(page, "export type Pay = { token: 'USDC' | 'ETH'; apiKey: string };");
    await press(page, 'Contracts');
    await samples.fill('{"token":"USDC","apiKey":"hush"}');
    await page.getByLabel('Type or schema').fill('Pay');
    await press(page, 'Check contract');
    await expect(panel).toContainText(/Verified\s*Pay in main.ts, compared with 1 sample that you pasted/);
    await expect(page.getByRole('navigation', { name: 'Files' })).not.toContainText('.json');
    await samples.fill('{"token":"ETH","apiKey":"hush"}');
    await expect(panel).toContainText('The samples have changed');

    await press(page, 'Save fixture');
    await expect(panel).toContainText('Saving replaced the text of apiKey');
    for (const [path, text] of [
      ['main.ts', 'export type Pay = { token: string; apiKey: string };\nfor (;;);'],
      ['fixtures/samples.json', '{}'],
    ]) {
      await press(page, 'Check contract');
      await shows(panel, 'Verified');
      await press(page, path);
      await typeCode(page, text);
      await shows(panel, 'Out of date');
    }

    await press(page, 'Remove the contract for Pay');
    await expect(region(page, 'Saved contracts')).toHaveCount(0);
    await press(page, 'Doctor');
    await press(panel, 'Stop');
    await expect(panel).toContainText('You stopped it');
  },
);

test('declarations and symbols of another version or module are never on show', async ({ page }) => {
  const definition = page.getByRole('button', { name: 'index.d.ts' });
  async function goToDefinition() {
    await page.locator('.view-line').nth(1).getByText('boil').click();
    await page.keyboard.press('F12');
    await expect(code(page)).toContainText('BoilOptions');
  }
  await typeCode(page, BOIL);
  await goToDefinition();
  await press(page, 'Close the definition');
  await expect(definition).toHaveCount(0);
  await goToDefinition();
  await add(page, 'kettle@3 ladle');
  await expect(definition).toHaveCount(0);
  await goToDefinition();
  await expect(code(page)).toContainText('steep');

  await expect(region(page, 'Symbols')).toContainText('boil');
  const meanwhile = await page.getByLabel('Module').evaluate(async (select) => {
    select.value = 'ladle';
    select.dispatchEvent(new Event('change', { bubbles: true }));
    await new Promise(requestAnimationFrame);
    return select.closest('section').textContent;
  });
  expect(meanwhile).not.toContain('boil');
  await expect(region(page, 'Symbols')).toContainText('scoopSoup');
});

test(
  'an embed whose install failed tries the same versions again',
  { tag: '@slow' },
  async ({ app, page, registry }) => {
    const session = newSession(
      '',
      { 'main.ts': 'import { tie } from "apron/ties/bow";\nimport "kettle";\ntie();' },
      ['apron@1.0.0', 'kettle@2.1.0'],
    );
    registry.fault = (_request, response) => response.destroy();
    await page.goto(`${app.url}/embed.html${await writeFragment(session)}`);
    await expect(page.getByRole('button', { name: 'Try again' })).toBeVisible();
    registry.fault = undefined;
    await press(page, 'Verify');
    await expect(region(page, 'Result')).toContainText('checks and runs with apron@1.0.0, kettle@2.1.0');
  },
);

test('a browser that cannot run a model in the tab is told what it needs', async ({ page }) => {
  // As Safari, which has no 64-bit memory, answers.
  await page.evaluate(() => {
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct: (Memory, [{ address: _address, ...descriptor }]) => new Memory(descriptor),
    });
  });
  await press(page, 'Agent');
  await page.getByLabel(/^Provider/).selectOption('tab');
  await expect(region(page, 'Agent')).toContainText('needs WebAssembly with 64-bit memory');
});
