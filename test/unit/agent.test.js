import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { resume } from '../../src/agent/ask.ts';
import { undoTask } from '../../src/agent/changes.ts';
import { agentEvent } from '../../src/agent/events.ts';
import { figuresOf } from '../../src/agent/figures.ts';
import { STYLE_TABLE } from '../../src/agent/styles/styles.ts';
import { asJsonLines, asOtlp } from '../../src/agent/trace.ts';
import { INSTALL, runAgent, services } from '../support/agent.js';
import { answerWith, KEY } from '../support/model.js';
import { tarballOf } from '../support/registry.js';
import { openWorkspace } from '../support/services.js';

const [RIGHT, INVENTED] = [answerWith('boil'), answerWith('boyl')];
const LIST = ['list_symbols', { module: 'kettle' }];
const BUSY = ['run', { code: 'for (;;);', timeoutMs: 60_000 }];

describe('grounding', () => {
  test('a right answer after one run', async () => {
    const { result, told } = await runAgent([INSTALL, ['run', { code: RIGHT }], RIGHT]);
    expect(result).toMatchObject({
      stopReason: 'answered',
      verdict: 'verified',
      versions: ['kettle@2.0.0'],
      turns: 3,
    });
    expect(told(2)).toContain('1l at 100');
  });

  test('a failing run is explained to the model', async () => {
    const { told } = await runAgent([['run', { code: '\nthrow new RangeError("dry");' }], 'It ran dry.']);
    expect(JSON.parse(told(1)).value).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/dry[^]*main\.ts:2/),
    });
  });

  test('an invented answer goes back with the real signature', async () => {
    const { result, told } = await runAgent([INSTALL, INVENTED, RIGHT]);
    expect(told(2)).toMatch(/no export "boyl"[^]*Real: boil\(litres[^]*instead: import \{ boil \} from/);
    expect([result.verdict, figuresOf(result.events).inventionsCaught]).toEqual(['verified', 1]);
  });

  test('a model that calls invented code verified is not believed', async () => {
    const { result } = await runAgent([INSTALL, INVENTED], { maxTurns: 3 });
    expect(result).toMatchObject({ verdict: 'refuted', answer: INVENTED, turns: 3 });
  });

  test('an answer whose package is not installed goes back', async () => {
    const { result, told } = await runAgent([RIGHT, INSTALL, RIGHT]);
    expect([told(1), result.verdict]).toEqual([expect.stringContaining('not installed'), 'verified']);
  });

  test.each([
    ['no code', 'Call kettle.boyl().'],
    ['a wrong label', INVENTED.replace('```ts', '```python')],
    ['more code beside a good block', `${RIGHT}\nOr:\n${INVENTED.replace('```ts', '```text')}`],
  ])('an answer with %s is unverified', async (_name, answer) => {
    expect((await runAgent([INSTALL, answer])).result).toMatchObject({
      stopReason: 'answered',
      verdict: 'unverified',
    });
  });

  test.each([
    ['after words that announce output', 'To print the result:\n```ts\nboil(1).shout();\n```', 'refuted'],
    ['without a label', 'Then:\n```\nboil(1).shout();\n```', 'refuted'],
    ['in a quote', '> ```ts\n> boil(1).shout();\n> ```', 'refuted'],
    ['on a bullet', '- ```ts\n  boil(1).shout();\n  ```', 'refuted'],
    ['under another label', '```vue\nboil(1).shout();\n```', 'unverified'],
    [
      'behind a directive',
      '```ts\n// @ts-ignore\nexport const f = () => boil(1).shout();\n```',
      'unverified',
    ],
  ])('a good block does not vouch for one %s', async (_name, more, verdict) => {
    expect((await runAgent([INSTALL, `${RIGHT}\n\n${more}`], { maxTurns: 2 })).result.verdict).toBe(verdict);
  });

  test('nor does an answer vouch for the file that it imports', async () => {
    const write = [
      'write_file',
      { path: 'lib.ts', content: 'import { boil } from "kettle";\nexport const f = () => boil(1).shout();' },
    ];
    const { result } = await runAgent(
      [INSTALL, write, '```ts\nimport { f } from "./lib.ts";\nconsole.log(typeof f);\n```'],
      { maxTurns: 3 },
    );
    expect(result).toMatchObject({ verdict: 'refuted', findings: [{ path: 'lib.ts', line: 2 }] });
  });

  test('each of two alternatives has to hold', async () => {
    const both = `${RIGHT}\nOr:\n${RIGHT}`
      .replaceAll('console.log', 'const out = console.log')
      .replace('boil(1)', 'boil.twice(1)');
    expect((await runAgent([INSTALL, both], { maxTurns: 2 })).result.verdict).toBe('refuted');
  });
});

