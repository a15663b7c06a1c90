import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from '../support/app.js';
import { MAIN, test } from '../support/cli.js';
import { monorepo } from '../support/monorepo.js';
import { unpacked } from '../support/unpacked.js';
import { environmentFiles } from '../support/wheels.js';

const GOOD = 'import { boil } from "kettle";\nconsole.log(boil(1));\n';
const fence = (code, label = 'ts') => `\`\`\`${label}\n${code}\n\`\`\`\n`;

test("verify judges files on the project's versions, and leaves nothing behind", async ({ project }) => {
  project.write({
    'src/good.ts': `\uFEFFimport { litres } from "../lib/size";import own from "../package.json" with { type: "json" };own.dependencies;\r\n${GOOD.replace('1', 'litres')}`,
    'lib/size.ts': 'export const litres = 2;',
    'old.js': 'const { scoopSoup } = require("ladle");\nconsole.log(scoopSoup(), require("./lib/two"));',
    'lib/two.js': 'module.exports = 2;',
    'newer.ts': 'import { steep } from "kettle";\nsteep(1);',
    'gap.ts': 'import { execSync } from "node:child_process";\nexecSync("touch ran");',
  });
  const verify = (...args) => project.run([MAIN, 'verify', ...args]);
  const good = await verify('--json', 'src/good.ts', 'old.js');
  expect([good.code, JSON.parse(good.stdout).results.map(({ stdout }) => stdout)], good.stdout).toEqual([
    0,
    ['2l at 100\n', 'soup 2\n'],
  ]);
  expect(await verify('gap.ts', 'newer.ts')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^newer\.ts:1:10: error: kettle@2\.0\.0 has no export "steep"/m),
  });
  expect((await verify('gap.ts')).code).toBe(3);
  expect(await verify('--check-only', 'gap.ts')).toMatchObject({ code: 0, stdout: 'gap.ts: checked\n' });
  expect([
    project.browsers(),
    readdirSync(project.env.TMPDIR),
    readdirSync(project.cwd).includes('ran'),
  ]).toEqual([[], [], false]);
});

test("verify keeps a package's rewritten modules for the next time, until the package is changed", async ({
  project,
}) => {
  const index = 'node_modules/pot/index.js';
  project.write({
    'package.json': '{"type":"module","dependencies":{"pot":"1.0.0"}}',
    'node_modules/pot/package.json': '{"name":"pot","version":"1.0.0","type":"module"}',
    [index]: 'export const heat = () => 1;',
    'main.js': 'import { heat } from "pot";\nconsole.log(heat());',
  });
  const printed = async () =>
    JSON.parse((await project.run([MAIN, 'verify', '--json', 'main.js'])).stdout).results[0].stdout;
  const folder = join(project.env.TOUCHSTONE_CACHE, 'packages-1');
  const kept = () =>
    readdirSync(folder).filter(
      (name) => name.endsWith('.bin') && readFileSync(join(folder, name), 'utf8').includes('function*'),
    );

  expect([await printed(), kept().length]).toEqual(['1\n', 1]);
  // Only a run that reads the cache can print this.
  const path = join(folder, kept()[0]);
  writeFileSync(path, readFileSync(path, 'utf8').replace('() => 1', '() => 7'));
  expect(await printed()).toBe('7\n');
  project.write({ [index]: 'export const heat = () => 2;' });
  expect(await printed()).toBe('2\n');
});

test('verify judges each block of a Markdown file', async ({ project }) => {
  const blocks = [
    fence('npm install whisk', 'sh'),
    fence(GOOD),
    fence('boil(2).shout();'),
    fence('not code', 'ts ignore'),
    fence('import whisk from "whisk";\nwhisk();', 'js'),
  ];
  project.write({ 'README.md': `# Tea\n\n${blocks.join('\nAnd:\n')}`.replaceAll('\n', '\r\n') });
  const { code, stdout } = await project.run([MAIN, 'verify', 'README.md']);
  expect([code, stdout.match(/^README\.md:\d+(: \w+$|:\d+: error)/gm)], stdout).toEqual([
    1,
    ['README.md:9: verified', 'README.md:16:9: error', 'README.md:16: refuted', 'README.md:26: verified'],
  ]);
});

