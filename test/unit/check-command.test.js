import { chmodSync } from 'node:fs';
import { expect } from 'vitest';
import { TEA_SHOP, test } from '../support/repository.js';
import { unpacked } from '../support/unpacked.js';

const GOOD = 'import { boil } from "kettle";\nboil(1);\n';
const NEWER = 'import { steep } from "kettle";\nsteep(1);\n';

test('mistakes about APIs are told in TypeScript and JavaScript, and other type errors are not', async ({
  repo,
}) => {
  const mistakes = `import { boil, Kettle, steep } from "kettle";
import { absent, tray } from "./tray";
import "./style.css";
import { descale } from "kettle/extra";
import { whizz } from "whizzer";
new Kettle().drain();
boil(1, { temperatur: 90 });
boil("one");
tray.carry(steep, absent, descale, whizz);
`;
  repo.write({
    ...TEA_SHOP,
    'src/tray.ts': 'export const tray = { cups: 2, lift() {} };',
    'src/a.ts': mistakes,
    'src/b.js': mistakes,
    'src/own.ts': `import { tray } from "./tray";
const count: number = "two";
const double = (size: number) => size * 2;
double("x"), tray.saucers, [count].at(0).toFixed();`,
    'dist/built.js': NEWER,
    'src/deep/.gitignore': '*.ts\n!kept.ts\n',
    'src/deep/dropped.ts': NEWER,
    'src/deep/kept.ts': GOOD,
  });
  const { code, errors, verdicts, findings } = await repo.check();
  const inBoth = [
    '1 unknown-export steep',
    '2 unknown-export absent',
    '4 unknown-subpath kettle/extra',
    '5 unknown-package whizzer',
    '6 unknown-member drain',
    '7 unknown-option temperatur',
    '8 wrong-arguments boil',
  ];
  expect(errors).toEqual([
    ...inBoth.map((each) => `src/a.ts:${each}`),
    'src/a.ts:9 unknown-member carry',
    ...inBoth.map((each) => `src/b.js:${each}`),
  ]);
  expect([code, verdicts]).toEqual([
    1,
    {
      'src/a.ts': 'refuted',
      'src/b.js': 'refuted',
      'src/deep/kept.ts': 'checked',
      'src/own.ts': 'checked',
      'src/tray.ts': 'checked',
    },
  ]);
  expect(findings[0]).toMatchObject({ drift: { change: 'added', version: '2.2.0' } });
  expect(findings.find(({ symbol }) => symbol === 'temperatur').suggestions[0].name).toBe('temperature');
});

test('an installed project needs no registry, and gets the same verdicts without one', async ({ repo }) => {
  repo.write({ ...TEA_SHOP, 'src/a.ts': GOOD });
  expect(await repo.run(['check', 'src/a.ts'])).toEqual({
    code: 0,
    stdout: 'src/a.ts: checked\n',
    stderr: '',
  });
  repo.write({ 'src/b.ts': `${NEWER}import { whizz } from "whizzer";\nwhizz();` });
  const errors = ['src/b.ts:1 unknown-export steep', 'src/b.ts:3 undeclared-package whizzer'];
  expect([(await repo.check('--offline')).errors, repo.asked()]).toEqual([errors, []]);
  repo.registry.close();
  expect((await repo.check()).errors).toEqual(errors);
});

