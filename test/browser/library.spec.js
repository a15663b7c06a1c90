import { resolve } from 'node:path';
import { build } from 'rolldown';
import { expect } from '../support/app.js';
import { test } from '../support/cli.js';
import { answerWith, startModel } from '../support/model.js';
import { startServer } from '../support/server.js';

for (const example of ['ai-sdk', 'langchain'])
  test(`the ${example} example`, { tag: '@slow' }, async ({ app, project }) => {
    const model = app.admit(
      await startModel([
        ['install', { packages: ['kettle@2.0.0'] }],
        ['verify', { code: answerWith('boyl') }],
        'Use boil.',
      ]),
    );
    const env = { MODEL_URL: model.settings.baseURL, MODEL_NAME: 'scripted', OPENAI_API_KEY: 'none' };
    expect(await project.run([resolve(`examples/${example}.js`), 'Boil'], env)).toMatchObject({
      code: 0,
      stdout: 'Use boil.\n',
    });
    expect(model.asked[2].messages.at(-1).content).toContain('"verdict":"refuted"');
    expect(project.browsers()).toEqual([]);
  });

test("Node's library asks for approvals, and runs the agent", async ({ app, project }) => {
  const { settings } = app.admit(await startModel([answerWith('boil')]));
  project.write({
    'use.mjs': `import { createWorkspace } from ${JSON.stringify(resolve('dist/cli/library.js'))};
      const workspace = await createWorkspace({ project: '.' });
      const install = (approve) => workspace.tools({ approve }).find(({ name }) => name === 'install').execute({ packages: ['colander'] });
      console.log((await install()).code, (await install(async () => true)).ok);
      await workspace.call('install', { packages: ['kettle'] });
      const { verdict, versions } = await workspace.ask('Boil', { model: ${JSON.stringify(settings)} });
      await workspace.dispose();
      console.log(verdict, versions.sort().join(), (await workspace.call('list_files', {})).code);`,
  });
  expect((await project.run(['use.mjs'])).stdout).toBe(
    'APPROVAL_DENIED true\nverified kettle@2.0.0 DISPOSED\n',
  );
});

test('the page example', async ({ app, page }) => {
  const { output } = await build({
    input: 'examples/page.js',
    write: false,
    output: { format: 'iife', name: 'example' },
  });
  const host = app.admit(
    await startServer((_request, response) => response.setHeader('content-type', 'text/html').end('<body>')),
  );
  await page.goto(host.url);
  await page.addScriptTag({ content: output[0].code });
  expect(
    await page.evaluate(
      (args) => window.example.verdictOn(...args),
      [app.url, ['kettle@2.0.0'], answerWith('boyl')],
    ),
  ).toBe('refuted');
  await expect(page.locator('iframe')).toHaveCount(0);
});
