import { expect, test } from 'vitest';
import { ask, resume } from '../../src/agent/ask.ts';
import { testConnection } from '../../src/agent/models/test-connection.ts';
import { INSTALL, runAgent } from '../support/agent.js';
import { answerWith, chunk, KEY, refuse, sendEvents, sendWhole } from '../support/model.js';

const RIGHT = answerWith('boil');
const sending =
  (...events) =>
  (response) => (sendEvents(response, events), response.end());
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

test('OpenAI', async () => {
  const { result, model } = await runAgent([INSTALL, RIGHT], {
    model: { provider: 'openai', name: 'gpt-5' },
  });
  expect([result.verdict, model.asked[0].max_tokens, model.asked[0].max_completion_tokens]).toEqual([
    'verified',
    undefined,
    8192,
  ]);
});

test('Anthropic', async () => {
  const message = (block, delta, stop_reason) =>
    sending(
      { type: 'message_start', message: { id: 'm', usage: { input_tokens: 7 } } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 3 } },
      { type: 'message_stop' },
    );
  const script = [
    sending({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }),
    message(
      { type: 'tool_use', id: 'toolu_1', name: 'install', input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(INSTALL[1]) },
      'tool_use',
    ),
    message({ type: 'text', text: '' }, { type: 'text_delta', text: RIGHT }, 'end_turn'),
  ];
  const { result, model, told } = await runAgent(script, { model: { provider: 'anthropic' } });
  expect([result.verdict, told(2)[0].tool_use_id]).toEqual(['verified', 'toolu_1']);
  expect(model.requests[0].headers).toMatchObject({
    'x-api-key': KEY,
    'anthropic-dangerous-direct-browser-access': 'true',
  });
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
