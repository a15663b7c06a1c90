import { newSession } from '../../src/session/format.ts';
import { writeFragment } from '../../src/session/link.ts';
import { expect, test } from '../support/app.js';
import { add, answer, code, file, importFiles, press, region, typeCode, written } from '../support/page.js';

const tabs = (page) => page.getByRole('navigation', { name: 'Files' });
const row = (page, name) => page.getByRole('listitem', { name, exact: true });
const undo = (page) => press(region(page, 'Last change'), 'Undo');

async function addFile(page, name, text) {
  await answer(page, 'New file', name);
  await expect(page.getByRole('button', { name: `Rename ${name}` })).toBeVisible();
  await typeCode(page, text);
}

async function renameSession(page, from, to) {
  await row(page, from).getByLabel('Name').fill(to);
  await page.keyboard.press('Enter');
  await row(page, to).waitFor();
}

test.beforeEach(({ app }) => app.openWith('kettle@2.0.0'));
test.afterEach(({ app }) => expect(app.errors).toEqual([]));

test('a file is opened under any spelling, renamed with its imports, and brought back', async ({ page }) => {
  await typeCode(page, 'import { cups } from "./util";\nconsole.log(cups);');
  await addFile(page, 'util.ts', 'export const cups = 4;');
  await press(page, 'main.ts');
  await answer(page, 'New file', './util.ts');
  await expect(code(page)).toContainText('cups = 4');

  await answer(page, 'Rename util.ts', './main.ts');
  await expect(region(page, 'Code')).toContainText('There is already a file main.ts');
  await answer(page, 'Rename util.ts', 'lib/cups.ts');
  await expect(region(page, 'Last change')).toContainText('updated the paths in main.ts');
  await press(page, 'main.ts');
  await expect(code(page)).toContainText('"./lib/cups"');
  await press(page, 'Verify');
  await expect(region(page, 'Output').locator('pre')).toHaveText('4');
  await undo(page);
  await press(page, 'main.ts');
  await expect(code(page)).toContainText('"./util"');

  await press(page, 'util.ts');
  await page.getByRole('button', { name: 'Delete util.ts' }).dblclick();
  await expect(tabs(page)).not.toContainText('util.ts');
  await undo(page);
  await expect(code(page)).toContainText('cups = 4');
  await expect(tabs(page)).toContainText('main.ts');

  for (const name of ['first', 'second', 'third', 'fourth', 'fifth'])
    await answer(page, 'New file', `${name}-of-many.ts`);
  for (const name of ['New file', 'Delete fifth-of-many.ts', 'Verify'])
    await expect(page.getByRole('button', { name, exact: true })).toBeInViewport({ ratio: 0.9 });
});

test('a fixture takes the place of no other file', async ({ page }) => {
  await typeCode(page, '// mine');
  await press(page, 'Contracts');
  for (const [name, path] of [
    ['samples', 'fixtures/samples.json'],
    ['samples', 'fixtures/samples-2.json'],
    ['./main.ts', 'fixtures/main.ts.json'],
    ['GET /orders', 'fixtures/GET-orders.json'],
  ]) {
    await page.getByLabel('Samples', { exact: true }).fill('{"id":1}');
    await page.getByLabel('Fixture name').fill(name);
    await press(page, 'Save fixture');
    await expect(page.getByRole('checkbox', { name: path })).toBeChecked();
  }
  await expect(page.getByRole('checkbox')).toHaveCount(4);
  await expect(code(page)).toContainText('mine');
});

