import { expect, test } from '../support/app.js';
import { region, workspaceIn } from '../support/page.js';
import { PANTRY } from '../support/pantry.js';
import { startStaticHost } from '../support/static-host.js';

const FOR_SEARCH = /lexical-|embedder-|ort-wasm/;

test('the panel finds a name at once, and a subpath by plain words', async ({ app, page, registry }) => {
  await registry.publish(PANTRY);
  await app.openWith('pantry');
  const [panel, box] = [region(page, 'Symbols'), page.getByLabel('Search symbols')];
  await box.fill('weig');
  await expect(panel.getByRole('listitem')).toHaveText([/weigh/]);

  await box.fill('keep the leftovers');
  await expect(panel.getByRole('status')).toContainText('Ranked by words');
  await panel.getByRole('button', { name: 'freeze function from pantry/cold' }).click();
  await expect(panel).toContainText('import { freeze } from "pantry/cold";');
});

test('a static host that cannot reach the model searches by words, and loads nothing for it unasked', async ({
  app,
  page,
  registry,
}) => {
  await registry.publish(PANTRY);
  app.admit(registry);
  const host = app.admit(await startStaticHost(registry));
  const loaded = () => host.requests.flatMap(({ url }) => FOR_SEARCH.exec(url) ?? []).sort();
  await page.goto(host.address);
  const workspace = await workspaceIn(page);
  await workspace.value('install', { packages: ['pantry'] });
  await workspace.value('list_symbols', { module: 'pantry', query: 'weigh' });
  expect(loaded()).toEqual([]);
  expect(await (await fetch(`${host.address}sw.js`)).text()).not.toMatch(FOR_SEARCH);

  expect(await workspace.value('list_symbols', { module: 'pantry', query: 'mass in grams' })).toMatchObject({
    symbols: [{ name: 'weigh' }],
    searchedBy: 'words',
    note: expect.stringContaining('not available'),
  });
  expect(loaded()).toEqual(['embedder-', 'lexical-']);
});
