import { launchOptions } from '../../scripts/chromium.js';
import { expect, test } from '../support/app.js';
import { press, region } from '../support/page.js';

const options = launchOptions();
test.use({ launchOptions: { ...options, args: [...options.args, '--enable-features=WebMCP'] } });

test("the browser's own agent finds the tools and calls them, with the user's approval", async ({
  app,
  page,
}) => {
  await app.openWith('kettle@2.0.0');
  const call = (name, input) =>
    page.evaluate(
      async ([wanted, given]) => {
        const tool = (await document.modelContext.getTools()).find((each) => each.name === wanted);
        return JSON.parse(await document.modelContext.executeTool(tool, given));
      },
      [name, input],
    );
  expect(await call('verify', { code: 'import { boyl } from "kettle";\nboyl();' })).toMatchObject({
    value: { verdict: 'refuted' },
  });
  expect(await call('list_symbols', { module: 'none' })).toMatchObject({ ok: false, code: 'NOT_INSTALLED' });
  const deleting = call('delete_file', { path: 'main.ts' });
  await press(page, 'Deny');
  expect((await deleting).code).toBe('APPROVAL_DENIED');
  await expect(region(page, 'Agent')).toContainText('APPROVAL_DENIED');
});
