import { afterAll, expect, test } from 'vitest';
import { startRegistry } from '../support/registry.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const guarded = (otherwise) => `exports.pour = () => { try { require("hose"); } catch { ${otherwise} } };`;
const registry = await startRegistry([
  ...['1.0.0', '2.0.0'].map((version) => ({ name: 'hose', version })),
  {
    name: 'tap',
    version: '1.0.0',
    peerDependencies: { hose: '^0.9 || ^1', valve: '>=1' },
    peerDependenciesMeta: { hose: { optional: true }, valve: { optional: true }, washer: { optional: true } },
    files: {
      'index.js': '',
      'imports.mjs': 'import "hose"; export const pour = () => {};',
      'requires.js': 'exports.pour = () => require("valve/inner.js");',
      'undeclared.js': 'exports.pour = () => require("washer");',
      'throws.js': guarded(
        'throw new Error("Without a valve, this needs\\nthe package `hose`. Install hose.");',
      ),
      'exits.js': guarded('console.error(\'The "hose" package is missing.\'); process.exit(1);'),
      'other.js': 'exports.pour = () => { throw new Error("The hose is too short."); };',
    },
  },
]);
const services = servicesOn(registry.url);
afterAll(() => (registry.close(), services.boot.stop()));
const { value } = openWorkspace(services);
await value('install', { packages: ['tap'] });

const using = (file, call = 'pour();') => `import { pour } from "tap/${file}";\n${call}`;
const verify = (code, more, on = value) => on('verify', { code, target: 'node', driftWaitMs: 0, ...more });

test.each([
  [using('imports.mjs'), 'hose@^0.9 || ^1'],
  [using('requires.js'), 'valve'],
  [using('undeclared.js'), 'washer'],
  [using('throws.js'), 'hose@^0.9 || ^1'],
  [using('exits.js'), 'hose@^0.9 || ^1'],
  [using('requires.js', 'try { pour(); } catch (error) { console.error(error); }'), 'valve'],
  [using('requires.js', 'try { pour(); } catch (error) { console.log(String(error)); }'), 'valve', 'poured'],
])('the peer is offered for %j', async (code, install, expectStdout) => {
  const { verdict, findings } = await verify(code, { expectStdout });
  expect(verdict).toBe('unverified');
  expect(findings[0]).toMatchObject({ kind: 'not-installed', install });
});

test('what is offered installs, and the code is then verified', async () => {
  const other = openWorkspace(services).value;
  await other('install', { packages: ['tap'] });
  const { findings } = await verify(using('imports.mjs'), {}, other);
  expect((await other('install', { packages: [findings[0].install] })).installed[0].version).toBe('1.0.0');
  expect((await verify(using('imports.mjs'), {}, other)).verdict).toBe('verified');
});

test.each([using('other.js'), 'import "tap";\nthrow new Error("Please install hose.");'])(
  'a failure that only mentions the name still refutes: %j',
  async (code) => expect((await verify(code)).verdict).toBe('refuted'),
);
