import { createReadStream, readFileSync, statSync } from 'node:fs';
import { readFragment } from '../../src/session/link.ts';
import { expect, test } from '../support/app.js';
import { ggufOf } from '../support/gguf.js';
import { answerWith, KEY, startModel } from '../support/model.js';
import { press, region, typeCode, written } from '../support/page.js';
import { tarballOf } from '../support/registry.js';
import { CORS, startServer } from '../support/server.js';

async function fill(page, fields) {
  for (const [label, text] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(text);
}

async function ask(app, page, script) {
  const model = app.admit(await startModel(script));
  await fill(page, {
    'Model address': model.settings.baseURL,
    'Model name': 'scripted',
    'API key': KEY,
    Task: 'Boil',
  });
  await press(page, 'Ask');
  return model;
}

const stored = async (context) => JSON.stringify(await context.storageState({ indexedDB: true }));

test.beforeEach(async ({ app, page }) => {
  await app.openWith('kettle@2.0.0');
  await press(page, 'Agent');
});

test.afterEach(({ app }) => expect(app.errors).toEqual([]));

test(
  'undo puts a private package back, after a reload too, and asks no registry for it',
  { tag: '@slow' },
  async ({ app, page, registry }) => {
    const buffer = await tarballOf({ name: 'inhouse', version: '1.0.0' });
    await press(page, 'Sessions');
    await page.getByLabel('Import a session').setInputFiles({ name: 'inhouse.tgz', mimeType: '', buffer });
    await page.getByLabel('Version of inhouse').waitFor();
    await ask(app, page, [['uninstall', { packages: ['inhouse'] }], 'Done.']);
    await press(page, 'Allow');
    await page.getByRole('button', { name: 'Undo' }).waitFor();
    await expect(page.getByLabel('Version of inhouse')).toHaveCount(0);
    await written(page);
    const [exported] = await Promise.all([page.waitForEvent('download'), press(page, 'Export as a file')]);
    expect(JSON.parse(readFileSync(await exported.path(), 'utf8')).tarballs).toEqual({});
    await page.reload();
    await press(page, 'Agent');
    await press(page, 'Undo');
    await expect(page.getByLabel('Version of inhouse')).toBeVisible();
    expect(registry.requests.filter(({ url }) => url.includes('inhouse'))).toEqual([]);
  },
);

test('steps, questions, approvals, the verdict and undo; the key is kept nowhere', async ({
  app,
  page,
  context,
}) => {
  const script = [
    ['ask_user', { question: 'How hot?', choices: ['Boiling'] }],
    ['write_file', { path: 'main.ts', content: '// by the agent' }],
    answerWith('boyl'),
    `<img src=x id=injected>\n\n${answerWith('boil')}`,
  ];
  await ask(app, page, script);
  await press(page, 'Boiling');
  await expect(page.getByRole('form', { name: 'Approval' })).toContainText('Overwrite your file main.ts?');
  await press(page, 'Allow');
  await expect(region(page, 'Agent')).toContainText(
    /sent back[^]*<img[^]*Verified[^]*kettle@2\.0\.0[^]*1 invention caught/,
  );
  await page.screenshot({ path: test.info().outputPath('agent.png') });
  await expect(page.locator('.view-lines')).toContainText('by the agent');
  await press(page, 'Undo');
  await expect(page.locator('.view-lines')).toContainText('toJSONSchema');

  await page.getByLabel('Debug').check();
  const [trace] = await Promise.all([page.waitForEvent('download'), press(page, 'OTLP')]);
  const outside = [
    await region(page, 'Agent').textContent(),
    readFileSync(await trace.path(), 'utf8'),
    await stored(context),
  ];
  expect(outside).toEqual(
    ['"authorization": "[key]"', 'execute_tool write_file', 'How hot?'].map(expect.stringContaining),
  );
  expect(outside.join()).not.toContain(KEY);
});

test('a task resumes after a reload, and Stop stops a run', async ({ app, page }) => {
  await page.getByLabel('Remember the key').check();
  const busy = ['run', { code: 'for (;;);', timeoutMs: 100_000 }];
  const model = await ask(app, page, [['list_symbols', { module: 'kettle' }], () => {}, busy]);
  await expect.poll(() => model.asked.length).toBe(2);
  await page.reload();
  await press(page, 'Agent');
  await press(page, 'Resume');
  await expect(page.getByText('Calling run…')).toBeVisible();
  expect(model.asked[2]).toEqual(model.asked[1]);
  expect(model.requests.at(-1).headers.authorization).toContain(KEY);
  await press(page, 'Stop');
  await expect(page.getByText('Stopped.')).toBeVisible();
  await press(page, 'Verify');
  await expect(region(page, 'Output')).toBeVisible();
});

test(
  'a key goes to no new address unasked, and into no link after a reload',
  { tag: '@slow' },
  async ({ app, page, context }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    await typeCode(page, `const key = '${KEY}';`);
    await ask(app, page, ['Done.']);
    await expect(region(page, 'Agent')).toContainText('answered');
    const other = app.admit(await startModel([['read_file', { path: 'main.ts' }], 'Done.']));
    await page.getByText('scripted · OpenAI').click();
    await fill(page, { 'Model address': other.settings.baseURL, Task: 'Again' });
    await press(page, 'Ask');
    await expect(page.getByText('answered')).toHaveCount(2);
    await press(page, `Send it to ${other.url}`);
    await press(page, 'Test connection');
    await expect(region(page, 'Agent')).toContainText('Connected');
    const sent = other.requests.filter(({ method }) => method !== 'OPTIONS');
    expect(sent.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, `Bearer ${KEY}`]);
    expect(other.asked[1].messages.at(-1).content).toContain("const key = '[key]'");

    await page.reload();
    await press(page, 'Share');
    const { hash } = new URL(await page.getByLabel('Link', { exact: true }).inputValue());
    expect((await readFragment(hash)).session.files).toEqual({ 'main.ts': "const key = '[key]';" });
  },
);

