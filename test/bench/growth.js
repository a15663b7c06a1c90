import { serve } from '../../src/cli/serve.ts';
import { startModel } from '../support/model.js';
import { workspaceIn } from '../support/page.js';
import { startRegistry } from '../support/registry.js';
import { blankPage, megabytesOf, settled } from './blank-page.js';

const times = (count, make) => Array.from({ length: count }, (_item, at) => make(at));

/** A tree in which each package needs three more. */
const tree = (size) =>
  times(size, (at) => ({
    name: `tree-${size}-${at}`,
    version: '1.0.0',
    dependencies: Object.fromEntries(
      [1, 2, 3]
        .map((step) => at * 3 + step)
        .filter((child) => child < size)
        .map((child) => [`tree-${size}-${child}`, '^1']),
    ),
  }));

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
  'steps in a session': [
    100,
    async ({ ask }, size, origins) => {
      const model = await startModel([...times(size, (offset) => ['list_files', { offset }]), 'Done.']);
      origins.add(model.url);
      const { turns } = await ask('List', {
        model: model.settings,
        maxTurns: size,
        maxCallsPerTool: size,
        maxTokens: 1e9,
      });
      model.close();
      if (turns !== size) throw new Error(`The task stopped after ${turns} turns.`);
    },
  ],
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

export async function growth(browser) {
  const registry = await startRegistry([...tree(50), ...tree(500)]);
  const server = await serve({ folder: 'dist/app', port: 0, upstream: { url: `${registry.url}/` } });
  const rows = {};
  for (const [name, [usual, work]] of Object.entries(WORK)) {
    rows[name] = { usual };
    for (const factor of [1, 10]) {
      const origins = new Set([server.url]);
      const page = await blankPage(browser, server.url, origins);
      await settled(page);
      const workspace = await workspaceIn(page);
      const started = performance.now();
      await work(workspace, usual * factor, origins);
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