test('each file gets its own tsconfig.json, with its types, aliases and declarations', async ({ repo }) => {
  repo.write({
    ...TEA_SHOP,
    ...unpacked('mould@1.0.0'),
    ...unpacked('pantry@1.0.0'),
    'node_modules/.pantry/client.d.ts':
      'export const shelves: { findMany(query?: { take?: number }): void };',
    'tsconfig.json':
      '\uFEFF{\r\n // Only references\r\n "files": [], "references": [{ "path": "./tsconfig.app.json" }, { "path": "./tools" },],\r\n}',
    'base.json':
      '{ "compilerOptions": { "module": "preserve", "strict": true, "paths": { "@/*": ["./src/*"] } } }',
    'tsconfig.app.json':
      '{ "extends": "./base", "compilerOptions": { "jsx": "react-jsx", "jsxImportSource": "mould" }, "include": ["src"] }',
    'tools/tsconfig.json': '{ "compilerOptions": { "module": "nodenext" } }',
    'src/env.d.ts':
      'declare module "virtual:menu" { export const dishes: string[] }\ndeclare const SHOP: string;',
    'src/plugin.ts': 'import "kettle";\ndeclare module "kettle" { interface Kettle { hum(): void } }',
    'src/generated/client.ts': 'export const orders = { create(_input: { note?: string }) {} };',
    'src/app.tsx': `import { dishes } from "virtual:menu";
import { Kettle } from "kettle";
import { Cake } from "mould";
import { shelves } from "pantry";
import { orders } from "@/generated/client";
new Kettle().hum(), dishes.includes(SHOP);
export const cake = <Cake layers={2} />;
shelves.findAll();
orders.create({ notes: "" });`,
    'tools/run.ts': 'import { Kettle } from "kettle";\nnew Kettle().hum();',
  });
  expect((await repo.check('--offline')).errors).toEqual([
    'src/app.tsx:7 unknown-option layers',
    'src/app.tsx:8 unknown-member findAll',
    'src/app.tsx:9 unknown-option notes',
    'tools/run.ts:2 unknown-member hum',
  ]);
});

test('JavaScript may do what its types do not describe', async ({ repo }) => {
  repo.write({
    ...TEA_SHOP,
    'src/plugin.js': 'import { Kettle } from "kettle";\nKettle.prototype.hum = () => {};',
    'src/a.js': `import { Kettle } from "kettle";
import button from "widgets/button";
new Kettle().hum(button);
try { require("whizzer"); } catch {}
// @ts-ignore
new Kettle().drain();`,
    'vite.config.js': 'export default { resolve: { alias: { widgets: "./src/ui" } } };',
    'src/flow.js': '// @flow\nconst size: ?number = 1;\nopaque type Id = string;',
  });
  const { code, errors, verdicts } = await repo.check('--offline');
  expect([code, errors, verdicts['src/a.js'], verdicts['src/flow.js']]).toEqual([
    0,
    [],
    'unverified',
    'unverified',
  ]);
});

test('what is broken is named, and the other files are still checked', async ({ repo }) => {
  repo.write({
    ...TEA_SHOP,
    'tsconfig.json': '{ "extends": "./gone.json" }',
    'src/a.ts': `import { size } from "@shop/size";\nsize();\n${NEWER}`,
    'src/wide.ts': Buffer.from(GOOD, 'utf16le'),
    'src/large.ts': '//'.repeat(600_000),
    'broken/package.json': '{ "name": ',
    'broken/b.js': NEWER.replace('\n', '\r').replace(/^/, '\r'),
  });
  repo.link('src/dead.ts', 'nowhere.ts');
  const { errors, findings, stderr } = await repo.check('--offline');
  expect(errors).toEqual(['broken/b.js:2 unknown-export steep', 'src/a.ts:3 unknown-export steep']);
  expect(findings.filter(({ kind }) => kind === 'not-checked').map(({ message }) => message)).toEqual([
    expect.stringContaining('src/dead.ts: there is no such file'),
    expect.stringContaining('src/large.ts: it is larger than the limit'),
    expect.stringContaining('src/wide.ts: it is not UTF-8'),
  ]);
  expect(stderr).toMatch(/^tsconfig\.json is broken: .*gone\.json/m);
  expect(stderr).toMatch(/^broken\/package\.json cannot be read/m);
});