test(
  'a double click deletes one session, which comes back although another tab has it open',
  { tag: '@slow' },
  async ({ app, page, context }) => {
    await typeCode(page, '// tea');
    await written(page);
    await page.getByLabel('Name', { exact: true }).fill('Tea');
    await page.keyboard.press('Enter');
    await press(row(page, 'Tea'), 'Duplicate');
    await renameSession(page, 'Tea (copy)', 'Coffee');

    const other = await context.newPage();
    await other.goto(app.url);
    await expect(other).toHaveTitle(/^Tea ·/);
    await row(page, 'Tea').getByRole('button', { name: 'Delete' }).dblclick({ delay: 100 });
    await expect(region(page, 'Deleted sessions').getByRole('status')).toHaveCount(1);
    await expect(row(page, 'Coffee')).toBeVisible();
    await page.reload();
    await press(page, 'Sessions');
    await press(page, 'Undo');
    await expect(row(page, 'Tea')).toBeVisible();

    await typeCode(other, '// more tea');
    await written(other);
    await expect(other).toHaveTitle(/^Tea ·/);
    await press(row(page, 'Tea'), 'Open');
    await expect(code(page)).toContainText('more tea');
  },
);

test('package actions wait for each other, and a removal is undone', async ({ page, registry }) => {
  const release = registry.hold('ladle');
  await add(page, 'ladle');
  await add(page, 'whisk');
  await press(page, 'Remove kettle');
  await expect(region(page, 'Packages')).toContainText('2 more changes waiting');
  release();
  await expect(page.getByLabel('Version of kettle')).toHaveCount(0);
  await expect(page.getByLabel(/^Version of/)).toHaveCount(2);
  await undo(page);
  await expect(page.getByLabel('Version of kettle')).toHaveValue('2.0.0');
});

test('a package that is added during an import leaves the lockfile as it is', async ({ page, registry }) => {
  const release = registry.hold('apron');
  const packages = {
    'node_modules/apron': { version: '1.0.0' },
    'node_modules/kettle': { version: '2.1.0' },
  };
  await importFiles(
    page,
    file('package.json', '{"dependencies":{"apron":"^1"}}'),
    file('package-lock.json', JSON.stringify({ packages })),
  );
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await add(page, 'ladle');
  release();
  await typeCode(page, 'import "apron";\nimport * as kettle from "kettle";\nconsole.log("steep" in kettle);');
  await expect(page.getByLabel(/^Version of/)).toHaveCount(2);
  await press(page, 'Verify');
  await expect(region(page, 'Output').locator('pre')).toHaveText('false');
});

test('Back and Forward go between a link and the session before it', async ({ app, page }) => {
  await typeCode(page, '// my own');
  await page.goto(`${app.url}/${await writeFragment(newSession('Theirs', { 'main.ts': '// theirs' }))}`);
  await expect(code(page)).toContainText('theirs');
  await page.goBack();
  await expect(code(page)).toContainText('my own');
  await page.goForward();
  await typeCode(page, '// changed');
  await page.goBack();
  await expect(code(page)).toContainText('my own');
  await page.goForward();
  await expect(code(page)).toContainText('changed');
});

test('an import is inserted into code, whatever tab is open', async ({ page }) => {
  await typeCode(page, '#!/usr/bin/env node\nimport { pour } from "kettle";');
  await addFile(page, 'data.json', '{ "a": 1, "b": 2 }');
  await press(page, 'Verify');
  await expect(region(page, 'Result')).toContainText('data.json is not code');
  await region(page, 'Symbols').getByRole('button', { name: 'boil function' }).click();
  await press(page, 'Insert import');
  await expect(code(page)).toHaveText('#!/usr/bin/env nodeimport { boil, pour } from "kettle";');
  await press(page, 'Insert import');
  await expect(region(page, 'Symbols')).toContainText('main.ts already imports it');
  await press(page, 'data.json');
  await expect(code(page)).toHaveText('{ "a": 1, "b": 2 }');
});

test('nothing is installed by an arrow key, and an install clears no field', async ({ page }) => {
  await press(page, 'Versions');
  await page.getByLabel('From', { exact: true }).fill('1.0.0');
  const versions = page.getByLabel('Version of kettle');
  await versions.focus();
  await expect(versions.locator('option')).toHaveCount(7);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Escape');
  await add(page, 'apron');
  await expect(page.getByLabel('Version of apron')).toBeVisible();
  await expect(versions).toHaveValue('2.0.0');
  await expect(page.getByLabel('Package', { exact: true })).toHaveValue('kettle');
  await expect(page.getByLabel('From', { exact: true })).toHaveValue('1.0.0');
});
