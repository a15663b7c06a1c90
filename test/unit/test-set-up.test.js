import { expect, test } from 'vitest';
import { takesTestGlobals } from '../../src/symbols/setting/frameworks.ts';
import { runnerConfigFor } from '../../src/symbols/tests/runner-config.ts';
import { surroundingsOfTest } from '../../src/symbols/tests/surroundings.ts';

const among = (files) => (path) => files[path];

test("the nearest of Vitest's configurations is read, and what is not literal in it is named", () => {
  const files = {
    'vitest.config.ts': 'export default { test: { globals: true } };',
    'shop/vite.config.ts': `export default defineConfig(() => ({
      define: { VERSION: '1' },
      test: { environment: 'jsdom', setupFiles: resolve(__dirname, 'set-up.ts'), testTimeout: limit, coverage: {} },
    }));`,
  };
  expect(runnerConfigFor('vitest', among(files), 'shop/src/cart.test.ts')).toEqual({
    path: 'shop/vite.config.ts',
    root: 'shop',
    options: { environment: 'jsdom', setupFiles: ['set-up.ts'] },
    unread: ['define', 'testTimeout'],
  });
});

test("a bundler's configuration that says nothing of tests is not the runner's", () => {
  const files = { 'vite.config.ts': 'export default { plugins: [] };', 'package.json': '{ "name": "shop" }' };
  expect(runnerConfigFor('vitest', among(files), 'a.test.ts')).toBeUndefined();
  expect(runnerConfigFor('jest', among(files), 'a.test.ts')).toBeUndefined();
});

test("Jest's options are found in package.json, and in a file that spreads others in", () => {
  const manifest = { 'package.json': '{ "jest": { "rootDir": "src", "clearMocks": true } }' };
  expect(runnerConfigFor('jest', among(manifest), 'src/a.test.js')).toMatchObject({
    root: 'src',
    options: { clearMocks: true },
  });
  const script = { 'jest.config.js': "module.exports = { ...base, testEnvironment: 'jsdom' };" };
  expect(runnerConfigFor('jest', among(script), 'a.test.js')).toMatchObject({
    options: { testEnvironment: 'jsdom' },
    unread: ['...'],
  });
});

test('a test on disk brings its configuration, set-up files, snapshots and manual mocks', () => {
  const files = {
    'jest.config.json': '{ "setupFilesAfterEnv": ["<rootDir>/set-up", "jest-extended/all"] }',
    'set-up.ts': '',
    'src/__snapshots__/a.test.ts.snap': '',
    'src/__mocks__/db.js': '',
    '__mocks__/fs.js': '',
  };
  const { data, scripts, packages, manualMockOf } = surroundingsOfTest(among(files), 'src/a.test.ts');
  expect([data, scripts]).toEqual([['jest.config.json', 'src/__snapshots__/a.test.ts.snap'], ['set-up.ts']]);
  expect(packages).toContain('jest-extended/all');
  expect([manualMockOf('./db', 'src/db.ts'), manualMockOf('node:fs'), manualMockOf('axios')]).toEqual([
    'src/__mocks__/db.js',
    '__mocks__/fs.js',
    undefined,
  ]);
});

test.each([
  ["// Calls the function\n// and it works.\nit('works', () => {});", true],
  ["describe('a', () => {\n  const test = cases[0];\n});", true],
  ["import {\n  describe,\n  it,\n} from 'tap';\ndescribe('a', () => {\n  it('b');\n});", false],
  ["const { test } = require('tap');\ntest('a', () => {});", false],
  ['async function test() {}\ntest();', false],
])('%j takes the globals of a runner: %s', (code, takes) => {
  expect(takesTestGlobals(code)).toBe(takes);
});