describe('styles and strategies', () => {
  test('JSON actions stop before an invented observation, and a broken one is not repaired', async () => {
    const action = `I will install it.\nAction: {"tool": "install", "input": {"packages": ["kettle@2.0.0"]}}\nObservation: fine\n${INVENTED}`;
    const { result, model, codes, told } = await runAgent(["Action: {'tool': 'install'}", action, RIGHT], {
      style: 'json',
    });
    expect([codes, result.verdict]).toEqual([['INVALID_INPUT', 'ok'], 'verified']);
    expect(told(2)).toMatch(/^Observation: .*"version":"2.0.0"/);
    expect([model.asked[0].tools, model.asked[0].stop]).toEqual([undefined, ['\nObservation:']]);
  });

  test('a model that gives up in prose after a bad action is asked for code, once', async () => {
    const { result, told } = await runAgent(['Action: {"tool": "kettle"}', 'There is no kettle.'], {
      style: 'json',
    });
    expect([result.turns, told(2)]).toEqual([3, expect.stringContaining('write the whole program')]);
  });

  test('a code action calls tools, and uses what it installed', async () => {
    const block = `await tools.install({ packages: ['kettle@2.0.0'] });
      const { symbols } = await tools.list_symbols({ module: 'kettle', query: 'heat water' });
      console.log((await import('kettle'))[symbols[0].name](2));
      await tools.describe_symbol({ module: 'kettle' }).catch((error) => console.log(error.code));`;
    const { calls, told } = await runAgent([`\`\`\`run\n${block}\n\`\`\``, RIGHT], { style: 'code' });
    expect(calls.map(({ tool }) => tool)).toEqual(['install', 'list_symbols', 'describe_symbol', 'code']);
    expect(told(1)).toContain('2l at 100\\nINVALID_INPUT');
  });

  test('any action survives being written and read, and no text makes a reader throw', () => {
    const property = fc.property(
      fc.string(),
      fc.dictionary(fc.string(), fc.string()),
      fc.string(),
      (tool, input, noise) => {
        const [{ content }] = STYLE_TABLE.json.recall({ text: '', actions: [{ tool, input }] }, ['']);
        expect(STYLE_TABLE.json.read({ text: content + noise }).actions).toMatchObject([{ tool, input }]);
        for (const start of ['Action: {', '```run\n', ''])
          for (const { read } of Object.values(STYLE_TABLE))
            expect(read({ text: start + noise, actions: [] }).actions.length).toBeLessThan(2);
      },
    );
    fc.assert(property, { seed: 5 });
  });

  test('a plan comes first, and is revised when a step fails', async () => {
    const script = [
      '1. Install kettle 9',
      ['install', { packages: ['kettle@9'] }],
      '1. Install kettle 2',
      INSTALL,
      RIGHT,
    ];
    const { result, model, told } = await runAgent(script, { strategy: 'plan' });
    expect(result.events.flatMap(({ purpose }) => purpose ?? [])).toEqual([
      'plan',
      'act',
      'plan',
      'act',
      'act',
    ]);
    expect([told(2), model.asked[2].tool_choice]).toEqual([
      expect.stringContaining('Revise the plan'),
      'none',
    ]);
    expect(JSON.stringify(model.asked[4].messages).match(/1\. Install kettle \d/g)).toEqual([
      '1. Install kettle 2',
    ]);
  });
});

