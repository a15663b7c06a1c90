import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { isSlipFor } from '../../src/verify/fixes/slips.ts';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';
import { SETTING_RELEASES } from '../support/setting-releases.js';

const registry = await startRegistry([...RELEASES, ...SETTING_RELEASES]);
const services = servicesOn(registry.url);
const { call, value, workspace } = openWorkspace(services);
await value('install', {
  packages: 'kettle@2.0.0 ladle whisk stove till percolator pantry mould'.split(' '),
});
afterAll(() => (registry.close(), services.boot.stop()));
afterEach(() => workspace.contents.replace({ ...workspace.contents.get(), files: {} }));

const K = 'import { boil, Kettle } from "kettle";\n';
const fence = (code, language = 'ts') => `\`\`\`${language}\n${code}\n\`\`\`\n`;

async function verify(code, { files = {}, ...input } = {}) {
  for (const [path, content] of Object.entries(files)) await value('write_file', { path, content });
  return value('verify', { ...(input.path ? {} : { code }), driftWaitMs: 0, maxChars: 20_000, ...input });
}

const outcomeOf = ({ verdict, findings }) => [
  verdict,
  findings.find(({ kind }) => kind !== 'strictness')?.kind,
];
const errorsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity === 'error').map(({ symbol }) => symbol);

/** Each right form comes with a `boil(1)`, whose misspelling must be the one thing that is refuted. */
async function expectTwins(code, verdict, kind, input) {
  const right = await verify(code, input);
  expect(kind ? outcomeOf(right) : [right.verdict], JSON.stringify(right)).toEqual([
    verdict,
    ...(kind ? [kind] : []),
  ]);
  expect(errorsOf(await verify(code.replace('boil(1)', 'boil(1).shout()'), input))).toEqual(['shout']);
}

describe('the target', () => {
  const HOB = 'import hob from "stove/hob";\nconsole.log(hob());';

  test('what only a bundler resolves is unverified, with what Node would need', async () => {
    expect(await verify(HOB)).toMatchObject({
      verdict: 'unverified',
      target: 'bundler',
      findings: [{ kind: 'needs-bundler', message: expect.stringContaining('"stove/hob.js"') }],
    });
  });

  test('under node it is an error, and under bundler it runs', async () => {
    expect(outcomeOf(await verify(HOB, { target: 'node' }))).toEqual(['refuted', 'unknown-subpath']);
    expect(await verify(HOB, { target: 'bundler' })).toMatchObject({
      verdict: 'verified',
      run: { stdout: 'hob\n' },
    });
    expect(outcomeOf(await verify('import "stove/grill";', { target: 'bundler' }))).toEqual([
      'refuted',
      'unknown-subpath',
    ]);
  });

  test.each([
    ['bundler', 'verified'],
    ['nodenext', 'refuted'],
  ])('tsconfig.json with %s decides, through extends and comments', async (moduleResolution, verdict) => {
    const files = {
      'base.json': JSON.stringify({ compilerOptions: { moduleResolution } }),
      'tsconfig.json': '\uFEFF{ // shared\r\n "extends": "./base.json", }',
    };
    expect((await verify(HOB, { files })).verdict).toBe(verdict);
  });

  test('a name that Node cannot see in CommonJS refutes a script, and not a module', async () => {
    const code = 'import { fold } from "whisk";\nconsole.log(fold());';
    expect((await verify(code)).verdict).toBe('refuted');
    expect(outcomeOf(await verify(`${code}\nexport {};`))).toEqual(['unverified', 'needs-bundler']);
    expect(await verify(code, { target: 'bundler' })).toMatchObject({
      verdict: 'verified',
      run: { stdout: 'folded\n' },
    });
  });

  test('the same holds for a package without types', async () => {
    const code = 'import { stir } from "ladle";\nstir();';
    expect((await verify(code)).verdict).toBe('refuted');
    expect((await verify(`${code}\nexport {};`)).verdict).toBe('unverified');
  });

  test('a page has none of the modules of Node', async () => {
    expect((await verify('import "node:fs";', { target: 'browser' })).verdict).toBe('refuted');
  });

  test.each([
    [
      'styles',
      'import "./a.css";\nimport "stove/enamel.css";\nimport styles from "./a.module.css";\nconsole.log(styles.big, boil(1));',
    ],
    ['an image', 'import logo from "./logo.svg";\nconsole.log(logo, boil(1));'],
    ['import.meta.env', 'console.log(import.meta.env.DEV, boil(1));'],
    ['module.exports alone', 'module.exports = { tea: boil(1), here: __dirname };'],
    [
      'a union that is not callable',
      'const table = { a: 1, b: () => 2 };\nfor (const key of ["b"]) [table.a, table.b].at(-1)();\nboil(1);',
    ],
    [
      'a base that is called url',
      'const path = "/a", url = "https://example.test";\nnew URL(path, url);\nboil(1);',
    ],
    ['globalThis', 'globalThis.console.log(boil(1));'],
    ['a private built-in', 'import "_http_common";\nboil(1);'],
    [
      'a value that only an annotation could widen',
      'const sizes = new Map([["a", 1]]);\nsizes.set("b", "two");\nboil(1);',
    ],
  ])('%s', (_name, code) => expectTwins(K + code, 'verified'));

  test('aliases, ?raw and imports without an ending reach the files of the workspace', async () => {
    const files = {
      'src/lib/tea.ts': 'export const tea = 1;',
      'cup/index.js': 'exports.cup = 2;',
      'note.txt': 'three',
    };
    const code = `import { tea } from "@/lib/tea";\nimport { tea as same } from "~/lib/tea";\nimport { cup } from "./cup";
import note from "./note.txt?raw";\nconsole.log(tea, same, cup, note);`;
    expect(await verify(code, { files })).toMatchObject({
      verdict: 'verified',
      run: { stdout: '1 1 2 three\n' },
    });
  });

  test('the globals of a page do not refute, unless the target is node', async () => {
    const code = `${K}document.querySelector("input").value = boil(1);`;
    await expectTwins(code, 'unverified', 'needs-page');
    expect((await verify(code, { target: 'node' })).verdict).toBe('refuted');
  });
});

