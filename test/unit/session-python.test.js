import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { declaredIn } from '../../src/packages/lockfile.ts';
import { newSession, parseSession, printSession } from '../../src/session/format.ts';
import { sessionFromExample } from '../../src/session/from-example.ts';
import { readFragment, writeFragment } from '../../src/session/link.ts';
import { withPythonProject } from '../../src/session/python-project.ts';
import { loadInto, restorePackages, restorePython } from '../../src/session/restore.ts';
import { projectZip } from '../../src/session/to-project.ts';
import { pinsOf } from '../../src/workspace/wanted-lock.ts';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';
import { cosy, WHEELS } from '../support/teapot-wheels.js';
import { pythonPackagesFrom, startIndex } from '../support/wheels.js';

const registry = await startRegistry([...RELEASES, { name: 'tsx', version: '1.0.0' }]);
const [index, later] = await Promise.all([startIndex(WHEELS), startIndex([...WHEELS, cosy('1.1.0')])]);
afterAll(() => [registry, index, later].forEach(({ close }) => close()));

const servicesWith = ({ simple }) =>
  servicesOn(registry.url, { python: { packages: pythonPackagesFrom(simple) } });

async function restored(session, from = index, options) {
  const opened = openWorkspace(servicesWith(from), options);
  loadInto(opened.workspace, session);
  await restorePackages(opened.workspace, session);
  const { warnings } = await restorePython(opened.workspace);
  const { installation, python } = opened.workspace.contents.get();
  const now = { ...session, lockfile: installation.lockfile, python: python?.lock };
  return { ...opened, warnings, session: now, pins: python && pinsOf(python.lock).sort() };
}

const FILES = { 'main.ts': 'import "kettle";\n', 'main.py': 'import teapot\n' };
const BOTH = sessionFromExample('Tea', FILES, ['kettle@2.0.0', 'teapot[set]<2']);
const PINS = ['saucer==1.0.0', 'tea-cosy==1.0.0', 'teapot==1.0.0'];

test('a session in both languages keeps its versions in a file and in a link, although newer ones fit', async () => {
  const { session } = await restored(BOTH);
  const copies = [
    parseSession(JSON.parse(printSession(session))),
    (await readFragment(await writeFragment(session))).session,
  ];
  for (const copy of copies) {
    expect([copy.files, declaredIn(copy.lockfile)]).toMatchObject([FILES, [{ name: 'kettle' }]]);
    expect(await restored(copy, later)).toMatchObject({ warnings: [], pins: PINS });
  }
});

test('the first link with Python opens with its versions', async () => {
  const { session } = await readFragment(readFileSync('test/fixtures/link-1-python.txt', 'utf8').trim());
  expect([session.files, (await restored(session, later)).pins]).toEqual([FILES, PINS]);
});

test('a session without Python is written as before, and asks no index', async () => {
  const asked = index.requests.length;
  const { session } = await restored(newSession('', { 'main.ts': '' }, ['kettle@2.0.0']));
  expect(printSession(session)).not.toContain('python');
  expect((await readFragment(await writeFragment(session))).session).not.toHaveProperty('python');
  expect(index.requests).toHaveLength(asked);
});

test('a link goes on without a package that does not exist, and an index that is down loses none', async () => {
  const session = sessionFromExample('', { 'main.py': '' }, ['teapot==1.0.0', 'samovar']);
  expect(await restored(session)).toMatchObject({
    warnings: [expect.stringContaining('Left out samovar')],
    pins: PINS.slice(1),
  });

  const { workspace } = openWorkspace(servicesWith(index));
  loadInto(workspace, session);
  index.fault = (_request, response) => response.writeHead(500).end();
  onTestFinished(() => (index.fault = undefined));
  await expect(restorePython(workspace)).rejects.toThrow('500');
  expect(workspace.contents.get().python.lock.requirements).toEqual(['teapot==1.0.0', 'samovar']);
});

test("a link's packages are held to the policy", async () => {
  for (const packages of [{ deny: ['Tea_Cosy'] }, { allow: ['kettle'] }])
    await expect(restored(BOTH, index, { policy: { packages } })).rejects.toMatchObject({
      code: 'POLICY_DENIED',
    });
});

const UV_LOCK = `version = 1
[[package]]
name = "shop"
version = "0.1.0"
source = { virtual = "." }
dependencies = [{ name = "teapot" }]
[[package]]
name = "teapot"
version = "1.0.0"
source = { registry = "http://index.test/simple" }
dependencies = [{ name = "tea-cosy" }]
[[package]]
name = "tea-cosy"
version = "1.0.0"
source = { registry = "http://index.test/simple" }
`;

test.each([
  { 'requirements.txt': '\uFEFFTeapot==1.0.0\r\ntea_cosy==1.0.0  # via teapot\r\n' },
  { 'pyproject.toml': '[project]\nname = "shop"\ndependencies = ["teapot"]', 'uv.lock': UV_LOCK },
  { 'uv.lock': UV_LOCK },
])('an imported project gets the versions that it has locked (%#)', async (files) => {
  const { session, note } = withPythonProject(newSession('', {}), files);
  expect([note, (await restored(session, later)).pins]).toEqual([undefined, PINS.slice(1)]);
});

test('a download has plain Python and its exact requirements, beside what npm needs', async () => {
  const answer = 'Run `pip install kettle`.\n\n```python\nimport kettle\n```\n';
  const { session } = await restored({ ...BOTH, files: { ...FILES, 'answer.py': answer } });
  const zip = unzipSync(await projectZip(session, servicesWith(later)));
  const texts = Object.fromEntries(Object.entries(zip).map(([path, bytes]) => [path, strFromU8(bytes)]));
  expect(texts).toMatchObject({ ...FILES, 'answer.py': 'import kettle\n', 'answer.md': answer });
  expect(JSON.parse(texts['package.json']).dependencies).toMatchObject({ kettle: '2.0.0' });
  expect(texts['requirements.txt'].match(/^\w.*/gm).sort()).toEqual([
    'kettle==0.1.0',
    ...PINS.slice(0, 2),
    'teapot[set]==1.0.0',
  ]);
});