test('--diff keeps to what changed, and holds what is new to more', async ({ repo }) => {
  const hidden = 'import { Kettle } from "kettle";\n// @ts-ignore\nnew Kettle().drain();\n';
  const ignored =
    'import { boil } from "kettle";\nconst options = { whistle: true, lid: 1 };\nboil(1, options);\n';
  repo.write({
    ...TEA_SHOP,
    'src/old.ts': NEWER,
    'src/hidden.ts': hidden,
    'src/option.ts': ignored,
    'src/gone.ts': GOOD,
  });
  repo.commit();
  expect(await repo.check('--diff', 'HEAD')).toMatchObject({ code: 0, verdict: 'checked', verdicts: {} });
  repo.remove('src/gone.ts');
  repo.write({
    'src/hidden.ts': `// A change.\n${hidden}`,
    'src/option.ts': `// A change.\n${ignored}`,
    'src/né w.ts': NEWER,
    'src/hides.ts': hidden,
    'src/option-2.ts': ignored,
    'package.json': TEA_SHOP['package.json'].replace(
      '"kettle"',
      '"colander": "1",\n"whizzer": "1",\n"kettle"',
    ),
  });
  const { verdicts, errors, findings } = await repo.judged(['check', '--diff', 'HEAD', '--no-drift'], {
    folder: 'src',
  });
  expect(verdicts).toEqual({
    '../package.json': 'refuted',
    'hidden.ts': 'checked',
    'hides.ts': 'unverified',
    'né w.ts': 'refuted',
    'option.ts': 'checked',
    'option-2.ts': 'refuted',
  });
  expect(errors[0]).toBe('../package.json:5 unknown-package whizzer');
  expect(findings[0]).toMatchObject({
    kind: 'package-warning',
    line: 4,
    message: expect.stringContaining('Use a sieve'),
  });
});

test('a baseline accepts the errors of today, wherever they move, and no more', async ({ repo }) => {
  const drain = 'new Kettle().drain();\n';
  const old = `import { Kettle } from "kettle";\n${drain}`;
  repo.write({ ...TEA_SHOP, 'src/a.ts': old, 'src/b.ts': old });
  expect((await repo.check('--update-baseline')).code).toBe(0);
  repo.write({
    'src/a.ts': `\n\n${old}`,
    'src/b.ts': old + drain,
    'touchstone-baseline.json': `\uFEFF// Known.\n${repo.read('touchstone-baseline.json')}`.replaceAll(
      '\n',
      '\r\n',
    ),
  });
  expect((await repo.check('--offline')).verdicts).toEqual({ 'src/a.ts': 'checked', 'src/b.ts': 'refuted' });
  expect((await repo.check('--offline', '--no-baseline', 'src/a.ts')).code).toBe(1);
  await repo.check('--update-baseline', 'src/b.ts');
  expect(JSON.parse(repo.read('touchstone-baseline.json')).files).toEqual({
    'src/a.ts': { 'unknown-member drain': 1 },
    'src/b.ts': { 'unknown-member drain': 2 },
  });
});

test('--fix makes only the edits that are certain, and keeps the bytes round them', async ({ repo }) => {
  const text = (member, option) =>
    `\uFEFFimport { boil, Kettle } from "kettle"; new Kettle().${member};\r\n// Thé\r\nboil(1, { ${option}: 90 });\r\nnew Kettle().refill(1);\r\n`;
  repo.write({ ...TEA_SHOP, 'src/a.ts': text('isempty', 'temprature') });
  chmodSync(`${repo.cwd}/src/a.ts`, 0o755);
  const { errors, stderr } = await repo.check('--fix');
  expect([repo.read('src/a.ts'), errors]).toEqual([
    text('isEmpty', 'temperature'),
    ['src/a.ts:4 unknown-member refill'],
  ]);
  expect(stderr.match(/fixed/g)).toHaveLength(2);
});

test('SARIF and annotations place a finding from the top of the checkout, whatever its file is called', async ({
  repo,
}) => {
  repo.write({ ...TEA_SHOP, 'src/a, b:%.ts': NEWER });
  repo.commit();
  const run = (format) => repo.run(['check', '--offline', '--format', format], { folder: 'src' });
  expect(JSON.parse((await run('sarif')).stdout)).toMatchObject({
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'touchstone', rules: [{ id: 'unknown-export' }] } },
        results: [
          {
            ruleId: 'unknown-export',
            level: 'error',
            locations: [
              {
                physicalLocation: {
                  artifactLocation: { uri: 'src/a%2C%20b%3A%25.ts' },
                  region: { startLine: 1, startColumn: 10, endColumn: 15 },
                },
              },
            ],
          },
        ],
      },
    ],
  });
  expect(await run('github')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^::error file=src\/a%2C b%3A%25\.ts,line=1,col=10,endColumn=15,title=touchstone unknown-export::kettle@2\.0\.0 has no export/,
    ),
  });
});

