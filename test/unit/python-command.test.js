import { join } from 'node:path';
import { afterAll, describe, expect, vi } from 'vitest';
import { createDisk } from '../../src/disk/disk.ts';
import { realFolder } from '../../src/disk/paths.ts';
import { pythonFolderAt } from '../../src/disk/python/folder.ts';
import { distributionsFor } from '../../src/disk/python/for-run.ts';
import { ownImportsOf } from '../../src/disk/python/own-imports.ts';
import { test } from '../support/repository.js';
import { environmentFiles, startIndex } from '../support/wheels.js';

const BOIL = 'def boil(litres: float, *, heat: int = 100) -> str:\n    return f"{litres}l at {heat}"\n';
const pot = (version, text) => ({
  name: 'tea-pot',
  version,
  files: { 'pot/__init__.py': text, 'pot/py.typed': '' },
});
const [OLD, NEW] = [pot('1.0', BOIL), pot('2.0', 'def steep() -> None: ...\n')];

const index = await startIndex([OLD, NEW]);
afterAll(index.close);
const ON_INDEX = { UV_DEFAULT_INDEX: index.simple };

const SHOP = {
  'pyproject.toml': '[project]\nname = "shop"\ndependencies = ["tea-pot"]\n',
  'src/shop/__init__.py': '',
  'src/shop/good.py': 'from pot import boil\n\ncups: int = "two"\nprint(boil(1, heat=90))\n',
  ...environmentFiles([OLD]),
};
const WRONG = 'import pot\nfrom shop.good import cups\n\npot.steep()\npot.boil(cups, heet=90)\n';

describe('the commands', () => {
  test('a fix lands on its line below a Unicode line separator, which ends no line in Python', async ({
    repo,
  }) => {
    const text = (keyword) => `import pot\nnote = "one\u2028two"\npot.boil(${keyword}=1)\n`;
    repo.write({ ...SHOP, 'src/shop/slip.py': text('litrse') });
    const { errors } = await repo.check('--fix', '--offline');
    expect([errors, repo.read('src/shop/slip.py')]).toEqual([[], text('litres')]);
  });

  test("check reads a project's files and what it adds against its environment", async ({ repo }) => {
    repo.write(SHOP);
    repo.commit();
    repo.write({
      'src/shop/good.py': `\uFEFF${SHOP['src/shop/good.py'].replaceAll('\n', '\r\n')}`,
      'tests/test_wrong.py': WRONG,
      'requirements.txt': 'tea-pot==1.0\ntea-whizzer\n',
    });
    const { code, errors, verdicts, findings } = await repo.judged(['check', '--diff', 'HEAD'], ON_INDEX);
    expect(code).toBe(1);
    expect(verdicts).toEqual({
      'requirements.txt': 'refuted',
      'src/shop/good.py': 'checked',
      'tests/test_wrong.py': 'refuted',
    });
    expect(errors).toEqual([
      'requirements.txt:2 cannot-install tea-whizzer',
      expect.stringMatching(/^tests\/test_wrong.py:4 .*steep$/),
      expect.stringMatching(/^tests\/test_wrong.py:5 .*heet$/),
    ]);
    expect(findings.find(({ line }) => line === 4).message).toContain('added in 2.0');
  });

  test('without an environment, check says so and refutes no use of a package', async ({ repo }) => {
    repo.write({ 'requirements.txt': 'tea-pot', 'main.py': 'import pot\npot.steep()\n' });
    const { code, verdicts, stderr } = await repo.judged(['check', '--offline']);
    expect([code, verdicts]).toEqual([0, { 'main.py': 'unverified' }]);
    expect(stderr).toContain('No virtual environment');
  });

  test('the hook tells an agent of its mistakes', async ({ repo }) => {
    repo.write({ ...SHOP, 'main.py': WRONG });
    const input = JSON.stringify({ cwd: repo.cwd, tool_input: { file_path: 'main.py' } });
    const { code, stderr } = await repo.run(['hook'], { input, ...ON_INDEX });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^main\.py:5:.*heet/m);
  });

  test('upgrade lists what another version would break', async ({ repo }) => {
    repo.write(SHOP);
    const { errors } = await repo.judged(['upgrade', 'tea-pot==2.0'], ON_INDEX);
    expect(errors).toEqual([expect.stringMatching(/^src\/shop\/good.py:1 .*boil$/)]);
  });

  test("MCP answers from the project's environment, and sees an install", async ({ repo }) => {
    repo.write(SHOP);
    const { call } = await repo.mcp([]);
    const names = async () => (await call('list_symbols', { module: 'pot' })).symbols.map(({ name }) => name);
    expect(await names()).toEqual(['boil']);
    repo.remove('.venv');
    repo.write(environmentFiles([NEW]));
    expect(await names()).toEqual(['steep']);
  });
});

describe('the environment', () => {
  vi.stubEnv('VIRTUAL_ENV', '').stubEnv('UV_PROJECT_ENVIRONMENT', '').stubEnv('CONDA_PREFIX', '');
  const folderOf = ({ cwd }, path, disk = createDisk()) => pythonFolderAt(disk, realFolder(cwd), path);

  test('is the active one, unless that belongs to a neighbour', ({ repo }) => {
    repo.write({
      '.git/HEAD': '',
      ...{ 'a/pyproject.toml': '', 'b/pyproject.toml': '' },
      ...environmentFiles([OLD], 'a/any-name', '3.11'),
      ...environmentFiles([NEW], 'b/.venv', '3.12'),
      ...environmentFiles([NEW], '../elsewhere', '3.13'),
    });
    const versionWith = (active) => {
      vi.stubEnv('VIRTUAL_ENV', active && join(repo.cwd, active));
      return folderOf(repo, 'a/deep/main.py').pythonVersion;
    };
    expect(['../elsewhere', 'b/.venv', ''].map(versionWith)).toEqual(['3.13', '3.11', '3.11']);
  });

  test('gives a run what it imports, and nothing else', async ({ repo }) => {
    const fast = { name: 'fast', version: '1', files: { 'fast/__init__.py': '', 'fast/_c.so': 'code' } };
    repo.write({
      ...SHOP,
      ...environmentFiles([{ ...OLD, requires: ['fast'] }, fast, { name: 'unused', version: '1' }]),
      '.venv/lib/python3.12/site-packages/till.pth': join(repo.cwd, 'libs'),
      'libs/till.py': '',
      'other.py': '',
    });
    const disk = createDisk();
    const folder = folderOf(repo, 'main.py', disk);
    const text = 'import till\nfrom shop import good\n';
    const files = { ...ownImportsOf(disk, folder, 'main.py', text), 'main.py': text };
    expect(Object.keys(files)).toEqual([
      'libs/till.py',
      'src/shop/__init__.py',
      'src/shop/good.py',
      'main.py',
    ]);
    const findPortable = vi.fn(async () => undefined);
    const distributions = await distributionsFor(disk, folder, { files, distributions: [] }, findPortable);
    expect(distributions.map(({ name, nativeModules }) => [name, ...nativeModules])).toEqual([
      ['till'],
      ['tea-pot'],
      ['fast', 'fast._c'],
    ]);
    expect(findPortable.mock.calls).toEqual([['fast', '1']]);
  });
});