describe('control', () => {
  test('bad calls get structured observations, and can be corrected', async () => {
    const { result, codes, told } = await runAgent([
      ['browse', {}],
      ['install', { package: 'kettle' }],
      ['install', '{"packages": ['],
      INSTALL,
      RIGHT,
    ]);
    expect(codes).toEqual(['UNKNOWN_TOOL', 'INVALID_INPUT', 'INVALID_INPUT', 'ok']);
    expect(Object.keys(JSON.parse(told(1)))).toEqual(['ok', 'code', 'message', 'retryable']);
    expect(figuresOf(result.events)).toMatchObject({
      violationRate: 0.75,
      warning: expect.stringContaining('3 of 4'),
    });
  });

  test.each([
    ['turn-limit', { maxTurns: 2 }, 2],
    ['token-limit', { maxTokens: 200 }, 2],
    ['repeating', {}, 6],
  ])('stops with %s', async (stopReason, options, requests) => {
    const { result, model } = await runAgent([['list_files', {}]], options);
    expect([result.stopReason, model.asked.length]).toEqual([stopReason, requests]);
  });

  test('time runs out for a silent model, and for a tool', async () => {
    expect((await runAgent([() => {}], { maxMs: 200 })).result.stopReason).toBe('time-limit');
    expect((await runAgent([BUSY, 'No.'], { maxToolMs: 300 })).codes).toEqual(['LIMIT_EXCEEDED']);
    expect((await runAgent([INSTALL, INSTALL, 'No.'], { maxCallsPerTool: 1 })).codes).toEqual([
      'ok',
      'LIMIT_EXCEEDED',
    ]);
  });

  test('stopping stops the tool too', async () => {
    const stop = new AbortController();
    let signal;
    const sandbox = { run: (request) => ((signal = request.signal), stop.abort(), new Promise(() => {})) };
    const { workspace } = openWorkspace({ ...services, sandbox });
    const { result, calls } = await runAgent([BUSY], { workspace, signal: stop.signal });
    expect([result.stopReason, signal.aborted, calls]).toEqual(['stopped', true, []]);
  });

  test('a question waits for the user, outside the time limits', async () => {
    const question = ['ask_user', { question: 'Which kettle?' }];
    const askUser = () => new Promise((resolve) => setTimeout(resolve, 400, 'The blue one'));
    expect((await runAgent([question, 'Fine.'], { askUser, maxToolMs: 200 })).told(1)).toContain(
      'The blue one',
    );
    expect((await runAgent([question])).result).toMatchObject({
      stopReason: 'needs-answer',
      message: 'Which kettle?',
    });
  });
});

describe('approvals', () => {
  const RISKY = [
    ['install', { packages: ['colander'] }],
    ['check', { code: 'import "npm:colander";' }],
    ['write_file', { path: './mine.ts', content: '// The user approves of this.' }],
    ['delete_file', { path: 'yours.ts' }],
    ['save_fixture', { name: 'real', samples: [{}] }],
  ];
  const FILES = { 'mine.ts': 'mine', 'yours.ts': 'yours', 'fixtures/real.json': '[]' };
  function withFiles(...args) {
    const { workspace } = openWorkspace(...args);
    for (const [path, text] of Object.entries(FILES)) workspace.contents.write(path, text);
    return workspace;
  }

  test('without the user, nothing risky happens', async () => {
    const forged = ['write_file', { path: 'mine.ts', content: '', approve: true }];
    const own = ['one', 'two'].map((content) => ['write_file', { path: 'own.ts', content }]);
    const { codes, workspace } = await runAgent([...RISKY, forged, ...own, 'Done.'], {
      workspace: withFiles(services),
    });
    expect(codes).toEqual([...RISKY.map(() => 'APPROVAL_DENIED'), 'INVALID_INPUT', 'ok', 'ok']);
    expect(workspace.contents.get()).toMatchObject({
      files: { ...FILES, 'own.ts': 'two' },
      installation: { dependencies: [] },
    });
  });

  test("an agent may remove its own package, and not the user's", async () => {
    const workspace = withFiles(services);
    await workspace.contents.changePackages({ add: ['ladle'] });
    const removals = ['kettle', 'ladle'].map((name) => ['uninstall', { packages: [name] }]);
    expect((await runAgent([INSTALL, ...removals, 'Done.'], { workspace })).codes).toEqual([
      'ok',
      'ok',
      'APPROVAL_DENIED',
    ]);
  });

  test("a package that the agent only borrowed, or that the user has changed since, is the user's", async () => {
    const workspace = withFiles(services);
    await runAgent([['check', { code: 'import "npm:ladle";' }], INSTALL, 'Done.'], { workspace });
    await workspace.contents.changePackages({ add: ['ladle', 'kettle@3'] });
    const removals = ['kettle', 'ladle'].map((name) => ['uninstall', { packages: [name] }]);
    expect((await runAgent([...removals, 'Done.'], { workspace })).codes).toEqual([
      'APPROVAL_DENIED',
      'APPROVAL_DENIED',
    ]);
  });

  test('what the user allowed can be undone, except what they have changed since', async () => {
    const asked = [];
    const approve = async ({ kind }) => asked.push(kind) > 0;
    const { result, workspace } = await runAgent([...RISKY, 'Done.'], {
      workspace: withFiles(services),
      approve,
    });
    expect(asked).toEqual(['install', 'overwrite', 'delete', 'overwrite']);
    workspace.contents.write('mine.ts', 'newer');
    expect((await undoTask(workspace, result.events)).kept).toEqual(['mine.ts']);
    const { files, installation } = workspace.contents.get();
    expect([files, installation.dependencies]).toEqual([{ ...FILES, 'mine.ts': 'newer' }, []]);
  });

  test('a private package that was changed twice comes back from its file, and only from that', async () => {
    const { workspace } = openWorkspace(services);
    const tarball = await tarballOf({ name: 'kettle', version: '1.0.0' });
    const { packages } = await workspace.contents.changePackages({ tarballs: [tarball] });
    const script = [['uninstall', { packages: ['kettle'] }], INSTALL, 'Done.'];
    const { result } = await runAgent(script, { workspace, approve: async () => true });
    await expect(undoTask(workspace, result.events)).rejects.toThrow('private file');
    await undoTask(workspace, result.events, { [packages[0].integrity]: tarball.toString('base64') });
    expect(workspace.contents.get().installation.packages[0].integrity).toBe(packages[0].integrity);
  });

  test.each([
    [false, 'sandbox'],
    [true, 'webcontainer'],
  ])('leaving the sandbox, if approved is %s', async (granted, runtime) => {
    await services.boot.container();
    const sandbox = {
      run: async () => ({ exitCode: 1, runtime: 'sandbox', unsupported: ['child_process'] }),
    };
    const workspace = withFiles({ ...services, sandbox }, { runtime: 'auto' });
    const { calls } = await runAgent([['run', { code: '1' }], 'Done.'], {
      workspace,
      approve: async () => granted,
    });
    expect(calls[0].observation.value.runtime).toBe(runtime);
  });
});

