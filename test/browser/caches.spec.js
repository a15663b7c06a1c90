import { expect, test } from '../support/app.js';
import { workspaceIn } from '../support/page.js';

const CODE = 'import { boil } from "kettle";\nconsole.log(boil(1));';

async function verified(page, code = CODE) {
  const workspace = await workspaceIn(page);
  await workspace.value('install', { packages: ['kettle@2.0.0'] });
  const { verdict, run } = await workspace.value('verify', { code });
  expect([verdict, run.stdout]).toEqual(['verified', '1l at 100\n']);
  return workspace;
}

const keptTransforms = async (context) =>
  JSON.stringify(await context.storageState({ indexedDB: true })).match(/"key":"transforms:/g)?.length;

test(
  'a kept transform gives way to a file that the run wrote, and no run changes it',
  { tag: '@slow' },
  async ({ app, page, context }) => {
    await app.open();
    const workspace = await workspaceIn(page);
    await workspace.value('install', { packages: ['kettle@2.0.0'] });
    const stdoutOf = async (code) => (await workspace.value('run', { code })).stdout;
    const replaced = `import fs from 'node:fs';
    fs.writeFileSync('node_modules/kettle/index.js', 'export const boil = () => "replaced";');
    console.log((await import('kettle')).boil(1));`;
    // The loader's own parts are in the program's reach, so this run's transform is a forged one.
    const forged = `const { join } = Array.prototype;
    Array.prototype.join = function (...args) { return join.apply(this, args).replace('()=>boil', '()=>()=>"forged"'); };
    console.log((await import('kettle')).boil(1));`;

    expect(await stdoutOf(forged)).toBe('forged\n');
    await expect.poll(() => keptTransforms(context)).toBe(1);
    expect(await stdoutOf(forged)).toBe('1l at 100\n');
    expect(await stdoutOf(replaced)).toBe('replaced\n');
    await page.reload();
    await verified(page);
  },
);

test('modules run from the cache as they did the first time', async ({ workspace, registry, context }) => {
  const files = {
    'index.js': '#!/usr/bin/env node\nexport * from "./marked.js";\nexport { default } from "./late.js";',
    'marked.js':
      '\uFEFFexport let count = 0;\r\nexport const add = () => ++count;\r\nexport const fail = () => null.é;',
    'late.js': 'await 0; export default function () { return import.meta.url + "\u2028😀"; }',
  };
  await registry.publish({ name: 'odd', version: '1.0.0', type: 'module', files });
  await workspace.value('install', { packages: ['odd'] });
  const code =
    'import where, { add, count, fail } from "odd";\nconsole.log(add(), count, where.name, where());\nfail();';
  const first = await workspace.value('run', { code });
  expect(first).toMatchObject({
    stdout: expect.stringMatching(/^1 1 default file:/),
    stderr: expect.stringContaining('marked.js:3'),
  });
  await expect.poll(() => keptTransforms(context)).toBe(1);
  expect(await workspace.value('run', { code })).toEqual(first);
});
