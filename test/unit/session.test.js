import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { registriesFor } from '../../src/disk/registries.ts';
import { Failure } from '../../src/core/failure.ts';
import { pinsIn } from '../../src/packages/lockfile.ts';
import { newSession, parseSession } from '../../src/session/format.ts';
import { sessionFromProject } from '../../src/session/from-project.ts';
import { readFragment, writeFragment } from '../../src/session/link.ts';
import { privatePackagesIn, tarballsInUse } from '../../src/session/private-packages.ts';
import { loadInto, restorePackages } from '../../src/session/restore.ts';
import { projectZip } from '../../src/session/to-project.ts';
import { callTool } from '../../src/tools/table.ts';
import { realProject } from '../support/real-node.js';
import { startRegistry, tarballOf } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry(RELEASES);
const services = servicesOn(registry.url);
const real = servicesOn((await registriesFor()).url);
afterAll(registry.close);

async function restored(session, on = services, options) {
  const { workspace } = openWorkspace(on, options);
  loadInto(workspace, session);
  const { warnings } = await restorePackages(workspace, session);
  const { lockfile } = workspace.contents.get().installation;
  return { workspace, warnings, pins: pinsIn(lockfile), session: { ...session, lockfile } };
}

const fixture = (name) => readFileSync(`test/fixtures/${name}`, 'utf8');
const LINK = fixture('link-1.txt').trim();
const crafted = (payload) => `#s1.${deflateSync(JSON.stringify(payload)).toString('base64url')}0`;

test('a session of format 1 opens whole', () => {
  const stored = JSON.parse(fixture('session-1.json'));
  expect(parseSession(stored)).toEqual(stored);
});

test('a link of format 1 restores its transitive versions, although newer ones fit', async () => {
  const { session } = await readFragment(LINK);
  expect(session).toMatchObject({
    foreign: true,
    files: JSON.parse(fixture('session-1.json')).files,
    recorded: { verdict: 'verified' },
  });
  expect(await restored(session)).toMatchObject({ warnings: [], pins: ['apron@1.0.0', 'kettle@2.1.0'] });
});

test('a session that was saved before its pinned versions were installed still gets them', async () => {
  const stored = { ...newSession('', {}, ['apron@1.0.0']), pins: ['kettle@2.1.0'] };
  expect((await restored(parseSession(stored))).pins).toEqual(['apron@1.0.0', 'kettle@2.1.0']);
});

test('a link opens on the file that was open', async () => {
  for (const open of ['util.ts', 'main.ts']) {
    const session = { ...newSession('', { 'util.ts': '', 'main.ts': '' }), open };
    expect((await readFragment(await writeFragment(session))).session.open).toBe(open);
  }
});

test('two stored names for one file both keep their text', () => {
  const { files } = parseSession({ ...newSession('', {}), files: { 'util.ts': 'a', './util.ts': 'b' } });
  expect(Object.values(files)).toEqual(['a', 'b']);
});

test('a failed install loses no pinned version, whichever way it is tried again', async () => {
  const { session } = await readFragment(LINK);
  const { workspace, value } = openWorkspace(servicesOn(registry.url));
  loadInto(workspace, session);
  registry.fault = (_request, response) => response.writeHead(500).end();
  await expect(
    restorePackages(workspace, session).finally(() => (registry.fault = undefined)),
  ).rejects.toThrow('500');
  await value('install', { packages: ['apron'] });
  expect(pinsIn(workspace.contents.get().installation.lockfile)).toEqual(['apron@1.0.0', 'kettle@2.1.0']);
});

test("a link's private package stays with its author, and no registry hears its name", async () => {
  const tarball = await tarballOf({ name: 'inhouse', version: '1.0.0' });
  const files = { 'main.ts': 'npm i inhouse\nimport "inhouse";' };
  const { workspace, session } = await restored(newSession('', files));
  const { lockfile } = await workspace.contents.changePackages({ tarballs: [tarball] });
  const tarballs = { [lockfile.packages['node_modules/inhouse'].integrity]: tarball.toString('base64') };
  let link = await writeFragment({ ...session, lockfile, tarballs });
  // The one who got it changes the packages and passes it on.
  for (const packages of [['ladle'], ['whisk']]) {
    const opened = await restored((await readFragment(link)).session);
    const call = (tool, input) => callTool(opened.workspace, tool, input);
    await call('install', { packages });
    expect((await call('verify', { path: 'main.ts' })).value).toMatchObject({
      verdict: 'unverified',
      findings: [{ kind: 'private-package', message: expect.stringContaining('author') }],
    });
    expect((await call('install', { packages: ['inhouse'] })).message).toContain('stayed with the author');
    link = await writeFragment({
      ...opened.session,
      lockfile: opened.workspace.contents.get().installation.lockfile,
    });
  }
  expect(registry.requests.filter(({ url }) => url.includes('inhouse'))).toEqual([]);

  const given = (await restored((await readFragment(link)).session)).workspace;
  await given.contents.changePackages({ tarballs: [tarball] });
  expect((await callTool(given, 'check', { path: 'main.ts' })).value.findings).toMatchObject([
    { kind: 'untyped-import' },
  ]);
});

