import { describe, expect, test } from 'vitest';
import { ask, resume } from '../../src/agent/ask.ts';
import { figuresOf } from '../../src/agent/figures.ts';
import { canResume } from '../../src/agent/progress.ts';
import { testConnection } from '../../src/agent/models/test-connection.ts';
import { INSTALL, runAgent } from '../support/agent.js';
import { answerWith, chunk, KEY, refuse, sendEvents, sendWhole } from '../support/model.js';
import { claude, llamaCpp, openai, reasoner, sending, shortReplies } from '../support/providers.js';

const RIGHT = answerWith('boil');
const HALF = chunk({ content: 'Use boyl' });

test.each([
  ['429', 429],
  ['529', 529],
  ['a stream that ends midway', sending(HALF)],
  [
    'a connection lost midway',
    (response) => (sendEvents(response, [HALF]), setTimeout(() => response.destroy(), 20)),
  ],
  ['an error inside a 200', sending(HALF, { error: { code: 502, message: 'Upstream' } })],
])('tries again after %s', async (_name, fault) => {
  const { result } = await runAgent([fault, 'Whole.']);
  expect(result).toMatchObject({ stopReason: 'answered', answer: 'Whole.', turns: 1 });
  expect(result.events[1].type).toBe('retry');
});

test.each([
  [401, 'refused the key'],
  [402, 'credit'],
  [refuse(429, { message: 'Check your plan', code: 'insufficient_quota' }), 'quota'],
  [refuse(400, { message: 'tiny does not support tools' }), 'JSON action style'],
])('gives up at once: %#', async (fault, cause) => {
  const { result, model } = await runAgent([fault]);
  expect([result.stopReason, model.asked.length]).toEqual(['model-error', 1]);
  expect(result.message).toContain(cause);
  expect(JSON.stringify(result)).not.toContain(KEY);
});

test('an outage opens the breaker; once the server is back, the task resumes', async () => {
  const { result, model, workspace } = await runAgent([INSTALL, 529, 529, 529, 529, 529, RIGHT]);
  const options = { model: model.settings, history: result.events };
  expect([result.stopReason, model.asked.length]).toEqual(['model-unavailable', 5]);
  await resume(workspace, options);
  expect([(await ask(workspace, 'Again', options)).message, model.asked.length]).toEqual([
    expect.stringContaining('left alone'),
    6,
  ]);
  expect(await testConnection(workspace, model.settings)).toMatchObject({
    outcome: 'connected',
    models: ['scripted'],
  });
  expect(await resume(workspace, options)).toMatchObject({ verdict: 'verified', turns: 2 });
});

test('a context that proves too small is given a shorter prompt', async () => {
  const { result, model } = await runAgent([
    refuse(400, { message: 'the request exceeds the available context size' }),
    'Whole.',
  ]);
  expect(result.stopReason).toBe('answered');
  expect(model.asked.map(({ tools }) => tools.length > 5)).toEqual([true, false]);
});

test('a server that cannot stream is understood', async () => {
  const whole = (response) => sendWhole(response, ['list_files', {}], 'a');
  expect((await runAgent([whole, 'Done.'])).codes).toEqual(['ok']);
});

const LIST = ['list_symbols', { module: 'kettle' }];

describe('OpenAI', () => {
  const model = { provider: 'openai', name: 'gpt-5' };

  test('gets tools through the Responses API, with its reasoning back and nothing stored', async () => {
    const { result, model: server } = await runAgent([INSTALL, RIGHT].map(openai.reply), {
      model,
      refusal: openai.refusal,
    });
    expect([result.verdict, server.refused]).toEqual(['verified', []]);
    expect(server.asked[1]).toMatchObject({
      store: false,
      include: ['reasoning.encrypted_content'],
      max_output_tokens: 16_384,
    });
    expect(server.asked[1].input).toContainEqual({
      type: 'reasoning',
      encrypted_content: 'sealed',
      summary: [],
    });
    expect(server.asked[1].tools.every(({ strict }) => strict === false)).toBe(true);
  });

  test.each([
    ['by its own name', model, openai.reply(RIGHT)],
    ['as a compatible server', {}, RIGHT],
  ])('gets no stop sequence %s', async (_name, given, reply) => {
    const options = { model: given, style: 'json', refusal: openai.refusal };
    expect((await runAgent([reply], options)).result.turns).toBeGreaterThan(0);
  });

  test('behind a proxy that has only chat completions still works', async () => {
    const refusal = (_body, { url }, response) =>
      url.endsWith('/responses') && refuse(404, { message: 'Not found' })(response);
    expect((await runAgent([INSTALL, RIGHT], { model, refusal })).result.verdict).toBe('verified');
  });
});

