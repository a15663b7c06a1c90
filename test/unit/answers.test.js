import { describe, expect, test } from 'vitest';
import { undoTask } from '../../src/agent/changes.ts';
import { figuresOf } from '../../src/agent/figures.ts';
import { packagesNamedIn } from '../../src/agent/named-packages.ts';
import { forEditor } from '../../src/ui/agent/for-editor.ts';
import { INSTALL, registry, runAgent, services } from '../support/agent.js';
import { answerWith } from '../support/model.js';
import { openWorkspace } from '../support/services.js';

const RIGHT = answerWith('boil');
const fence = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;
const judged = async (answer) => (await runAgent([INSTALL, answer], { maxTurns: 2 })).result;

describe('what a verdict covers', () => {
  test.each([
    ['a block that does not look like code', fence('', 'kettle.shout')],
    ['a block after words that announce output', `This prints:\n${fence('js', 'x = [boil(1).shout]')}`],
    ['a diff of a line', fence('diff', '- const a = 1;\n+ out = boil(1).shout;')],
    ['a console block', fence('console', '$ node -e "require(\'kettle\').shout()"')],
    ['a line among a prompt', fence('js', '> 1 + 1\nboil(1).shout()')],
    ['a block of options', fence('', '{ shout: true }')],
    ['a command after an install', fence('sh', 'npm i kettle; node -p kettle.shout')],
    ['a block of settings', fence('yaml', 'kettle:\n  shout: true')],
    ['an indented block', 'Or:\n\n    boil(1).shout();'],
    ['a list', '- Or:\n\n      boil(1).shout();'],
    ['a span', 'You can also call `boil(1).shout()`.'],
    ['a name in a span', 'There is also `shoutLoudly`.'],
    ['a sentence', 'Or call kettle.shout() instead.'],
    ['a call that looks like a plural', 'Or call kettle.shout(s).'],
    ['a dotted name in a sentence', 'Or give kettle.shout the litres.'],
    ['a span that looks like a file', 'Import `kettle/shout.js`.'],
    ['a word that is called an export', 'It also exports `shout`.'],
    ['options after a word about results', `For a louder result, add:\n${fence('', '{ shout: true }')}`],
    ['options in JSON', `Pass these options:\n${fence('json', '{"shout": true}')}`],
    ['options in a span', 'Try `boil(1, { shout: true })`.'],
    ['a command', fence('', 'npx kettle --shout')],
    ['HTML', 'Or <code>kettle.shout</code>.'],
  ])('an invention in %s is shown as not checked', async (_name, more) => {
    const { verdict, blocks, findings } = await judged(`${RIGHT}\n\n${more}`);
    expect([verdict, findings.map(({ kind }) => kind)]).toEqual([
      'unverified',
      expect.arrayContaining(['unchecked-code']),
    ]);
    expect(blocks).toMatchObject([
      { line: 3, endLine: 4 },
      { verdict: 'not-checked', text: expect.stringContaining('shout') },
    ]);
  });

  test('a diff that reads as code is checked', async () => {
    expect(
      (await judged(`${RIGHT}\n${fence('diff', '- console.log(boil(1));\n+ console.log(boil(1).shout());')}`))
        .verdict,
    ).toBe('refuted');
  });

  test('the usual words around a right program take nothing from it', async () => {
    const answer = `Install \`kettle@2\` (the package(s) you need):\n${fence('bash', 'npm install kettle@2')}\n${RIGHT}
Save it as \`main.ts\`, and run:\n${fence('console', '$ npx tsx main.ts\n1l at 100')}
It prints:\n${fence('text', 'about one litre')}
\`boil()\` takes \`1\` and gives a \`string\`. See also \`JSON.stringify\`, \`pour\` and \`Kettle.fill()\`.`;
    const { verdict, blocks } = await judged(answer);
    expect([verdict, ...blocks.map((block) => block.verdict)]).toEqual([
      'verified',
      'verified',
      'not-checked',
    ]);
  });

  test.each([
    'Call `boil(litres)` or `boil(2)`, which gives no `Promise<string>` and no `string[]`.',
    'Set `"type": "module"`, use `try/catch`, `node:fs` or `setTimeout`, and keep `^2.0.0`.',
    'In Node.js this is O(1), e.g. on example.com.',
    fence('bash', 'npx tsx main.ts # run it'),
    `Example output:\n${fence('', 'ann@example.com')}`,
  ])('nor does %j', async (more) => expect((await judged(`${RIGHT}\n\n${more}`)).verdict).toBe('verified'));

  test('of two blocks of one program, only that with the mistake is refuted', async () => {
    const { blocks } = await judged(`${RIGHT}\nThen:\n${fence('ts', 'boil(1).shout();')}`);
    expect(blocks.map(({ verdict }) => verdict)).toEqual(['unverified', 'refuted']);
  });

  test('each alternative has its own verdict, and two default exports do not clash', async () => {
    const way = (call) => fence('ts', `import { boil } from 'kettle';\nexport default ${call};`);
    expect((await judged(`${way('boil(1)')}\nThe other:\n${way('boil(2)')}`)).verdict).toBe('verified');
    expect((await judged(`${way('boil(1)')}\nThe other:\n${way('boil.twice(2)')}`)).blocks).toMatchObject([
      { verdict: 'verified' },
      { verdict: 'refuted' },
    ]);
  });

  test.each([
    ['one program', `${fence('sh', 'npm i kettle@3')}\n${answerWith('steep')}`],
    [
      'several files',
      `Run \`npm i kettle@3\`.\n${fence('ts', '// tea.ts\nexport { steep } from "kettle";')}\n${fence('ts', '// app.ts\nimport { steep } from "./tea";\nconsole.log(steep(1));')}`,
    ],
  ])('an answer of %s has the same verdict in the editor', async (_name, answer) => {
    const { value } = openWorkspace(services);
    await value('write_file', { path: 'main.ts', content: await forEditor(answer) });
    const inEditor = await value('verify', { path: 'main.ts' });
    for (const { verdict, versions } of [await judged(answer), inEditor])
      expect([verdict, versions]).toEqual(['verified', ['kettle@3.0.0']]);
  });
});