describe('fragments', () => {
  test.each([
    ['undeclared-name', 'app.get("/", (req, res) => res.send(boil(1)));'],
    ['undeclared-name', 'import { pour } from "kettle";\npour(source);\nboil(1);'],
    ['partial-code', 'boil(1) === {\n  pot: Kettle {\n    size: 1,\n  },\n};'],
    ['undeclared-name', 'history.push(boil(1));'],
    ['missing-file', 'import { db } from "../db";\ndb.save(boil(1));'],
    ['missing-file', 'import { db } from "@components/db";\ndb.save(boil(1));'],
    ['partial-code', 'boil(1);\nboil(2, { whistle: true, ... });'],
    ['partial-code', 'function a() {\n  ...\n  boil(1);\n}'],
    ['partial-code', '\nasync serve(cups: number) {\n  return this.tray.add(boil(1));\n}'],
    ['partial-code', '\nname: "tea",\nmake: () => boil(1),'],
    ['partial-code', 'return boil(1);'],
    ['partial-code', '// Before\nconst tea = boil(2);\n// After\nconst tea = boil(1);'],
    ['partial-code', 'import { Cake } from "mould";\n\n<Cake />\n<p id={boil(1)} />'],
    ['missing-file', 'import { Serif } from "stove/fonts.js";\nexport default [Serif(), boil(1)];'],
    ['not-generated', 'import { Client } from "pantry";\nnew Client().jars.count(boil(1));'],
    [
      'added-elsewhere',
      'import { serve } from "percolator";\nexport const start = () => serve((request) => request.user + boil(1));',
    ],
  ])('%s: %j', (kind, code) => expectTwins(K + code, 'unverified', kind));

  test.each([
    ['a slip', `${K}const teapot = new Kettle();\ntaepot.fill(1);`, 'teapot'],
    ['an export that was not imported', `${K}boil(1);\npour("a", "b");`, 'pour'],
  ])('%s refutes, unless the caller says that it is a fragment', async (_name, code, fix) => {
    expect((await verify(code)).findings[0]).toMatchObject({
      kind: 'unknown-name',
      suggestions: [{ name: fix }],
    });
    expect((await verify(code, { fragment: true })).verdict).toBe('unverified');
  });

  test("a name of the user's own may be like an export", async () => {
    expect((await verify(`${K}pour((cup) => cup.size);`)).verdict).toBe('unverified');
  });

  test.each(['app.listen();', 'import "./db.ts";', 'const a = { b: 1, ... };'])(
    'fragment: false refutes %j',
    async (code) => {
      expect((await verify(code, { fragment: false })).verdict).toBe('refuted');
    },
  );

  test.each([
    ['users', 'user'],
    ['router', 'route'],
    ['User', 'user'],
    ['point2', 'point1'],
    ['userStore', 'useStore'],
    ['setValue', 'getValue'],
  ])('%s is no slip for %s', (written, real) => expect(isSlipFor(written, real)).toBe(false));

  test('a package without types is asked although the code cannot run', async () => {
    const code = 'import ladle from "ladle";\nimport { bowl } from "./bowl";\nbowl.add(ladle.scoopSoup());';
    expect((await verify(code)).verdict).toBe('unverified');
    expect(errorsOf(await verify(code.replace('scoopSoup', 'scoop')))).toEqual(['scoop']);
  });
});

