import { expect, test } from 'vitest';
import { decodeProjectFile } from '../../src/python/packages/project-file-names.ts';
import { readPythonProject } from '../../src/python/packages/project-files.ts';

const REQUIREMENTS = `# The shop
--index-url https://me:secret@index.example.test/simple
-r requirements/base.txt
-c constraints.txt
Tea_Pot[Lid] >= 1.0, <2  # for now
cup==2.0 ; python_version >= "3.9" \\
    --hash=sha256:00 \\
    --hash=sha256:11
-e .
-e git+https://me:secret@example.test/tray.git#egg=tray
spoon=1.0
`;

const PYPROJECT = `[project]
name = "shop"
dependencies = ["pot>=1", "till", "shop[hot]"]
[project.optional-dependencies]
hot = ["kettle"]
cold = ["ice"]
[dependency-groups]
dev = ["cup", { include-group = "lint" }]
lint = ["cloth"]
[tool.uv.sources]
till = { workspace = true }
`;

const UV_LOCK = `version = 1
[[package]]
name = "shop"
version = "0.1.0"
source = { editable = "." }
dependencies = [{ name = "pot", extra = ["lid"] }, { name = "tray" }]
[[package]]
name = "pot"
version = "1.0"
source = { registry = "https://index.example.test/simple" }
resolution-markers = ["python_full_version < '3.10'"]
[[package]]
name = "pot"
version = "1.5"
source = { registry = "https://index.example.test/simple" }
resolution-markers = ["python_full_version >= '3.10'"]
[[package]]
name = "tray"
version = "3"
source = { git = "https://example.test/tray" }
`;

test('a requirements.txt gives its requirements and those of the files it names, and tells what is left out', () => {
  const { requirements, pins, warnings } = readPythonProject({
    'requirements.txt': REQUIREMENTS,
    'requirements/base.txt': 'water\n-r ../requirements.txt',
    'constraints.txt': 'water==3',
    'docs/requirements.txt': 'ink',
  });
  expect(requirements).toEqual(['water', 'tea-pot[lid]>=1.0,<2', 'cup==2.0; python_version >= "3.9"']);
  expect(pins).toEqual(['water==3']);
  expect(warnings).toEqual([
    expect.stringContaining('requirements.txt:2: --index-url is passed over'),
    expect.stringContaining('requirements.txt:10: left out tray'),
    expect.stringContaining('requirements.txt:11: left out "spoon=1.0"'),
  ]);
  expect(warnings.join()).not.toContain('secret');
});

test.each([
  ['requirements.txt', REQUIREMENTS],
  ['pyproject.toml', PYPROJECT],
  ['uv.lock', UV_LOCK],
])('%s reads the same as Windows saves it', (name, text) => {
  for (const encoding of ['utf8', 'utf16le']) {
    const saved = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding);
    expect(readPythonProject({ [name]: decodeProjectFile(saved) })).toEqual(
      readPythonProject({ [name]: text }),
    );
  }
});

test('a pyproject.toml gives what uv sync takes, and its lock the versions', () => {
  expect(readPythonProject({ 'pyproject.toml': PYPROJECT, 'uv.lock': UV_LOCK })).toEqual({
    requirements: ['pot>=1', 'kettle', 'cup', 'cloth'],
    pins: ['pot==1.5'],
    warnings: [
      expect.stringContaining('left out till'),
      expect.stringContaining('optional set of packages cold'),
    ],
  });
});

test('a lock alone says what is needed', () => {
  expect(readPythonProject({ 'uv.lock': UV_LOCK })).toEqual({
    requirements: ['pot[lid]'],
    pins: ['pot==1.5'],
    warnings: [expect.stringContaining('left out tray')],
  });
  const ofPoetry =
    '[[package]]\nname = "pot"\nversion = "1.5"\n[[package]]\nname = "ice"\nversion = "1"\noptional = true';
  expect(readPythonProject({ 'poetry.lock': ofPoetry }).requirements).toEqual(['pot==1.5']);
});

test("Poetry's ranges become specifiers", () => {
  const text = `[tool.poetry.dependencies]
python = "^3.9"
pot = "^0.2.3"
cup = { version = "~1.2", extras = ["saucer"], python = "<3.11" }
water = "*"
ice = { version = "1", optional = true }`;
  expect(readPythonProject({ 'pyproject.toml': text }).requirements).toEqual([
    'pot>=0.2.3,<0.3',
    'cup[saucer]>=1.2,<1.3; python_version < "3.11"',
    'water',
  ]);
});

test('dynamic dependencies come from the requirements.txt beside them', () => {
  const files = { 'pyproject.toml': '[project]\ndynamic = ["dependencies"]', 'requirements.txt': 'pot' };
  expect(readPythonProject(files)).toMatchObject({
    requirements: ['pot'],
    warnings: [expect.stringContaining('dynamic')],
  });
});

test.each([
  ['[project]\ndependencies = [pot]', 'not valid TOML at line 2'],
  ['[project]\ndependencies = "pot"', '"project.dependencies" is not of the expected kind'],
])('a broken pyproject.toml is refused: %j', (text, cause) => {
  expect(() => readPythonProject({ 'pyproject.toml': text })).toThrow(cause);
});