test('a policy that denies one package blocks no other, and loses none', async () => {
  const policy = { packages: { deny: ['kettle'] } };
  const { workspace, session } = await restored(newSession('', {}, ['apron', 'ladle']));
  workspace.policy.set(policy);
  expect((await callTool(workspace, 'install', { packages: ['whisk'] })).ok).toBe(true);

  const strict = await restored(session, services, { runtime: 'sandbox', policy });
  expect([strict.pins, strict.warnings]).toEqual([
    ['ladle@1.0.0'],
    [expect.stringMatching(/Left out apron: .*policy/)],
  ]);
  const again = await restored(parseSession(strict.session), services, { runtime: 'sandbox', policy });
  expect((await restored(again.session)).pins).toEqual(['apron@1.0.0', 'kettle@2.3.0', 'ladle@1.0.0']);
});

test.each([{ deny: ['inhouse'] }, { allow: ['ladle'] }])(
  'a session opens without a private package that its policy keeps out, and loses none: %j',
  async (packages) => {
    const tarball = await tarballOf({ name: 'inhouse', version: '1.0.0' });
    const made = await restored(newSession('', { 'main.ts': 'import "inhouse";' }, ['ladle']));
    const { lockfile } = await made.workspace.contents.changePackages({ tarballs: [tarball] });
    const tarballs = { [lockfile.packages['node_modules/inhouse'].integrity]: tarball.toString('base64') };
    let saved = { ...made.session, lockfile, tarballs };

    for (let opening = 0; opening < 2; opening++) {
      const setAsideTarballs = Object.fromEntries(privatePackagesIn(saved));
      const strict = await restored(saved, services, { runtime: 'sandbox', policy: { packages } });
      expect([strict.pins, strict.warnings]).toEqual([
        ['ladle@1.0.0'],
        [expect.stringMatching(/Left out inhouse: .*policy/)],
      ]);
      expect((await callTool(strict.workspace, 'check', { path: 'main.ts' })).value.findings).toMatchObject([
        { kind: 'private-package' },
      ]);
      saved = parseSession({ ...strict.session, ...tarballsInUse({ ...strict.session, setAsideTarballs }) });
    }

    const linked = await restored((await readFragment(await writeFragment(saved))).session);
    expect([linked.pins, linked.warnings, linked.session.lockfile.withheld]).toEqual([
      ['ladle@1.0.0'],
      [],
      ['inhouse@1.0.0'],
    ]);
    const { session } = await restored(saved);
    expect([session.lockfile, tarballsInUse(session)]).toEqual([lockfile, { tarballs }]);
    expect(registry.requests.filter(({ url }) => url.includes('inhouse'))).toEqual([]);
  },
);

test('a tarball that the lockfile no longer wants is kept only if it is asked for', () => {
  const session = { ...newSession('', {}), tarballs: { replaced: 'AA==', removed: 'AQ==' } };
  expect([tarballsInUse(session), tarballsInUse(session, ['replaced'])]).toEqual([
    { tarballs: {} },
    { tarballs: { replaced: 'AA==' } },
  ]);
});

test('what a link cannot restore is named', async () => {
  const packages = ['apron@1.0.0', 'ladle@9.0.0', 'whisk@1.0.0'];
  const { session } = await readFragment(crafted({ name: '', files: {}, packages, pins: ['kettle@2.0.7'] }));
  const { warnings } = await restored(session, services, {
    runtime: 'sandbox',
    policy: { packages: { allow: ['apron', 'ladle'] } },
  });
  expect(warnings.join()).toMatch(
    /Left out ladle: .*no version[^]*Left out whisk: .*policy[^]*kettle@2.3.0 in place of kettle@2.0.7/,
  );
});

test('a link with 30 lines and 3 packages fits a Discord message', async () => {
  const code = readFileSync('src/session/from-project.ts', 'utf8').split('\n').slice(0, 30).join('\n');
  const { session } = await restored(
    newSession('Typical', { 'main.ts': code }, ['zod@3.23.8', 'yargs@18.0.0', 'dayjs@1.11.13']),
    real,
  );
  const fragment = await writeFragment(session);
  expect(fragment.length).toBeLessThan(1900);
  expect((await restored((await readFragment(fragment)).session, real)).session.lockfile).toEqual(
    session.lockfile,
  );
});