describe('Claude', () => {
  const options = { model: { provider: 'anthropic' }, refusal: claude.refusal };

  test('is sent the same beginning in every turn and follow-up, and may cache it', async () => {
    const overloaded = sending({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } });
    const lookups = Array.from({ length: 9 }, (_item, limit) => [
      'list_symbols',
      { module: 'kettle', limit: limit + 1 },
    ]);
    const script = [overloaded, ...[INSTALL, ...lookups, answerWith('boyl'), RIGHT].map(claude.reply)];
    const { result, model, workspace } = await runAgent(script, { ...options, maxTurns: 20 });
    expect([result.verdict, model.refused, model.asked[1].cache_control]).toEqual([
      'verified',
      [],
      { type: 'ephemeral' },
    ]);
    expect(JSON.stringify(model.asked.at(-1).messages).match(/"signature"/g)).toHaveLength(11);
    expect(model.requests[0].headers).toMatchObject({
      'x-api-key': KEY,
      'anthropic-dangerous-direct-browser-access': 'true',
    });
    const next = await runAgent([LIST, RIGHT].map(claude.reply), {
      ...options,
      workspace,
      history: result.events,
      task: 'Again',
    });
    expect([next.result.verdict, next.model.refused]).toEqual(['verified', []]);
  });

  test('is asked to drop the thinking that no longer fits, once the prompt has had to change', async () => {
    const script = [INSTALL, LIST, ['install', { packages: ['kettle@3'] }], LIST, RIGHT].map(claude.reply);
    const { result, model } = await runAgent(script, options);
    expect([result.verdict, model.refused.length]).toEqual(['verified', 1]);
  });
});

const detail = (more) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
test.each([
  [
    'DeepSeek',
    [{ reasoning_content: 'Let me ' }, { reasoning_content: 'see.' }],
    'reasoning_content',
    'Let me see.',
  ],
  [
    'OpenRouter',
    [detail({ text: 'Let me ' }), detail({ text: 'see.' }), detail({ signature: 'signed' })],
    'reasoning_details',
    detail({ text: 'Let me see.', signature: 'signed' }).reasoning_details,
  ],
  ['a server that takes none back', [{ reasoning: 'Let me see.' }], 'reasoning_content', undefined],
])('%s gets its reasoning as it sent it', async (_name, deltas, field, whole) => {
  const { reply, refusal } = reasoner(deltas, field, whole);
  expect((await runAgent([reply(INSTALL), RIGHT], { refusal })).result.verdict).toBe('verified');
});

test('llama.cpp can make a grammar of the tools, and a reply has the context that the prompt leaves', async () => {
  const { result } = await runAgent(['Whole.'], { refusal: llamaCpp });
  const { model } = await runAgent(['Whole.'], { model: { provider: 'llamacpp' } });
  expect([result.stopReason, model.asked[0].max_tokens > 3000]).toEqual(['answered', true]);
});

test('a server with a lower limit for replies is asked for less', async () => {
  const { result, model } = await runAgent(['Whole.'], { refusal: shortReplies });
  expect([result.stopReason, model.asked[0].max_tokens]).toEqual(['answered', 8192]);
});

test('a server that counts the reply as context is asked for less, and keeps all its tools', async () => {
  const full = refuse(400, {
    message:
      "This model's maximum context length is 16384 tokens (3068 in the messages, 16384 in the completion).",
  });
  const { model } = await runAgent([full, 'Whole.']);
  expect([model.asked[1].max_tokens, model.asked[1].tools]).toEqual([8192, model.asked[0].tools]);
});