describe('memory', () => {
  test('a follow-up knows the task before, and forgets what was true of another version', async () => {
    const first = await runAgent([INSTALL, LIST, RIGHT]);
    const options = { workspace: first.workspace, history: first.result.events, task: 'And on 3?' };
    const { model } = await runAgent([['install', { packages: ['kettle@3'] }], RIGHT], options);
    const [before, after] = model.asked.map(({ messages }) => JSON.stringify(messages));
    expect(before).toMatch(/Boil water[^]*pour\(source[^]*And on 3/);
    expect(after).not.toContain('pour(source');
    expect(after).toContain('Outdated: that was about kettle@2.0.0');
  });

  test.each(['native', 'json'])('a long task fits a small context, in the %s style', async (style) => {
    const { workspace } = openWorkspace(services);
    workspace.contents.write('long.txt', Array.from({ length: 20_000 }, (_item, at) => `${at},`).join(''));
    const reads = Array.from({ length: 25 }, (_item, at) => [
      'read_file',
      { path: 'long.txt', offset: at * 3000 },
    ]);
    const script =
      style === 'json' ? reads.map(([tool, input]) => `Action: ${JSON.stringify({ tool, input })}`) : reads;
    const { model, told } = await runAgent([...script, 'Done.'], {
      workspace,
      style,
      maxTurns: 30,
      model: { contextTokens: 4096 },
    });
    for (const { messages, tools, max_tokens } of model.asked) {
      expect(JSON.stringify([messages, tools]).length / 3 + max_tokens).toBeLessThan(4096);
      expect(messages[1].content).toBe('Boil water');
    }
    expect(told(25).length).toBeGreaterThan(2000);
  });

  test('a task resumes from any of its steps, without doing one twice', async () => {
    const script = [INSTALL, LIST, RIGHT];
    const { result, workspace } = await runAgent(script);
    for (let count = 1; count < result.events.length; count++) {
      const history = result.events.slice(0, count);
      const { model } = await runAgent(script.slice(history.filter(({ type }) => type === 'reply').length), {
        task: '',
      });
      const resumed = await resume(workspace, { model: model.settings, history });
      expect(resumed.events.map(({ type }) => type)).toEqual(result.events.map(({ type }) => type));
    }
  });
});

test('the exports hold every step, and no key', async () => {
  const requests = [];
  const options = { task: `Boil, with my key ${KEY}`, onRequest: (request) => requests.push(request) };
  const { result, model } = await runAgent([429, INSTALL, RIGHT], options);
  const lines = asJsonLines(result.events);
  expect(
    lines
      .trim()
      .split('\n')
      .map((line) => agentEvent.parse(JSON.parse(line))),
  ).toEqual(result.events);
  const { spans } = asOtlp(result.events).resourceSpans[0].scopeSpans[0];
  expect(
    spans.map(({ name, parentSpanId }) => [name, spans.findIndex(({ spanId }) => spanId === parentSpanId)]),
  ).toEqual([
    ['invoke_agent touchstone', -1],
    ['chat scripted', 0],
    ['execute_tool install', 1],
    ['chat scripted', 0],
    ['verify answer', 0],
  ]);
  expect(requests.map(({ body }) => JSON.parse(body))).toEqual(model.asked);
  expect(JSON.stringify([lines, spans, requests, result])).not.toContain(KEY);
});