test('doctor rechecks contracts against fixtures', { tag: '@slow' }, async ({ project }) => {
  const fixture = (sample) =>
    JSON.stringify({ fixture: 1, source: 'test', capturedAt: new Date(), samples: [sample] });
  project.write({
    'src/api.ts': '\nexport interface User { id: number; email: string }',
    'contracts.json': JSON.stringify([{ path: 'src/api.ts', type: 'User', fixtures: ['users'] }]),
    'fixtures/users.json': fixture({ id: 1, email: '' }),
  });
  expect(await project.run([MAIN, 'doctor'])).toMatchObject({
    code: 0,
    stdout: 'src/api.ts User: verified\n',
  });
  project.write({ 'fixtures/users.json': fixture({ id: 1 }) });
  expect(await project.run([MAIN, 'doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('src/api.ts:2:1: error: email is declared and never seen'),
  });
});

test('wrong usage and set-up exit with 2 and the remedy', async ({ project, registry }) => {
  project.write({ 'a.ts': GOOD, 'wide.ts': Buffer.from(GOOD, 'utf16le') });
  for (const [args, env, remedy] of [
    [['verfy'], {}, 'Usage'],
    [['verify', '--jsn', 'a.ts'], {}, 'Usage'],
    [['verify', 'b.ts'], {}, 'Check the path'],
    [['verify', 'wide.ts'], {}, 'Save it as UTF-8'],
    [['verify', 'a.ts'], { CHROMIUM: join(project.cwd, 'none') }, 'set CHROMIUM'],
    [['verify', 'a.ts'], { CHROMIUM: '/bin/false' }, 'Set CHROMIUM'],
    [['doctor'], {}, 'no contracts.json'],
    [['serve', '--port', new URL(registry.url).port], {}, 'is taken. Choose another'],
  ])
    expect(await project.run([MAIN, ...args], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(remedy),
    });
});

test(
  'the packed package installs elsewhere, with its command, its app and its types',
  { tag: '@slow' },
  async ({ project }) => {
    const npm = (args, cwd) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
    npm(['pack', '--pack-destination', project.env.TMPDIR]);
    project.write({
      'user/package.json': '{"type":"module"}',
      'user/use.ts': `import { createWorkspace } from 'touchstone';
      import { embed } from 'touchstone/page';
      const answer = await (await createWorkspace()).call('verify', { code: '' });
      if (answer.ok) answer.value.verdict satisfies 'verified' | 'refuted' | 'unverified';
      // @ts-expect-error
      if (answer.ok) answer.value.nothing;
      // @ts-expect-error
      embed(document.body, { app: '' }).call('install', { package: 'a' });`,
    });
    const cwd = join(project.cwd, 'user');
    npm(
      [
        'install',
        '--no-audit',
        '--prefer-offline',
        join(project.env.TMPDIR, readdirSync(project.env.TMPDIR)[0]),
      ],
      cwd,
    );
    const typed = await project.run(
      [
        resolve('node_modules/typescript/bin/tsc'),
        '--noEmit',
        '--module',
        'nodenext',
        '--skipLibCheck',
        'use.ts',
      ],
      {},
      cwd,
    );
    expect(typed).toMatchObject({ code: 0, stdout: '' });

    project.write({ 'user/wrong.js': 'Math.clamp2();' });
    const bin = join(cwd, 'node_modules/.bin/touchstone');
    expect(await project.run([bin, 'check', 'wrong.js'], {}, cwd)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('clamp2'),
    });

    const server = spawn(bin, ['serve', '--port', '0'], {
      cwd,
      env: project.env,
    });
    try {
      const [url] = /http\S+/.exec(await once(server.stdout, 'data'));
      const paths = ['health', '', 'embed.js', 'registry/kettle'];
      expect(await Promise.all(paths.map(async (path) => (await fetch(`${url}/${path}`)).status))).toEqual([
        200, 200, 200, 200,
      ]);
    } finally {
      server.kill();
    }
  },
);

test(
  'verify follows the aliases of tsconfig.json, and takes a target',
  { tag: '@slow' },
  async ({ project }) => {
    project.write({
      'base.json': JSON.stringify({
        compilerOptions: { moduleResolution: 'bundler', paths: { '#tea/*': ['./lib/*'] } },
      }),
      'tsconfig.json': '\uFEFF{ // shared\r\n "extends": "./base.json", }',
      'lib/pot.ts': `${GOOD}\nexport const pot = 1;`,
      'src/a.ts': 'import { pot } from "#tea/pot";\nimport "./a.css";\nconsole.log(pot);',
      'src/b.ts': 'app.listen();',
    });
    const verify = async (...args) => (await project.run([MAIN, 'verify', ...args])).code;
    expect(await verify('src/a.ts')).toBe(0);
    expect(await verify('src/b.ts')).toBe(3);
    expect(await verify('--no-fragment', '--target', 'node', 'src/b.ts')).toBe(1);
    expect(await verify('--target', 'deno', 'src/b.ts')).toBe(2);
  },
);

test('verify runs what is on disk, with the sources of a sibling package and no registry', async ({
  project,
  registry,
}) => {
  project.write({
    ...monorepo({ local: '*' }),
    ...unpacked('kettle@2.0.0'),
    ...unpacked('kettle@2.0.0', 'node_modules/urn'),
    ...unpacked('kettle@1.0.0', 'apps/cafe/node_modules/kettle'),
    ...unpacked('apron@1.0.0'),
    'node_modules/@kitchen/.keep': '',
    'apps/cafe/node_modules/kettle/index.js': 'export const heat = () => "patched";',
  });
  for (const name of ['tea', 'base'])
    symlinkSync(`../../packages/${name}`, join(project.cwd, 'node_modules/@kitchen', name));
  const asked = registry.requests.length;
  const { code, stdout } = await project.run(
    [MAIN, 'verify', '--json', 'src/main.ts'],
    {},
    join(project.cwd, 'apps/cafe'),
  );
  expect([code, JSON.parse(stdout).results[0].stdout, registry.requests.length], stdout).toEqual([
    0,
    'patched 2l at 100 1l at 100\n',
    asked,
  ]);
});

test(
  "verify runs Python with the project's own modules and its environment",
  { tag: '@slow' },
  async ({ project }) => {
    project.write({
      'pyproject.toml': '[project]\nname = "shop"\n',
      'src/shop/__init__.py': 'LITRES = 2\n',
      'main.py': 'import pot\nfrom shop import LITRES\n\nprint(pot.boil(LITRES))\n',
      'notes.md': fence('import pot\npot.steep()', 'python'),
      ...environmentFiles([
        { name: 'pot', version: '1.0', files: { 'pot.py': 'def boil(litres):\n    return f"{litres}l"\n' } },
      ]),
    });
    const { stdout } = await project.run([MAIN, 'verify', '--json', 'main.py', 'notes.md'], {
      UV_DEFAULT_INDEX: project.env.npm_config_registry,
      VIRTUAL_ENV: '',
    });
    expect(JSON.parse(stdout).results).toMatchObject([
      { verdict: 'verified', stdout: '2l\n', versions: ['pot==1.0'] },
      { verdict: 'refuted', line: 2 },
    ]);
  },
);