describe('an answer with several parts', () => {
  test('alternatives get a verdict each, and share the imports', async () => {
    const answer = `${fence(`${K}const tea = boil(1);`)}Or:\n${fence('const tea = boil(1).shout();')}`;
    expect(await verify(answer)).toMatchObject({
      verdict: 'refuted',
      findings: [{ symbol: 'shout', line: 7 }],
      parts: [
        { line: 2, verdict: 'verified' },
        { line: 7, verdict: 'refuted' },
      ],
    });
    expect((await call('run', { code: answer })).message).toContain('declares "tea"');
  });

  const [LIB, PAGE] = [
    `${K}export default () => boil(1);`,
    'import tea from "@/lib/tea";\nconsole.log(tea());\nexport default 1;',
  ];
  test.each([
    ['comments in one block', fence(`// lib/tea.ts\n${LIB}\n\n// app/page.ts\n${PAGE}`)],
    ['comments without a fence', `// lib/tea.ts\n${LIB}\n\n// File: app/page.ts\n${PAGE}`],
    ['headings', `### lib/tea.ts\n${fence(LIB)}\nThen create \`app/page.ts\`:\n\n${fence(PAGE)}`],
    ['titles', fence(LIB, 'ts title="lib/tea.ts"') + fence(PAGE, 'ts:app/page.ts')],
  ])('files under %s', async (_name, answer) => {
    expect(await verify(answer)).toMatchObject({
      verdict: 'verified',
      parts: [{ path: 'lib/tea.ts' }, { path: 'app/page.ts' }],
      cover: { uses: 1 },
      run: { stdout: '1l at 100\n' },
    });
    const { findings } = await verify(answer.replace('boil(1)', 'boil(1).shout()'));
    expect(answer.split('\n')[findings[0].line - 1]).toContain('boil(1)');
    expect(findings.filter(({ path }) => path)).toEqual([]);
  });

  test('blocks that are offered as options are judged apart, although they would go together', async () => {
    const answer = `Option A:\n${fence(`${K}boil(1).shout();`)}Option B:\n${fence('boil(2);')}`;
    expect((await verify(answer)).parts.map(({ verdict }) => verdict)).toEqual(['refuted', 'verified']);
  });

  test.each([
    fence(`// .env\nDB_URL=postgres://localhost/db\n\n// server.js\n${K}boil(1);`, 'js'),
    '> const { boil } = require("kettle")\nundefined\n> boil(1)\n1l at 100',
  ])('what is not code in %j is left out', (code) => expectTwins(code, 'verified'));

  test('a diff is checked as the code that it leaves', async () => {
    const diff = (added) =>
      fence(`${K.trim()}`) + fence(`-console.log(boil(1).gone());\n+console.log(${added});`, 'diff');
    expect((await verify(diff('boil(2)'))).verdict).toBe('verified');
    expect(errorsOf(await verify(diff('boil(2).shout()')))).toEqual(['shout']);
  });

  test("code in a call does not hide the workspace's main.ts", async () => {
    const result = await verify('import { tea } from "./main.ts";\nconsole.log(tea);', {
      files: { 'main.ts': 'export const tea = 7;' },
    });
    expect(result).toMatchObject({ verdict: 'verified', run: { stdout: '7\n' } });
  });
});

