import { registriesOf } from '../../src/disk/registries.ts';
import { serve } from '../../src/cli/serve.ts';
import { startModel } from '../support/model.js';
import { press, workspaceIn } from '../support/page.js';
import { startRegistry } from '../support/registry.js';
import { blankPage, megabytesOf, settled } from './blank-page.js';
import { times, tree } from './workloads.js';

/** A task in the playground, shown and saved as it goes. Each step holds 2,000 characters of code. */
async function converse(_workspace, size, page, origins) {
  const model = await startModel(times(size, (at) => ['check', { code: `// ${at}`.padEnd(2000, '.') }]));
  origins.add(model.url);
  await press(page, 'Agent');
  const fields = {
    'Model address': model.settings.baseURL,
    'Model name': 'scripted',
    Turns: size,
    Tokens: 1e9,
    Task: 'Read',
  };
  for (const [label, text] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(String(text));
  await press(page, 'Ask');
  await page.getByRole('button', { name: 'Resume' }).waitFor({ timeout: 600_000 });
  model.close();
  if (model.asked.length !== size) throw new Error(`The task stopped after ${model.asked.length} turns.`);
}

/** By name: the usual size, and the work. */
const WORK = {
  'packages in a tree': [50, ({ value }, size) => value('install', { packages: [`tree-${size}-0`] })],
  'lines in a file': [
    500,
    ({ value }, size) =>
      value('verify', {
        code: times(
          size,
          (at) => `const v${at}: string = new URL('/${at}', 'http://a').pathname.trim();`,
        ).join('\n'),
      }),
  ],
  'steps in a session': [100, converse],
  'contract samples': [
    1000,
    ({ value }, size) =>
      value('check_contract', {
        code: 'type T = { id: number; tags: string[]; owner: { name: string } | null }',
        type: 'T',
        samples: JSON.stringify(times(size, (id) => ({ id, tags: ['a', 'b'], owner: { name: 'x' } }))),
      }),
  ],
};

export async function growth(browser, _url, { only }) {
  const registry = await startRegistry([...tree(50), ...tree(500)]);
  const server = await serve({
    folder: 'dist/app',
    port: 0,
    upstream: registriesOf({ registry: registry.url }),
  });
  const rows = {};
  for (const [name, [usual, work]] of Object.entries(WORK).filter(([each]) => each.includes(only))) {
    rows[name] = { usual };
    for (const factor of [1, 10]) {
      const origins = new Set([server.url]);
      const page = await blankPage(browser, server.url, { origins });
      await settled(page);
      const workspace = await workspaceIn(page);
      const started = performance.now();
      await work(workspace, usual * factor, page, origins);
      Object.assign(rows[name], {
        [`ms at ${factor}x`]: Math.round(performance.now() - started),
        [`MB at ${factor}x`]: await megabytesOf(page),
      });
      await page.context().close();
    }
  }
  registry.close();
  server.close();
  console.table(rows);
}
