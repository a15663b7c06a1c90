import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readNpm } from '../../src/disk/lockfiles/npm.ts';
import { readPnpm } from '../../src/disk/lockfiles/pnpm.ts';
import { monorepo } from '../support/monorepo.js';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { TEA_SHOP, test } from '../support/repository.js';
import { unpacked } from '../support/unpacked.js';
import { startServer } from '../support/server.js';

const MISTAKES = {
  'apps/cafe/src/bad.ts':
    'import { brew } from "@kitchen/tea";\nimport { heat } from "urn";\nbrew({ hours: heat(1) });',
  'packages/tea/src/bad.js': 'import { steep } from "kettle";\nsteep(1);',
};
const FOUND = [
  'apps/cafe/src/bad.ts:2 unknown-export heat',
  'apps/cafe/src/bad.ts:3 unknown-option hours',
  'packages/tea/src/bad.js:1 unknown-export steep',
];

/** The hashes of the made-up tarballs depend on zlib, and their address on the port, so the samples leave both out. */
const lockfileOf = (manager, { url, routes }) =>
  readFileSync(`test/fixtures/lockfiles/${manager}.txt`, 'utf8')
    .replaceAll('{registry}', url)
    .replace(/\{(\w+)@([\d.]+)\}/g, (_all, name, version) => routes.get(`${name}/${version}`).dist.integrity);

const MANAGERS = [
  ['npm', 'package-lock.json', { local: '*' }],
  ['pnpm', 'pnpm-lock.yaml', { catalog: true }],
  ['yarn1', 'yarn.lock', { local: '*' }],
  ['yarn4', 'yarn.lock', {}],
  ['bun', 'bun.lock', {}],
];

for (const [manager, name, options] of MANAGERS)
  test(`with nothing installed, the versions are those that ${manager} locked`, async ({ repo }) => {
    const files = { ...monorepo(options), ...MISTAKES, [name]: lockfileOf(manager, repo.registry) };
    repo.write(files);
    const before = repo.snapshot();
    const { errors, verdicts, stderr } = await repo.check('--no-drift');
    expect([errors, verdicts['apps/cafe/src/main.ts'], repo.snapshot()]).toEqual([FOUND, 'checked', before]);
    expect(stderr).toBe(
      `node_modules is missing or lacks the packages, so the versions in ${name} were taken.\n`,
    );
    expect(repo.asked().join()).not.toMatch(/kitchen|cafe/);

    // As Windows saves them, and from the cache that the process before has left.
    repo.write(
      Object.fromEntries(
        Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
      ),
    );
    expect((await repo.check('--offline')).errors).toEqual(FOUND);
  });

test('older lockfiles of npm and pnpm are read', () => {
  const versionsIn = ({ idFor, packages }) => {
    const apron = packages.get(idFor({ folder: '' }, 'apron', '^1'));
    return [apron.version, packages.get(apron.dependencies['@tea/kettle']).version];
  };
  const nested = {
    version: '1.0.0',
    requires: { '@tea/kettle': '^2' },
    dependencies: { '@tea/kettle': { version: '2.0.0' } },
  };
  const pnpm = (version, apron, kettle, reference) =>
    `lockfileVersion: ${version}\ndependencies:\n  apron: ${reference}\npackages:\n  ${apron}:\n    dependencies:\n      '@tea/kettle': 2.0.0\n  ${kettle}: {}`;
  for (const locked of [
    readNpm(
      JSON.stringify({
        lockfileVersion: 1,
        dependencies: { apron: nested, '@tea/kettle': { version: '1.0.0' } },
      }),
    ),
    readPnpm(pnpm('5.4', '/apron/1.0.0_sieve@2.1.0', '/@tea/kettle/2.0.0', '1.0.0_sieve@2.1.0')),
    readPnpm(
      pnpm("'6.0'", '/apron@1.0.0(sieve@2.1.0)', '/@tea/kettle@2.0.0', '\n    version: 1.0.0(sieve@2.1.0)'),
    ),
  ])
    expect(versionsIn(locked)).toEqual(['1.0.0', '2.0.0']);
});

test("each package of a workspace gets what its own links lead to, and a sibling's newest code", async ({
  repo,
}) => {
  const stored = (id) => `node_modules/.pnpm/${id}/node_modules/${id.split('@')[0]}`;
  repo.write({ ...monorepo({ catalog: true }), ...MISTAKES });
  for (const id of ['kettle@1.0.0', 'kettle@2.0.0', 'apron@1.0.0']) repo.write(unpacked(id, stored(id)));
  for (const [path, to] of Object.entries({
    'apps/cafe/node_modules/kettle': stored('kettle@1.0.0'),
    'apps/cafe/node_modules/urn': stored('kettle@2.0.0'),
    'apps/cafe/node_modules/apron': stored('apron@1.0.0'),
    'apps/cafe/node_modules/@kitchen/tea': 'packages/tea',
    'apps/cafe/node_modules/@kitchen/base': 'packages/base',
    'packages/tea/node_modules/kettle': stored('kettle@2.0.0'),
    'node_modules/.pnpm/apron@1.0.0/node_modules/kettle': stored('kettle@2.0.0'),
  }))
    repo.link(path, to);
  repo.write({ 'packages/tea/dist/index.d.ts': 'export {};', 'packages/tea/dist/index.js': '' });
  utimesSync(join(repo.cwd, 'packages/tea/dist/index.d.ts'), 1, 1);
  const { errors, stderr, findings } = await repo.check();
  expect([errors, stderr]).toEqual([FOUND, '']);
  expect(findings[0]).toMatchObject({ drift: { change: 'removed' }, suggestions: [{ name: 'boil' }] });
  expect((await repo.run(['verify', '--check-only', 'apps/cafe/src/main.ts'])).code).toBe(0);
  expect(repo.asked().join()).not.toMatch(/kitchen|cafe/);
});