test("one server's reasoning is left out for another that refuses it", async () => {
  const first = await runAgent([reasoner([{ reasoning_content: 'Hm' }]).reply(INSTALL), 'Done.']);
  const refusal = (body, _request, response) =>
    JSON.stringify(body).includes('reasoning_content') &&
    refuse(400, { message: "property 'reasoning_content' is unsupported" })(response);
  expect((await runAgent(['Whole.'], { history: first.result.events, refusal })).result.answer).toBe(
    'Whole.',
  );
});

describe('a reply that is cut off', () => {
  const cut = (delta) => sending(chunk(delta), chunk({}, 'length'));

  test.each([[{ content: RIGHT }], [{ reasoning_content: 'Hm' }]])(
    'is no answer, and the next has more room: %j',
    async (delta) => {
      const { result, model, told } = await runAgent([cut(delta), 'Whole.'], {
        model: { contextTokens: 100_000 },
      });
      expect(result).toMatchObject({ answer: 'Whole.', turns: 2 });
      expect([told(1), model.asked.map((body) => body.max_tokens)]).toEqual([
        expect.stringContaining('cut off'),
        [16_384, 32_768],
      ]);
    },
  );

  test('three times ends the task without a verdict', async () => {
    const { result } = await runAgent([INSTALL, cut({ content: RIGHT })]);
    expect([result.stopReason, result.verdict, result.turns]).toEqual(['token-limit', undefined, 4]);
  });
});

test.each([
  ['did not begin its reply', () => {}],
  ['did not begin its reply', (response) => response.writeHead(200).flushHeaders()],
  [
    'sent nothing but keep-alives',
    (response) => {
      const beat = setInterval(() => response.write(': PROCESSING\n\n'), 50);
      response.writeHead(200).on('close', () => clearInterval(beat));
    },
  ],
  ['began its reply, and then sent nothing', (response) => sendEvents(response, [HALF])],
])('a server that %s is given up on, and the task resumes', async (cause, hang) => {
  const limits = { maxFirstChunkMs: 500, maxChunkMs: 500 };
  const { result, model, workspace } = await runAgent([hang, 'Whole.'], limits);
  expect([result.stopReason, result.message, canResume(result.events)]).toEqual([
    'model-unavailable',
    expect.stringContaining(cause),
    true,
  ]);
  expect(figuresOf(result.events).ms).toBeGreaterThan(400);
  expect((await resume(workspace, { model: model.settings, history: result.events })).answer).toBe('Whole.');
});

test.each([
  [{ maxTurns: 0 }, 'The limit of turns must be at least 1.'],
  [{ maxTokens: 1.5 }, 'The limit of tokens must be a whole number.'],
  [{ maxMs: -1 }, 'The time limit must be more than zero.'],
  [{ model: { contextTokens: 5 } }, 'The context must be at least 2,048 tokens.'],
  [{ model: { baseURL: 'localhost:1' } }, "The model's address must start with http:// or https://."],
  [
    { model: { baseURL: 'http://127.0.0.1/v1?key=1' } },
    'The model\'s address must end before its "?". Give a key as the API key.',
  ],
  [{ model: { name: ' ' } }, "The model's name is empty."],
])('the settings %j are refused in plain words', async (options, message) => {
  expect((await runAgent([], options)).result).toMatchObject({ stopReason: 'invalid-input', message });
});

test('Gemini gets its thought signature back, and its wait is heeded', async () => {
  const reply = (part) =>
    sending({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] });
  const script = [
    refuse(429, {
      code: 429,
      message: 'Slow down',
      status: 'RESOURCE_EXHAUSTED',
      details: [{ retryDelay: '0.025s' }],
    }),
    reply({ functionCall: { name: 'install', args: INSTALL[1] }, thoughtSignature: 'signed' }),
    reply({ text: RIGHT }),
  ];
  const { result, model } = await runAgent(script, { model: { provider: 'gemini' } });
  expect([result.verdict, result.events[1].waitMs]).toEqual(['verified', 25]);
  expect(model.asked[2].contents[1].parts[0].thoughtSignature).toBe('signed');
  expect(model.requests[0].headers['x-goog-api-key']).toBe(KEY);
});
