/** Aborts each request that is not to one of `origins`, a set that may grow. */
export const confine = (context, origins) =>
  context.route(
    (url) => !origins.has(url.origin),
    (route) => route.abort(),
  );

/** A workspace of `window.touchstone`, driven from Node. */
export async function workspaceIn(page, options = { runtime: 'sandbox' }) {
  await page.waitForFunction(() => window.touchstone);
  const handle = await page.evaluateHandle((given) => window.touchstone.createWorkspace(given), options);
  const send =
    (method) =>
    (...args) =>
      handle.evaluate((workspace, [name, given]) => workspace[name](...given), [method, args]);
  const call = send('call');
  async function value(tool, input) {
    const observation = await call(tool, input);
    if (!observation.ok) throw new Error(`${observation.code}: ${observation.message}`);
    return observation.value;
  }
  return { call, value, ask: send('ask'), dispose: send('dispose') };
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const region = (page, name) => page.getByRole('region', { name, exact: true });

export async function add(page, wanted) {
  await page.getByLabel('Package to add').fill(wanted);
  await page.keyboard.press('Enter');
}

export async function selectCode(page) {
  await page.locator('.view-line').first().click();
  await page.keyboard.press('ControlOrMeta+a');
}

export async function typeCode(page, code) {
  await selectCode(page);
  await paste(page, code);
}

export async function paste(page, code) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.activeElement.dispatchEvent(
      new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
    );
  }, code);
}

/** Presses "Test <runtime>" in the app's diagnostics, and gives the report. */
export async function runDiagnostics(page, runtime) {
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: `Test ${runtime}` }).click();
  const report = page.getByRole('log').filter({ hasText: /Passed \d+ of/ });
  return report.textContent({ timeout: 600_000 });
}

/** The list of sessions is read after every write that was under way. */
export async function written(page) {
  await press(page, 'Sessions');
  await page.getByLabel('Name', { exact: true }).first().waitFor();
}

export const code = (page) => page.locator('.view-lines');

/** Presses a button that asks for a name, and answers. */
export function answer(page, button, text) {
  page.once('dialog', (dialog) => dialog.accept(text));
  return press(page, button);
}

export const file = (name, content) => ({ name, mimeType: '', buffer: Buffer.from(content) });

export async function importFiles(page, ...files) {
  await press(page, 'Sessions');
  await page.getByLabel('Import a session').setInputFiles(files);
}

/** The frame in which the preview of a playground or an embed is drawn. */
export const previewIn = (page) =>
  page.locator('iframe[title="Touchstone preview"]').contentFrame().locator('iframe').first().contentFrame();