test('a dependency that is declared and missing is not blamed, and no registry hears its name', async ({
  repo,
}) => {
  const dependencies = {
    kettle: '^2',
    secret: 'git+ssh://git.example.test/secret.git',
    urn: 'npm:kettle@^2',
    sibling: 'workspace:*',
  };
  repo.write({
    ...TEA_SHOP,
    'package.json': JSON.stringify({ dependencies }),
    'src/a.ts': 'export * from "secret";\nexport * from "urn";\nexport * from "sibling";',
  });
  expect([(await repo.check()).verdict, repo.asked()]).toEqual(['unverified', []]);
});

test('processes that start together share one cache', async ({ repo }) => {
  repo.write({ ...monorepo(), ...MISTAKES, 'bun.lock': lockfileOf('bun', repo.registry) });
  const all = await Promise.all(
    [1, 2, 3].map(() => repo.check('--update-baseline', '--baseline', '../known.json')),
  );
  expect(all.map(({ code, verdicts }) => [code, verdicts['apps/cafe/src/main.ts']])).toEqual(
    Array(3).fill([0, 'checked']),
  );
});

test('without packages or a registry, the files are unverified and the cause is named', async ({ repo }) => {
  repo.write({
    'package.json': TEA_SHOP['package.json'],
    'yarn.lock': 'kettle@^2: [',
    'a.ts': 'import { steep } from "kettle";\nsteep();',
    'b.ts': 'Math.clamp2();',
  });
  expect((await repo.check()).stderr).toMatch(/^yarn\.lock cannot be read[^]*the newest versions that fit/);
  const { verdicts, stderr } = await repo.judged(['check', '--offline'], {
    TOUCHSTONE_CACHE: join(repo.outside, 'empty'),
  });
  expect(verdicts).toEqual({ 'a.ts': 'unverified', 'b.ts': 'refuted' });
  expect(stderr).toMatch(/^node_modules is missing.*could not be fetched/);
});

test('a scope has its own registry, and each token goes only to its own', async ({ repo }) => {
  const company = await startRegistry([{ ...RELEASES[0], name: '@company/kettle' }]);
  company.fault = (request, response) =>
    request.headers.authorization !== 'Bearer secret' && Boolean(response.writeHead(401).end());
  repo.write({
    'package.json': JSON.stringify({
      workspaces: ['app'],
      devEngines: { runtime: { name: 'deno', onFail: 'error' } },
    }),
    '.npmrc': `\uFEFF; The company's\r\nregistry=${repo.registry.url.replace('//', '//user:pass@')}\r\n@company:registry=${company.url}\r\n${company.url.slice(5)}/:_authToken=\${TOKEN}\r\n`,
    'app/package.json': JSON.stringify({
      name: 'app',
      dependencies: { '@company/kettle': '1', kettle: '2.0.0' },
    }),
    'app/a.ts': 'import { heat } from "@company/kettle";\nimport { boil } from "kettle";\nheat(1), boil(1);',
  });
  const check = (TOKEN, cache) =>
    repo.judged(['check'], {
      folder: 'app',
      npm_config_registry: undefined,
      TOKEN,
      TOUCHSTONE_CACHE: join(repo.outside, cache),
    });
  expect((await check('secret', 'a')).verdict).toBe('checked');
  const sentTo = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];
  expect([sentTo(company), sentTo(repo.registry)]).toEqual([
    ['Bearer secret'],
    [`Basic ${btoa('user:pass')}`],
  ]);
  const refused = await check('expired', 'b');
  expect([refused.verdict, refused.stderr]).toEqual([
    'unverified',
    expect.stringContaining('refused @company/kettle'),
  ]);
  expect(repo.asked().join()).not.toContain('company');
  company.close();
});

test("requests go through npm's proxy", async ({ repo }) => {
  const proxy = await startServer(async (request, response) => {
    const answer = await fetch(repo.registry.url + new URL(request.url).pathname);
    response.writeHead(answer.status).end(Buffer.from(await answer.arrayBuffer()));
  });
  repo.write({
    'package.json': TEA_SHOP['package.json'],
    '.npmrc': `proxy=${proxy.url}`,
    'a.ts': 'import { boil } from "kettle";\nboil(1);',
  });
  expect([(await repo.check()).verdict, proxy.requests.length]).toEqual([
    'checked',
    repo.registry.requests.length,
  ]);
  proxy.close();
});