describe('cover', () => {
  const P = 'import percolator from "percolator";\n';
  const M = 'import { Cake, Tray } from "mould";\n';

  test.each([
    ['layers', `${M}export default () => <Cake layers={2} />;`],
    ['<Cake>', `${M}export default () => <Cake icing="green" />;`],
    ['refill', `${K}/** @param {Kettle} kettle */\nexport const top = (kettle) => kettle.refill(1);`],
    ['refill', `${K}const top = (kettle) => kettle.refill(1);\nexport const go = () => top(new Kettle());`],
    [
      'refill',
      `${K}let kettle;\nexport const a = () => (kettle = new Kettle());\nexport const b = () => kettle.refill();`,
    ],
    ['refill', `${K}new Kettle().refill?.();`],
    [
      'refill',
      `${K}const top = (kettle) => kettle.refill();\nexport const go = () => [new Kettle()].forEach(top);`,
    ],
    ['speed', `${K}export const go = (more) => boil(1, { speed: 2, ...more });`],
    ['layers', `${M}export default (more) => <Cake {...more} layers={2} />;`],
    ['refill', `${K}export const go = () => new Kettle()["refill"]();`],
    ['refill', `${K}const kettle: any = new Kettle();\ntry { kettle.refill(); } catch {}`],
    ['refill', `${K}const kettle: any = new Kettle();\nprocess.exit(0);\nkettle.refill();`],
    ['refill', `${K}process.on("uncaughtException", () => {});\n(new Kettle() as any).refill();`],
    ['email', 'const till = require("till")("key");\nexport const go = () => till.receipts.email();'],
    ['pages', 'const Till = require("till");\nnew Till().receipts.print({ pages: 2 });'],
    ['route', `${P}percolator.route({ to: "/tea" });`],
    ['sugar', `${P}export const go = () => percolator.pour('cup', { milk: true, sugar: 2 });`],
    ['onDone', `${P}percolator.brew({ beans: "a", onDone() {} });`],
    ['froth', `${P}import froth from "percolator/froth.js";\nexport const go = () => percolator.froth();`],
    ['drip', `${P}try { percolator.drip(); } catch {}`],
    ['drip', `${P}try { (percolator as any).drip(); } catch {}`],
  ])('%s is refuted in %j', async (symbol, code) => expect(errorsOf(await verify(code))).toEqual([symbol]));

  test.each([
    `${M}export default () => <p id="a" class="b"><Cake tiers={2} data-size="1" key="a" /></p>;`,
    'const till = require("till")("key");\ntill.receipts.print({ copies: 2 });',
    `${P}import froth from "percolator/froth.js";\npercolator.use(froth);\nexport const go = () => percolator.froth();`,
    `${P}percolator.route("/tea");`,
    `${K}const kettle = new Kettle();\nif (kettle.refill) kettle.refill();`,
    `${K}export const serve = (req, res) => res.json(req.cups.map(boil));`,
    `${K}try { JSON.parse("{"); } catch (error) { console.log(error.name); }`,
  ])('%j is verified', async (code) => expect(await verify(code)).toMatchObject({ verdict: 'verified' }));

  test.each([
    ['unchecked-use', `${K}export const top = (kettle) => kettle.refill(boil(1));`],
    ['unchecked-use', 'import ladle from "ladle";\nprocess.exit(0);\nladle.scoopSoup().sip();'],
    ['logged-error', 'async function main() { JSON.parse("{"); }\nmain().catch(console.error);'],
    ['unchecked-use', `${K}export const serve = (req, res) => res.sendTea(boil(1));`],
    ['inconclusive-run', 'JSON.parse("{"); // throws'],
    ['no-code', '// TODO: write it\n/* soon */'],
    ['unread-option', 'import ladle from "ladle";\nladle.stir({ scoopSoup: 1, stirSpeed: 2 });'],
  ])('%s withholds the verdict on %j', async (kind, code) =>
    expect(outcomeOf(await verify(code))).toEqual(['unverified', kind]),
  );

  test('a call that is not there refutes although the error was caught', async () => {
    const code =
      'const call = (what) => what.shout();\nasync function main() { call(1); }\nmain().catch(console.error);';
    expect((await verify(code)).verdict).toBe('refuted');
  });

  test('an imported file gets probes too', async () => {
    const files = { 'soup.js': 'import ladle from "ladle";\nexport const soup = () => ladle.scoop();' };
    expect((await verify('import "./soup.js";', { files })).findings[0]).toMatchObject({
      severity: 'error',
      path: 'soup.js',
      line: 2,
    });
  });

  test('a verdict counts its uses, and names only the packages that the code stands on', async () => {
    expect(
      await verify(`${K}import ladle from "ladle";\nboil(1);\nnew Kettle().fill(1);\nladle.stir();`),
    ).toMatchObject({
      cover: { uses: 4, byTypes: 3, byRun: 1, text: '4 uses: 3 by types, 1 by the run' },
      versions: ['kettle@2.0.0', 'ladle@1.0.0'],
    });
  });
});