describe('what the loop does unasked', () => {
  test.each([
    ['Use the npm package kettle@2.0.0 to boil.', ['kettle 2.0.0']],
    ['Parse it using zod 3, with date-fns.', ['zod 3', 'date-fns']],
    ['Does dayjs v1.11 do this? Try `npm i @scope/thing`.', ['@scope/thing', 'dayjs 1.11']],
    [
      'Fix:\n```js\nimport _ from "lodash";\nimport fs from "fs";\nimport x from "made-up-zzz";\n```',
      ['lodash'],
    ],
    ['Move from zod@3 to zod@4.', []],
    ['Pick the color of this package to open a request, and mail me@example.com or use icon@2x.png', []],
    ['Migrate from zod@3 to zod 4', []],
    ['Make a uuid v7 with the uuid package', []],
    ['Use async functions, and call it using axios 3 times', []],
    ['I upgraded from ladle@1', ['ladle']],
    ['Boil water in my ladle', ['ladle']],
  ])('%j names %j', async (task, expected) => {
    const named = await packagesNamedIn(task, ['ladle']);
    expect(named.map(({ name, range = '' }) => `${name} ${range}`.trim())).toEqual(expected);
  });

  test('it installs what the task names, shows the signatures that matter, and can be undone', async () => {
    const { result, told, workspace } = await runAgent([RIGHT], { task: 'Heat water with kettle@2.0.0' });
    expect(result).toMatchObject({ verdict: 'verified', versions: ['kettle@2.0.0'], turns: 1 });
    expect(told(0)).toMatch(
      /^The real API of kettle@2.0.0:\nimport { boil } from "kettle";\nboil\(litres: number[^]*Heat water with/,
    );
    await undoTask(workspace, result.events);
    expect(workspace.contents.get().installation.dependencies).toEqual([]);
  });

  test('it installs a well-known package that an answer imports', async () => {
    await registry.publish({ name: 'dayjs', version: '1.0.0' });
    const { result } = await runAgent([fence('ts', 'import "dayjs";')]);
    expect(result).toMatchObject({ verdict: 'verified', versions: ['dayjs@1.0.0'], turns: 1 });
  });

  test.each([
    [false, '2.0.0'],
    [true, '3.0.0'],
  ])("it replaces the user's version only if approved: %s", async (granted, version) => {
    const { workspace, value } = openWorkspace(services);
    await value('install', { packages: ['kettle@2.0.0'] });
    await runAgent(['No.'], { workspace, task: 'Use kettle@3', approve: async () => granted });
    expect(workspace.contents.get().installation.dependencies).toMatchObject([{ version }]);
  });

  test('it shows an example from the README', async () => {
    const files = {
      'index.js': 'exports.toast = () => 1;',
      'README.md': fence('js', 'import { toast } from "toaster";\ntoast(2);'),
    };
    await registry.publish({ name: 'toaster', version: '1.0.0', files });
    expect((await runAgent(['No.'], { task: 'Use toaster@1' })).told(0)).toContain('toast(2);');
  });

  test('it needs the same approval as the model, and tells the model what failed', async () => {
    const { codes, told } = await runAgent(['No.'], { task: 'Use colander@1 and kettle@9' });
    expect([codes, told(0)]).toEqual([
      ['APPROVAL_DENIED', 'VERSION_NOT_FOUND'],
      expect.stringContaining('kettle@9 could not be installed'),
    ]);
    expect((await runAgent(['No.'], { task: 'Use kettle@2', briefing: false })).calls).toEqual([]);
  });

  test.each([
    ["import boil from 'kettle';\nconsole.log(boil(1));", '{ boil }'],
    ["import { boil } from 'kettle';\nconsole.log(boil(1, { temperatre: 90 }));", 'temperature: 90'],
  ])('it makes an edit that is certain, and says so: %j', async (code, mended) => {
    const result = await judged(fence('ts', code));
    expect(result).toMatchObject({ verdict: 'verified', answer: expect.stringContaining(mended), turns: 2 });
    expect(figuresOf(result.events).inventionsCaught).toBe(1);
  });

  test('a model that repeats a refuted answer is not shown that answer again', async () => {
    const { model } = await runAgent([INSTALL, answerWith('boyl')], { maxTurns: 4 });
    expect(model.asked[2].messages.at(-1).content).toContain("In: import { boyl } from 'kettle';");
    expect(model.asked[3].messages.at(-1).content).toMatch(
      /An earlier program[^]*The task again: Boil water/,
    );
  });

  test('a program that was to print and prints nothing goes back once', async () => {
    const { result, told } = await runAgent([fence('ts', 'Math.max(1, 2);')], { task: 'Print the larger' });
    expect([result.turns, result.verdict, told(1)]).toEqual([
      2,
      'verified',
      expect.stringContaining('printed nothing'),
    ]);
  });
});

test('the median is that of the middle two, and the time has the failed attempts', () => {
  const call = (ms) => ({
    type: 'call',
    spanId: `s${ms}`,
    tool: 'run',
    ms,
    observation: { ok: true, value: {} },
  });
  const events = [call(10), call(30), { type: 'retry', waitMs: 500, lostMs: 1000 }];
  expect(figuresOf(events)).toMatchObject({ medianToolMs: 20, ms: 1540 });
  expect(figuresOf([...events, { type: 'end', workedMs: 9000 }, call(5)]).ms).toBe(9005);
});
