import { indexesOf } from '../../src/disk/python/indexes.ts';
import { registriesOf } from '../../src/disk/registries.ts';
import { serve } from '../../src/cli/serve.ts';
import { startModel } from '../support/model.js';
import { press, workspaceIn } from '../support/page.js';
import { startRegistry } from '../support/registry.js';
import { startIndex } from '../support/wheels.js';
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

async function verified({ value }, input) {
  const { verdict, findings } = await value('verify', input);
  if (verdict !== 'verified') throw new Error(`${verdict}: ${findings[0]?.message}`);
}

const pythonTree = (size) =>
  tree(size).map(({ dependencies, ...release }) => ({ ...release, requires: Object.keys(dependencies) }));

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
  'findings in a file': [
    400,
    ({ value }, size) => value('check', { code: times(size, (at) => `Math.invented${at}();`).join('\n') }),
  ],
  routes: [
    100,
    (workspace, size) =>
      verified(workspace, {
        code: `for (let id = 0; id < ${size}; id++) await (await fetch(\`https://api.example.com/items/\${id}\`)).json();`,
        routes: times(size, (id) => ({
          method: 'GET',
          url: `https://api.example.com/items/${id}`,
          status: 200,
          json: { id },
        })),
      }),
  ],
  tests: [
    100,
    (workspace, size) =>
      verified(workspace, {
        code: [
          `import assert from 'node:assert';\nimport { test } from 'node:test';`,
          ...times(size, (at) => `test('adds ${at}', () => assert.equal(${at} + 1, ${at + 1}));`),
        ].join('\n'),
      }),
  ],
  'Python packages': [
    20,
    async (workspace, size) => {
      await workspace.value('install', { packages: [`tree-${size}-0==1.0.0`] });
      await verified(workspace, {
        code: times(size, (at) => `import tree_${size}_${at}`).join('\n'),
        language: 'python',
      });
    },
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
  const index = await startIndex([...pythonTree(20), ...pythonTree(200)]);
  const server = await serve({
    folder: 'dist/app',
    port: 0,
    upstream: registriesOf({ registry: registry.url }),
    loadIndexes: () => indexesOf({ urls: [index.simple] }),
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
  index.close();
  server.close();
  console.table(rows);
}
