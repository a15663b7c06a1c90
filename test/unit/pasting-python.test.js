import { expect, test } from 'vitest';
import { languageOfPackages, languagesIn } from '../../src/pasted/language.ts';
import { readPastedPython } from '../../src/pasted/python/python-code.ts';
import { programsOf } from '../../src/pasted/python/python-programs.ts';
import { requirementsIn } from '../../src/pasted/python/requirements.ts';
import { modulesIn } from '../../src/pasted/python/statements.ts';

const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\`\n`;
const CODE = 'import teapot\n\nif teapot.is_warm():\n    print(teapot.pour(2))';
const indented = (text, margin) => text.replace(/^/gm, margin);

test.each([
  [CODE, ['python']],
  ['from teapot import pour', ['python']],
  ['pip install teapot\npour(2)', ['python']],
  ['>>> 1 + 1\n2', ['python']],
  ['def page():\n    return """\nconst a = 1;\n```js\nb();\n```\n"""', ['python']],
  ['import os\nhalf = (len(os.sep)\n        // 2)', ['python']],
  ['from shop import console\nconsole.log("tea")', ['python']],
  ['import os\nlet = 1\nprint(os.sep);', ['python']],
  [fence('', CODE), ['python']],
  [fence('Python3', 'pour(2)'), ['python']],
  [fence('py', 'pour(2)') + fence('ts', 'pour(2)'), ['typescript', 'python']],
  ['import teapot from "teapot"\nteapot.pour(2)', ['typescript']],
  ['const script = `\nimport os\ndef f():\n  pass`', ['typescript']],
  ['run(`\nimport os\n`);', ['typescript']],
  ['/*\nfrom teapot import pour\n*/\npour(2);', ['typescript']],
  ['import teapot\n  from "teapot"', ['typescript']],
  ['print(1)', []],
  [fence('python', 'const cups = 2;'), []],
  [fence('sh', 'ls'), []],
])('the language of %j is %j', (text, languages) => expect(languagesIn(text)).toEqual(languages));

test('the spelling of a package tells its registry, and a bare name does not', () => {
  const python = [
    'teapot==1.0',
    'teapot>=1',
    'teapot[lid]',
    'python3 -m pip install teapot',
    'uv add teapot',
  ];
  const npm = [
    'kettle@2',
    'kettle@>=2',
    '@shop/kettle',
    'npm i kettle',
    '{ "dependencies": { "a": ">=1" } }',
  ];
  expect(python.map(languageOfPackages)).toEqual(python.map(() => 'python'));
  expect(npm.map(languageOfPackages)).toEqual(npm.map(() => 'typescript'));
  expect(['teapot', 'teapot kettle', '"kettle": "~2"'].map(languageOfPackages).filter(Boolean)).toEqual([]);
});

test.each([
  ['teapot==1.0 cosy', ['teapot==1.0', 'cosy']],
  ['teapot >= 1, < 2', ['teapot>=1,<2']],
  ['teapot, cosy', ['teapot', 'cosy']],
  [
    '$ python3.12 -m pip install -U --index-url http://a.test "teapot[lid, spout]>=1"',
    ['teapot[lid, spout]>=1'],
  ],
  ['!pip install -q teapot # for tea', ['teapot']],
  ['pip install --upgrade pip && pip install teapot \\\r\n  cosy', ['teapot', 'cosy']],
  ['poetry add teapot@^0.2.1', ['teapot>=0.2.1,<0.3']],
  [
    '\uFEFF# Tea\r\nteapot==1.0 \\\r\n  --hash=sha256:00\r\n\r\ncosy; os_name == "nt"\r\n',
    ['teapot==1.0', 'cosy; os_name == "nt"'],
  ],
  [fence('toml', '[project]\ndependencies = ["teapot~=1.0"]'), ['teapot~=1.0']],
  ['pip install\u00a0teapot==1.0 “cosy>=2”', ['teapot==1.0', 'cosy>=2']],
])('the package box takes %j', (text, found) => expect(requirementsIn(text)).toEqual(found));

test('the package box says why it cannot take a file or nothing', () => {
  expect(() => requirementsIn('pip install -r requirements.txt')).toThrow('-r names a file');
  expect(() => requirementsIn('pip install -U')).toThrow('names no package');
});

test.each([
  ['after its install line', `pip install teapot==1.0\n${CODE}`],
  ['from a notebook', `%pip install teapot==1.0\n%load_ext autoreload\n${CODE}`],
  ['with Windows line ends', `\uFEFFpip install teapot==1.0\n${CODE}`.replaceAll('\n', '\r\n')],
  ['from a web page', `pip install teapot==1.0\n${CODE}`.replaceAll(' ', '\u00a0')],
  ['indented', indented(`pip install teapot==1.0\n${CODE}`, '    ')],
  [
    'in an answer',
    `${fence('bash', 'pip install teapot==1.0')}Then:\n${fence('python', CODE)}Output:\n${fence('', 'tea')}`,
  ],
  ['in a list', `1. Run \`pip install teapot==1.0\`.\n2. Then:\n\n${indented(fence('python', CODE), '   ')}`],
  ['in a quotation', indented(fence('text', 'teapot==1.0') + fence('python', CODE), '> ')],
  ['from a prompt', `pip install teapot==1.0\n${indented(CODE, '>>> ').replace('>>>  ', '...  ')}\ntea`],
])('Python that is pasted %s is the same code, and each line keeps its place', (_how, text) => {
  const { code, specs, margins } = readPastedPython(text);
  expect([code.trim(), specs]).toEqual([CODE, ['teapot==1.0']]);
  const at = code.split('\n').findIndex((line) => line.includes('pour'));
  expect(margins[at].length + code.split('\n')[at].indexOf('pour')).toBe(
    text.split('\n')[at].indexOf('pour'),
  );
});

test('a command or an import inside a string is only text, and a script may list its own needs', () => {
  const text =
    '# /// script\n# dependencies = ["teapot<2"]\n# ///\nimport a.b as c, d\nHELP = """\npip install cosy\nimport cosy\n"""';
  const { code, specs } = readPastedPython(text);
  expect([code, specs, modulesIn(code)]).toEqual([text, ['teapot<2'], ['a.b', 'd']]);
});

test('blocks go on from each other until one defines a name again, which keeps the imports before it', () => {
  const blocks = [
    'import teapot',
    'def brew():\n    return 1',
    'print(brew())',
    'def brew():\n    return teapot.pour(2)',
  ];
  const programs = programsOf(
    readPastedPython(blocks.map((each) => fence('python', each)).join('\n')).pieces,
  );
  expect(programs.map(({ code }) => code.replace(/\n+/g, '\n').trim())).toEqual([
    blocks.slice(0, 3).join('\n'),
    `${blocks[0]}\n${blocks[3]}`,
  ]);
  expect(programs[1]).toMatchObject({ redeclares: 'brew', isExcerpt: false });
});

test('an answer may name its files, and show their data', () => {
  const { pieces, data } = readPastedPython(
    `**shop/menu.py**\n${fence('python', 'TEAS = []')}${fence('python', '# app.py\nimport shop.menu')}\`teas.json\`:\n${fence('json', '[]')}`,
  );
  expect([pieces.map(({ name }) => name), data]).toEqual([['shop/menu.py', 'app.py'], { 'teas.json': '[]' }]);
});
