import { expect, test } from '../support/app.js';
import { add, code, press, region, typeCode, written } from '../support/page.js';
import { WHEELS } from '../support/teapot-wheels.js';

test.use({ serviceWorkers: 'allow' });

const ANSWER = `Run \`pip install teapot==1.0.0\`, and then:

\`\`\`python
import teapot
print(teapot.puor(2))
\`\`\``;

test('nothing of Python is downloaded until some is pasted, which is then mended, verified and kept', async ({
  app,
  page,
  context,
  index,
}) => {
  WHEELS.forEach(index.publish);
  const asked = [];
  context.on('request', (request) => asked.push(new URL(request.url()).pathname));
  await app.openWith('kettle@2.0.0');
  await page.evaluate(() => navigator.serviceWorker.ready);
  expect(asked.filter((path) => /python|pyodide|pyright/i.test(path))).toEqual([]);

  await typeCode(page, ANSWER);
  await expect(page.getByRole('button', { name: 'main.py', exact: true })).toBeVisible();
  await add(page, 'teapot==1.0.0');
  await expect(page.getByLabel('Version of teapot')).toHaveValue('1.0.0');

  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await code(page).getByText('puor').click();
  await page.keyboard.press('ControlOrMeta+.');
  await expect(page.locator('.action-widget').first()).toContainText('Use pour');
  await page.keyboard.press('Enter');
  await code(page)
    .getByText('teapot.pour')
    .hover({ position: { x: 20, y: 8 } });
  await expect(page.locator('.monaco-hover').filter({ hasText: '(module) teapot' })).toBeVisible();
  await press(page, 'Verify');
  await expect(region(page, 'Output')).toContainText('2 mild warm');

  await written(page);
  await page.reload();
  await expect(page.getByLabel('Version of kettle')).toHaveValue('2.0.0');
  await expect(page.getByLabel('Version of teapot')).toHaveValue('1.0.0');
  expect(app.errors).toEqual([]);
});