test('docs are held against the local package, although it is not built', async ({ repo }) => {
  const fence = (code, indent = '') =>
    `${['```ts', ...code.split('\n'), '```'].map((line) => indent + line).join('\n')}\n\n`;
  repo.write({
    'package.json': JSON.stringify({
      name: 'kettle',
      version: '9.0.0',
      exports: { '.': './dist/index.js', './spout': './dist/spout.js' },
    }),
    'src/index.ts': 'export function simmer(options: { minutes?: number }) { return options; }',
    'src/spout.ts': 'export const tilt = () => {};',
    'README.md': [
      '```sh\nnpm install kettle\n```\n\n',
      fence(
        'import { simmer } from "kettle";\nimport { tilt } from "kettle/spout";\nsimmer({ minutes: 1 }), tilt();',
      ),
      fence('simmer({ minutes: timer.left });'),
      fence('simmer(options: Options): Result'),
      fence('// Before\nimport { heat } from "kettle";'),
      fence(GOOD.trim()),
    ].join(''),
    'docs/guide.mdx': `import { Tabs } from "./tabs";\n\n<Tabs>\n${fence('// src/index.ts\nimport { simmer } from "kettle";\nsimmer({ hours: 1 });', '    ')}</Tabs>\n`,
    'docs/migrating.md': fence(GOOD),
  });
  const { errors, verdicts } = await repo.check('--docs', '--offline');
  expect(errors).toEqual(['docs/guide.mdx:7 unknown-option hours', 'README.md:25 unknown-export boil']);
  expect(verdicts).toMatchObject({ 'README.md:6': 'checked', 'docs/migrating.md:2': 'unverified' });
  expect([(await repo.check('docs')).errors, repo.asked()]).toEqual([errors.slice(0, 1), []]);
});

test('upgrade lists what a version breaks, with its replacement, and changes nothing', async ({ repo }) => {
  repo.write({
    ...TEA_SHOP,
    ...unpacked('kettle@1.4.0'),
    'src/a.ts': 'import { boil, heat } from "kettle";\nheat(1), boil("already wrong");',
    'src/b.js': 'const kettle = require("kettle");\nkettle.heat(1);',
    'src/c.ts': GOOD,
  });
  const before = repo.snapshot();
  const { code, errors, findings, verdicts } = await repo.judged(['upgrade', 'kettle@3']);
  expect([code, errors, verdicts['src/c.ts']]).toEqual([
    1,
    ['src/a.ts:1 unknown-export heat', 'src/b.js:2 unknown-export heat'],
    'checked',
  ]);
  expect(findings.map(({ suggestions }) => suggestions[0].name)).toEqual(['boil', 'boil']);
  expect([(await repo.run(['upgrade', 'kettle@1.0.0'])).code, repo.snapshot()]).toEqual([0, before]);
});

test('wrong usage exits with 2 and the remedy', async ({ repo }) => {
  repo.write({ ...TEA_SHOP, 'notes.txt': '', 'bad.json': '{' });
  const refusal = async (...args) => {
    const { code, stderr } = await repo.run(args);
    return `${code} ${stderr}`;
  };
  expect(await refusal('check', 'gone')).toMatch(/^2 There is no file or folder gone/);
  expect(await refusal('check', 'notes.txt')).toMatch(/^2 notes.txt is not TypeScript/);
  expect(await refusal('check', '--format', 'xml')).toMatch(/^2 The format must be one of/);
  expect(await refusal('check', '--baseline', 'bad.json')).toMatch(/^2 bad.json cannot be read/);
  expect(await refusal('check', '--diff', 'HEAD')).toMatch(/^2 --diff needs Git/);
  expect(await refusal('upgrade', 'ladle@1')).toMatch(/^2 "ladle" is not a dependency/);
  expect(await refusal('upgrade', 'kettle@7')).toMatch(/^2 kettle has no version that matches/);
  expect(await refusal('mcp', '--project', 'gone')).toMatch(/^2 There is no folder gone/);
  repo.commit();
  expect(await refusal('check', '--diff=--output=x')).toMatch(/^2 Git has no commit for/);
});