describe('a run that fails', () => {
  const CONNECT = 'import { connect } from "percolator";\nconsole.log(connect());';

  test.each([
    CONNECT,
    'const { DATABASE } = process.env;\nconst url = DATABASE;\nnew URL(url);',
    'if (!process.env.PIN) process.exit(1);',
  ])('for want of a setting is unverified: %j', async (code) => {
    expect(outcomeOf(await verify(code))).toEqual(['unverified', 'needs-input']);
  });

  test('passes once env gives the setting', async () => {
    expect(await verify(CONNECT, { env: { PERCOLATOR_TOKEN: 'a' } })).toMatchObject({
      verdict: 'verified',
      run: { stdout: 'brewing\n' },
    });
  });

  test('in WebContainers alone does not refute', async () => {
    const passes = {
      run: async (request) => ({
        ...(await services.webcontainer.run(request)),
        exitCode: 0,
        error: undefined,
        stderr: '',
      }),
    };
    const other = openWorkspace({ ...services, sandbox: passes }, { runtime: 'webcontainer' });
    expect(
      outcomeOf(await other.value('verify', { code: 'throw new TypeError("Failed to fetch");' })),
    ).toEqual(['unverified', 'inconclusive-run']);
  });
});

test('a peer that nobody named gets its types', async () => {
  const other = openWorkspace(services);
  await other.value('install', { packages: ['saucer'] });
  const { findings } = await other.value('check', { code: 'import { shake } from "sieve";', driftWaitMs: 0 });
  expect(findings).toMatchObject([{ kind: 'unknown-export', symbol: 'shake' }]);
});

describe('generic types', async () => {
  const types = `type Fixtures<T> = { retries?: number; timeout?: number } & { [K in keyof T]?: () => T[K] };
export function extend<T extends {}>(fixtures: Fixtures<T>): void;
type Field<T> = { name: string } & ([T] extends [string[]] ? { list(): T } : { text(): T });
export function field<T>(value: T): Field<T>;
export function send(options: RequestInit & { json?: unknown }): void;`;
  await registry.publish({
    name: 'jig',
    version: '1.0.0',
    files: { 'index.d.ts': types, 'index.js': 'exports.extend = exports.field = exports.send = () => {};' },
  });
  const errors = async (code) =>
    errorsOf(
      await value('check', {
        code: `import { extend, field, send } from "npm:jig@1";\n${code}`,
        driftWaitMs: 0,
      }),
    );

  test.each([
    ['extend<{ login: string }>({ login: () => "me" });', []],
    ['extend({ login: () => "me" });', []],
    ['extend<{ login: string }>({ logon: () => "me" });', ['logon']],
    ['field(JSON.parse("1")).text();', []],
    ['field(JSON.parse("1")).shout();', ['shout']],
    ['document.title = "";\nsend({ duplex: "half" });', []],
    ['document.title = "";\nsend({ simplex: "half" });', ['simplex']],
    ['field(["a"]).text();', ['text']],
  ])('%s has the mistakes %j', async (code, mistakes) => expect(await errors(code)).toEqual(mistakes));
});

test('the module that Jest supplies is not held against the file that only says so', async () => {
  const files = {
    'index.d.ts':
      'export function beforeAll(run: () => void): void;\nexport function it(name: string, run: () => void): void;',
    'index.js': 'throw new Error("Only in Jest");\nmodule.exports = {};',
  };
  await registry.publish({ name: '@jest/globals', version: '1.0.0', files });
  const code =
    'npm i @jest/globals\nimport { beforeAll, it } from "@jest/globals";\nbeforeAll(() => {});\nit("works", () => {});';
  expect(errorsOf(await value('check', { code, driftWaitMs: 0 }))).toEqual([]);
});

test("a plugin on one of a package's objects adds nothing to the package", async () => {
  const types = 'export class Rack { plugin(plugin: unknown): void }';
  const files = { 'index.d.ts': types, 'index.js': 'exports.Rack = class {};' };
  await registry.publish({ name: 'rack', version: '1.0.0', files });
  const code = `npm i rack
const kitchen = require("rack");
const rack = new kitchen.Rack();
rack.plugin(JSON.parse("1"));
rack.added();
kitchen.invented();`;
  expect(errorsOf(await value('check', { code, driftWaitMs: 0 }))).toEqual(['invented']);
});