test('any files survive a link, and any damage is refused by name', async () => {
  const files = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}\.ts$/), fc.string({ unit: 'binary' }));
  const property = fc.asyncProperty(files, fc.nat(), fc.string(), async (given, place, noise) => {
    const fragment = await writeFragment(newSession('', given));
    expect((await readFragment(fragment)).session.files).toEqual(given);
    const at = place % fragment.length;
    for (const damaged of [fragment.slice(0, at), fragment.slice(0, at) + noise + fragment.slice(at + 1)]) {
      const read = await readFragment(damaged).catch((error) => void expect(error).toBeInstanceOf(Failure));
      if (read) expect(read.session.files).toEqual(given);
    }
  });
  await fc.assert(property, { seed: 6 });
});

test.each([
  ['percent-encoded', LINK.replace(/[.\-_]/g, (char) => `%${char.charCodeAt(0).toString(16)}`)],
  ['encoded twice', LINK.replace('.', '%252E')],
  ['wrapped by a mailer', LINK.replace(/.{70}/g, '$&%0D%0A')],
  ['at the end of a sentence', `${LINK}).`],
])('a link that is %s opens', async (_name, fragment) => {
  expect(await readFragment(fragment)).toEqual(await readFragment(LINK));
});

const BARE = { name: '', files: {}, packages: [], pins: [] };

test.each([
  ['newer Touchstone', LINK.replace('#s1', '#s2')],
  ['longer than the limit', LINK + 'A'.repeat(700_000)],
  ['unpacks to more', crafted({ ...BARE, name: 'x'.repeat(50_000_000) })],
  ['not a file inside', crafted({ ...BARE, files: { '../x': '' } })],
  ['not a registry package', crafted({ ...BARE, packages: ['a@https://example.test/a.tgz'] })],
])('a link is refused as %s', (cause, fragment) => expect(readFragment(fragment)).rejects.toThrow(cause));

test('a link carries no settings, and the transcript only if asked', async () => {
  const forged = crafted({ ...BARE, registry: 'x', policy: {}, model: 'x', foreign: false });
  const { lockfile, ...empty } = newSession('', {});
  expect((await readFragment(forged)).session).toEqual({
    ...empty,
    lockfile: { ...lockfile, expected: { pins: [] } },
    foreign: true,
  });
  const session = parseSession(JSON.parse(fixture('session-1.json')));
  const eventsIn = async (options) =>
    (await readFragment(await writeFragment(session, options))).session.events;
  expect([await eventsIn(), await eventsIn({ transcript: true })]).toEqual([[], session.events]);
});

test.each([
  [
    {
      lockfileVersion: 3,
      packages: { 'node_modules/apron': { version: '1.0.0' }, 'node_modules/kettle': { version: '2.0.0' } },
    },
  ],
  [{ lockfileVersion: 1, dependencies: { apron: { version: '1.0.0' }, kettle: { version: '2.0.0' } } }],
])("a project's lockfile gives its versions: %#", async (lock) => {
  const { session } = sessionFromProject(
    '\uFEFF{"devDependencies":{"apron":"^1"}}\r\n',
    JSON.stringify(lock),
  );
  expect((await restored(session)).pins).toEqual(['apron@1.0.0', 'kettle@2.0.0']);
});

test('a downloaded project runs with npm ci and npm start, private package and all', async () => {
  const code =
    'import { secret } from "inhouse";\nenum Size { Big = 3 }\nconsole.log(secret, require("is-odd")(Size.Big));';
  const { workspace, session } = await restored(
    newSession('', { 'my main.ts': code }, ['is-odd@3.0.1']),
    real,
  );
  const tarball = await tarballOf({
    name: 'inhouse',
    version: '1.0.0',
    files: { 'index.js': 'exports.secret = "recipe";' },
  });
  const { lockfile } = await workspace.contents.changePackages({ tarballs: [tarball] });
  const whole = {
    ...session,
    lockfile,
    tarballs: { [lockfile.packages['node_modules/inhouse'].integrity]: tarball.toString('base64') },
  };
  const project = realProject();
  onTestFinished(project.remove);
  project.write(unzipSync(await projectZip(whole, real)));
  const { stdout } = await promisify(execFile)('sh', ['-c', 'npm ci --no-audit && npm start'], project);
  expect(stdout).toContain('recipe true');
});

test('a downloaded project keeps a version that fits its install line, and compiles its JSX as we do', async () => {
  const files = { 'main.tsx': 'npm install preact@10\nconsole.log((<b />).type);' };
  const { session } = await restored(newSession('', files, ['preact@10.19.0']), real);
  const zip = unzipSync(await projectZip(session, real));
  const read = (name) => JSON.parse(Buffer.from(zip[name]));
  expect(read('package.json').dependencies.preact).toBe('10.19.0');
  expect(read('tsconfig.json').compilerOptions.jsxImportSource).toBe('preact');
});