test(
  'a wait is shown and given up, the transcript follows, and what was not checked is named',
  { tag: '@slow' },
  async ({ app, page }) => {
    await fill(page, { 'Seconds of silence': '4' });
    const answer = `${'A line.\n\n'.repeat(40)}Run \`npm i kettle@3\`.\n${answerWith('steep')}\nOr \`kettle.shout()\`.`;
    await ask(app, page, [() => {}, answer]);
    await expect(page.getByRole('timer')).toContainText(/\d s/);
    await expect(region(page, 'Agent')).toContainText('did not begin its reply for 4 s');
    await press(page, 'Resume');
    await expect(page.getByRole('list', { name: 'Parts of the answer' })).toContainText(
      /steep[^]*verified\s*kettle.shout\(\)\s*not checked/,
    );
    await expect(page.getByRole('button', { name: 'Open in the editor' })).toBeInViewport();
    await page.screenshot({ path: test.info().outputPath('unchecked.png') });
    await press(page, 'Open in the editor');
    await press(page, 'Verify');
    await expect(region(page, 'Result')).toContainText('checks and runs with kettle@3.0.0');
  },
);

test('code actions run in the sandbox', async ({ app, page }) => {
  await page.getByLabel('Actions').selectOption('code');
  const block =
    "```run\nimport { boil } from 'kettle';\nconsole.log(boil((await tools.list_symbols({ module: 'kettle' })).total), typeof document);\n```";
  const model = await ask(app, page, [block, answerWith('boil')]);
  await expect(page.getByRole('heading', { name: 'Verified' })).toBeVisible();
  expect(model.asked[1].messages.at(-1).content).toContain('4l at 100 undefined');
});

test('the connection test tells a wrong key from CORS from a stopped server', async ({ app, page }) => {
  const model = app.admit(await startModel([]));
  const closed = app.admit(
    await startServer((_request, response) =>
      response.setHeader('content-type', 'application/json').end('{}'),
    ),
  );
  async function outcome(url, key, message) {
    await fill(page, { 'Model address': `${url}/v1`, 'API key': key });
    await press(page, 'Test connection');
    await expect(region(page, 'Agent')).toContainText(message);
  }
  await outcome(model.url, KEY, 'Connected');
  await outcome(model.url, 'wrong', 'refused the key');
  await outcome(closed.url, '', 'CORS');
  closed.close();
  await outcome(closed.url, '', 'Nothing answers');
});

test('a real model runs in the tab, and is downloaded once', { tag: '@model' }, async ({ app, page }) => {
  test.setTimeout(400_000);
  const path = await ggufOf('HuggingFaceTB/SmolLM2-135M-Instruct').catch((error) =>
    test.skip(true, error.message),
  );
  const headers = {
    ...CORS,
    'content-length': statSync(path).size,
    etag: '"1"',
    'access-control-expose-headers': '*',
  };
  const hub = app.admit(
    await startServer((request, response) =>
      request.method === 'GET'
        ? createReadStream(path).pipe(response.writeHead(200, headers))
        : response.writeHead(200, headers).end(),
    ),
  );
  // Shown a package's API, so small a model writes about it for minutes.
  await press(page, 'Remove kettle');
  await page.getByRole('combobox', { name: /^Provider/ }).selectOption('tab');
  await fill(page, {
    'Address of a GGUF file': `${hub.url}/model.gguf`,
    Context: '2048',
    Turns: '1',
    Task: 'Say hello.',
  });
  await press(page, 'Ask');
  await expect(page.getByText(/Downloading the model: \d+ MB of 2\d\d MB/)).toBeVisible();
  await expect(region(page, 'Agent')).toContainText(/Answer[^]* in, \d+ out\s*\S[^]*answered/, {
    timeout: 300_000,
  });
  await page.reload();
  await press(page, 'Agent');
  await page.getByLabel('Debug').check();
  await fill(page, { Task: 'Again.' });
  await press(page, 'Ask');
  // A request is made only once the model has loaded.
  await expect(page.getByText(/^POST /)).toBeVisible();
  expect(hub.requests.filter(({ method }) => method === 'GET')).toHaveLength(1);
});
