import { expect, test } from '../support/app.js';
import { workspaceIn } from '../support/page.js';

/** The compiler follows each use back through all the statements before it, so this takes minutes. */
const LONG = `const all = [1];\n${Array.from({ length: 30_000 }, (_item, at) => `const a${at} = all.at(0);`).join('\n')}`;
const TRIVIAL = { code: 'console.log(1);' };

const compilersOf = (page) => page.workers().filter((worker) => worker.url().includes('compiler'));

test('a long check holds up no other workspace, and ends with its own', async ({ workspace, page }) => {
  await workspace.value('verify', TRIVIAL);
  const [busy] = compilersOf(page);
  const slow = await workspaceIn(page);
  let answer;
  const asked = slow.call('check', { code: LONG }).then((observation) => (answer = observation));
  // Until the long check is under way, a short call is answered by the same worker.
  await expect.poll(async () => (await workspace.value('verify', TRIVIAL), compilersOf(page).length)).toBe(2);
  expect(answer).toBeUndefined();

  await slow.dispose();
  await asked;
  expect(answer).toMatchObject({ ok: false, code: 'DISPOSED' });
  await expect.poll(() => compilersOf(page).includes(busy)).toBe(false);
  expect((await workspace.value('verify', TRIVIAL)).verdict).toBe('verified');
});

test("a program's first calls come before the playground's own example and editor", async ({ app, page }) => {
  const order = [];
  page.on(
    'request',
    (request) => /create-editor.*js$|registry\/zod/.test(request.url()) && order.push('playground'),
  );
  await page.exposeFunction('note', (verdict) => order.push(verdict));
  await page.addInitScript(() =>
    addEventListener('DOMContentLoaded', async () => {
      const workspace = await window.touchstone?.createWorkspace({ runtime: 'sandbox' });
      if (workspace) window.note((await workspace.call('list_files', {})).ok && 'answered');
    }),
  );
  await app.open();
  await page.locator('.view-line').first().waitFor();
  expect(order.slice(0, 2)).toEqual(['answered', 'playground']);
});

test('code that is too deep for our parser is a gap, in CommonJS too', async ({ warmWorkspace }) => {
  const deep = `import('node:os');\nmodule.exports = ${Array(20_000).fill('1').join(' + ')};`;
  const code = `import fs from 'node:fs';\nfs.writeFileSync('deep.cjs', ${JSON.stringify(deep)});\nawait import('./deep.cjs');`;
  expect((await warmWorkspace.value('run', { code })).unsupported).toEqual([
    expect.stringContaining('deeply nested'),
  ]);
});

test("the time that packages take to load is told apart, and is not the code's", async ({
  workspace,
  registry,
}) => {
  const slowly = 'for (const end = Date.now() + 1200; Date.now() < end; );';
  const files = { 'index.js': `${slowly}\nimport './old.cjs';`, 'old.cjs': slowly };
  await registry.publish({ name: 'stockpot', version: '1.0.0', type: 'module', files });
  await workspace.value('install', { packages: ['stockpot'] });
  const verify = (code) =>
    workspace.value('verify', { code: `import 'stockpot';\n${code}`, timeoutMs: 1000 });

  const { verdict, run } = await verify('console.log(1);');
  expect([verdict, run.loadingMs >= 2400]).toEqual(['verified', true]);
  expect((await verify('for (;;);')).findings).toContainEqual(
    expect.objectContaining({
      kind: 'timeout',
      message: expect.stringMatching(/1 s, not counting \d+ s of loading/),
    }),
  );
});

test("a stack trace has none of the loader's frames", async ({ warmWorkspace }) => {
  const { stderr } = await warmWorkspace.value('run', { code: 'throw new Error("Spilt");' });
  expect(stderr).toBe('Error: Spilt\n    at main.ts:1:7\n');
});
