import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '../support/app.js';

test.use({ realPackages: true });

const PATIENT = { timeoutMs: 60_000, driftWaitMs: 0, maxChars: 50_000 };

async function write(workspace, files) {
  for (const [path, content] of Object.entries(files)) await workspace.value('write_file', { path, content });
}

/** In the fixtures each test's name begins with the outcome that the real runner gives it. */
const OUTCOMES = { passes: 'passed', fails: 'failed', 'is skipped': 'skipped', 'is to do': 'todo' };
const outcomeOf = (name) =>
  Object.entries(OUTCOMES).find(([start]) => name.split(' > ').at(-1).startsWith(start))?.[1];

async function expectOutcomes(workspace, runner, counts) {
  const folder = `test/fixtures/runners/${runner}`;
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.includes('.'));
  await write(
    workspace,
    Object.fromEntries(paths.map((path) => [path, readFileSync(`${folder}/${path}`, 'utf8')])),
  );
  for (const [path, count] of Object.entries(counts)) {
    const { run } = await workspace.value('verify', { path, ...PATIENT });
    const differing = run.tests?.filter(({ name, status }) => status !== outcomeOf(name));
    expect.soft([differing, run.tests?.length, run.unsupported], run.stderr).toEqual([[], count, []]);
  }
}

async function verify(workspace, path, content) {
  await write(workspace, { [path]: content });
  const { verdict, findings, run } = await workspace.value('verify', { path, ...PATIENT });
  return { verdict, run, findings: findings.filter(({ severity }) => severity !== 'info') };
}

test('node:test gives each test the outcome that Node does', async ({ warmWorkspace: workspace }) => {
  await expectOutcomes(workspace, 'node', { 'basics.test.mjs': 19 });
  const start = "import assert from 'node:assert';\nimport test from 'node:test';\n";
  expect(
    await verify(workspace, 'a.test.js', `${start}test('adds', () => {\n  assert.equal(1 + 1, 3);\n});`),
  ).toMatchObject({
    verdict: 'refuted',
    findings: [{ kind: 'test-failed', symbol: 'adds', line: 4 }],
  });
  expect(
    await verify(workspace, 'a.test.js', `${start}test.skip('adds', () => assert.fail());`),
  ).toMatchObject({
    verdict: 'unverified',
    findings: [{ kind: 'no-tests' }],
  });
});

for (const version of ['1.6.1', '4.1.12'])
  test(
    `Vitest ${version} gives each test the outcome that it does on Node`,
    { tag: '@slow' },
    async ({ warmWorkspace: workspace }) => {
      await workspace.value('install', { packages: [`vitest@${version}`] });
      await expectOutcomes(workspace, 'vitest', { 'basics.test.ts': 22, 'mocks.test.ts': 8 });
    },
  );

test('Jest runs, borrowed or installed, and a mock vouches for no package', async ({
  warmWorkspace: workspace,
}) => {
  await workspace.value('install', { packages: ['@types/jest@29.5.14'] });
  await expectOutcomes(workspace, 'jest', { 'basics.test.js': 15, 'mocks.test.ts': 7 });
  const broken = "describe('cart', () => {\n  JSON.parse('{');\n  it('adds', () => {});\n});";
  expect(await verify(workspace, 'a.test.js', broken)).toMatchObject({
    verdict: 'refuted',
    findings: [{ kind: 'runtime-error', line: 2 }],
  });

  await workspace.value('install', { packages: ['jest@29.7.0', 'pluralize@8.0.0'] });
  const invented = `jest.mock('pluralize', () => ({ toPlural: () => 'cats' }));
const pluralize = require('pluralize');
it('is confirmed by its mock', () => expect(pluralize.toPlural('cat')).toBe('cats'));`;
  expect(await verify(workspace, 'a.test.js', invented)).toMatchObject({
    verdict: 'refuted',
    findings: [{ kind: 'unknown-export', symbol: 'toPlural' }],
    run: { tests: [{ status: 'passed' }] },
  });
});

test(
  'Testing Library gets a DOM, its matchers and its clean-up with no configuration',
  { tag: '@slow' },
  async ({ warmWorkspace: workspace }) => {
    await workspace.value('install', {
      packages: [
        ...['vitest@3.1.1', 'react@19.1.0', 'react-dom@19.1.0', '@testing-library/dom@10.4.0'],
        ...['@testing-library/react@16.3.0', '@testing-library/jest-dom@6.6.3'],
      ],
    });
    const code = `import { fireEvent, render, screen } from '@testing-library/react';
import { useState } from 'react';
import { expect, it } from 'vitest';

function Counter() {
  const [count, setCount] = useState(0);
  return <button onClick={() => setCount(count + 1)}>{count} clicks</button>;
}
it.each([1, 2])('counts in run %i', (run) => {
  console.log(run);
  render(<Counter />);
  fireEvent.click(screen.getByRole('button'));
  expect(screen.getByRole('button')).toHaveTextContent('1 clicks');
});`;
    expect(await verify(workspace, 'Counter.test.tsx', code)).toMatchObject({
      verdict: 'verified',
      run: { stdout: '1\n2\n' },
    });
    expect(await verify(workspace, 'Counter.test.tsx', code.replace('count + 1', 'count + 2'))).toMatchObject(
      {
        verdict: 'refuted',
        findings: [{ kind: 'test-failed', symbol: 'counts in run 1', line: 13 }],
      },
    );

    await test.step('a failure that right code could have too does not refute', async () => {
      const failures = {
        "await fetch('https://shop.example/')": 'needs-network',
        "(await import('node:fs')).readFileSync('orders.json')": 'needs-input',
      };
      for (const [line, kind] of Object.entries(failures))
        expect(
          await verify(workspace, 'a.test.ts', `it('reads', async () => void (${line}));`),
        ).toMatchObject({
          verdict: 'unverified',
          findings: [{ kind }],
        });
    });

    await test.step('a configuration names set-up files, and what is not followed in it is told', async () => {
      const config = (more) => `export default { test: { setupFiles: './set-up.ts', ${more} } };`;
      await write(workspace, { 'vitest.config.ts': config(''), 'set-up.ts': "vi.stubGlobal('shop', 1);" });
      const expecting = (value) =>
        `it('sees', () => expect(Reflect.get(globalThis, 'shop')).toBe(${value}));`;
      expect((await verify(workspace, 'a.test.ts', expecting(1))).verdict).toBe('verified');
      await write(workspace, { 'vitest.config.ts': config("globalSetup: './database.ts'") });
      expect(await verify(workspace, 'a.test.ts', expecting(2))).toMatchObject({
        verdict: 'unverified',
        run: { unsupported: [expect.stringContaining('globalSetup')] },
      });
    });
  },
);
