import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ask } from '../../src/agent/ask.ts';
import { undoTask } from '../../src/agent/changes.ts';
import { withCertainEdit } from '../../src/agent/rewrites.ts';
import { forEditor } from '../../src/ui/agent/for-editor.ts';
import { startModel } from '../support/model.js';
import { runPython } from '../support/python-runtime.js';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';
import { WHEELS } from '../support/teapot-wheels.js';
import { pythonServicesOn } from '../support/python-services.js';
import { startIndex } from '../support/wheels.js';

const [registry, index] = await Promise.all([startRegistry(RELEASES), startIndex(WHEELS)]);
const services = servicesOn(registry.url, { python: pythonServicesOn(index.simple) });
afterAll(() => (registry.close(), index.close(), services.boot.stop()));
// The first start of Python makes its snapshot, which is slow on a busy machine.
beforeAll(() => runPython(''), 180_000);

const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\`\n`;

async function workspaceWith(...packages) {
  const opened = openWorkspace(services);
  for (const each of packages) await opened.value('install', { packages: [each] });
  return opened;
}

test('a chat answer borrows what its install line names, and its mistake is placed and mended where it stands', async () => {
  const { value, workspace } = await workspaceWith();
  const code = fence('python', 'import teapot\nprint(teapot.pour(2, strenght="strong"))').replace(
    /^/gm,
    '   ',
  );
  const answer = `1. Run \`pip install teapot==1.0.0\`.\n2. Then:\n\n${code}`;
  const { verdict, findings, language, versions } = await value('verify', { code: answer });
  expect([verdict, language, versions]).toEqual(['refuted', 'python', ['teapot==1.0.0']]);
  expect(findings[0]).toMatchObject({ symbol: 'strenght', line: 6, column: 25 });
  const mended = withCertainEdit(answer, findings).answer;
  expect(await value('verify', { code: mended })).toMatchObject({
    verdict: 'verified',
    run: { stdout: '2 strong warm\n' },
  });
  expect(workspace.contents.get().python).toBeUndefined();
  expect(await forEditor(mended)).toMatch(/^pip install teapot==1.0.0\n\nimport teapot\nprint.*\n$/);
});

test('the lookups tell a Python module by what is installed', async () => {
  const { value } = await workspaceWith('teapot==1.0.0');
  const names = (list) => list.map((each) => each.name ?? each);
  expect(names((await value('list_symbols', { module: 'teapot' })).symbols)).toEqual(['pour', 'stew']);
  expect(await value('describe_symbol', { module: 'teapot', symbol: 'pour' })).toMatchObject({
    docs: 'Pours some cups of tea.',
    import: 'from teapot import pour',
    language: 'python',
  });
  expect((await value('describe_symbol', { module: 'os.path', symbol: 'join' })).language).toBe('python');
  const completed = await value('complete', {
    code: '>>> import teapot\n>>> teapot.st',
    line: 2,
    column: 14,
  });
  expect(JSON.stringify(completed)).toContain('stew');
  const { added, removed } = await value('diff_versions', { name: 'teapot', from: '1.0.0', to: '2.0.0' });
  expect([names(added), names(removed)]).toEqual([['steep'], ['stew']]);
  expect((await value('read_file', { path: 'requirements.txt' })).content).toMatch(
    /^teapot==1.0.0\n[^]*tea-cosy==1/,
  );
});

test('an upgrade is tried on the files, and changes nothing', async () => {
  const { value } = await workspaceWith('teapot==1.0.0');
  await value('write_file', { path: 'shop/tea.py', content: 'import teapot\nteapot.stew(3)\n' });
  expect(await value('check_upgrade', { package: 'teapot==2.0.0' })).toMatchObject({
    verdict: 'refuted',
    findings: [{ path: 'shop/tea.py', line: 2, symbol: 'stew' }],
  });
  expect((await value('list_symbols', { module: './shop/tea.py' })).module).toBe('shop.tea');
  expect((await value('check', { path: 'shop/tea.py' })).findings).toEqual([]);
});

test('one workspace holds a package of the same name in each language', async () => {
  const { value, call } = await workspaceWith('kettle@2.0.0', 'kettle==0.1.0');
  const code =
    fence('python', 'import kettle\nprint(kettle.boil(1))') +
    fence('ts', 'import { boil } from "kettle";\nconsole.log(boil(1));');
  expect(await value('verify', { code, driftWaitMs: 0 })).toMatchObject({
    verdict: 'refuted',
    versions: ['kettle@2.0.0', 'kettle==0.1.0'],
    parts: [{ verdict: 'refuted', language: 'python' }, { verdict: 'verified' }],
  });
  expect((await call('install', { packages: ['ladle@1', 'teapot==1.0.0'] })).message).toContain('each kind');
  await value('uninstall', { packages: ['kettle'] });
  expect((await value('list_symbols', { module: 'kettle' })).symbols).toMatchObject([{ name: 'whistle' }]);
});

describe('the agent', () => {
  async function askWith(script, workspace, task, options) {
    const model = await startModel(script);
    onTestFinished(model.close);
    const result = await ask(workspace, task, { model: model.settings, ...options });
    return { result, told: (turn) => model.asked[turn].messages.map(({ content }) => content).join('\n') };
  }

  test('is briefed on a Python package, has an invented name sent back, and is undone', async () => {
    const { workspace } = await workspaceWith();
    const answer = (call) =>
      `Use \`teapot.pour\`:\n\n${fence('python', `import teapot\nprint(teapot.${call})`)}`;
    const { result, told } = await askWith(
      [['describe_symbol', { module: 'math', symbol: 'floor' }], answer('serve(1)'), answer('pour(1)')],
      workspace,
      'Pour a cup with teapot==1.0.0',
    );
    expect(told(0)).toMatch(/```python block[^]*The real API of teapot==1\.0\.0:[^]*strength/);
    expect(told(1)).toContain('from math import floor');
    expect(told(2)).toMatch(/does not work[^]*serve/);
    expect(result).toMatchObject({ verdict: 'verified', versions: ['teapot==1.0.0'] });
    await undoTask(workspace, result.events);
    expect(workspace.contents.get().python).toBeUndefined();
  });

  test("may not remove the user's Python package unasked", async () => {
    const { workspace, call } = await workspaceWith('teapot==1.0.0');
    expect((await call('uninstall', { packages: ['Teapot'] }, { byAgent: true })).code).toBe(
      'APPROVAL_DENIED',
    );
    expect(workspace.contents.get().python.dependencies).toHaveLength(1);
  });
});
