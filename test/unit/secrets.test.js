import { expect, test } from 'vitest';
import { redactor, secretsOf } from '../../src/agent/secrets.ts';
import { runAgent, services } from '../support/agent.js';
import { chunk, KEY, refuse, startModel } from '../support/model.js';
import { sending } from '../support/providers.js';
import { openWorkspace } from '../support/services.js';

async function everythingFrom(script, options) {
  const requests = [];
  const { result, model } = await runAgent(script, {
    ...options,
    onRequest: (request) => requests.push(request),
  });
  return { model, result, text: JSON.stringify([result, requests, model.asked]) };
}

test.each([
  ['short', 'sk-1234', 'sk-1234'],
  ['typed with Bearer', ' Bearer sk-abcdef', 'sk-abcdef'],
  ['spelled with quotes', 'ab"cd\\ef-0123', 'ef-0123'],
])('a key that is %s is in no event or request', async (_name, apiKey, telling) => {
  const { text } = await everythingFrom([401], { task: `My key is ${apiKey}.`, model: { apiKey } });
  expect([text.includes('[key]'), text.includes(telling)]).toEqual([true, false]);
});

test("a vendor's key is known by its form, although it was never entered", async () => {
  const other = `sk-proj-${'a1'.repeat(30)}`;
  expect((await everythingFrom(['No.'], { task: `Use ${other}` })).text).not.toContain('a1a1');
});

test('a reply is shown to its end without a key that spans its chunks, and not anew for each chunk', async () => {
  const filler = '.'.repeat(500);
  const chunks = [...`${filler} ${KEY} End`].map((content) => chunk({ content }));
  const shown = [];
  await runAgent([sending(...chunks, chunk({}, 'stop'))], {
    onActivity: ({ doing, text }) => doing === 'writing' && shown.push(text),
  });
  expect([shown[1], shown.at(-1)]).toEqual(['.', `${filler} [key] End`]);
  expect(shown.length).toBeLessThan(chunks.length / 2);
});

test('a password in the address is sent as a header, and is in no event', async () => {
  const server = await startModel([(response) => refuse(401, { message: 'Not hunter@2' })(response)]);
  const baseURL = server.settings.baseURL.replace('//', '//me:hunter%402@');
  const { text } = await everythingFrom([], { model: { baseURL, apiKey: '' } }).finally(server.close);
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa('me:hunter@2')}`);
  expect(text).not.toMatch(/hunter|bWU6/);
});

test('no piece of a key is left where a text was clipped', async () => {
  const { workspace } = openWorkspace(services);
  workspace.contents.write('long.txt', `${'x'.repeat(1000)}${KEY}`.repeat(3));
  const pages = [700, 705, 710].flatMap((size) => [
    ['read_file', { path: 'long.txt', offset: 1009 }],
    ['read_file', { path: 'long.txt', maxChars: size + 510 }],
  ]);
  const clipped = refuse(401, { message: `${'x'.repeat(285)}${KEY}` });
  const { text } = await everythingFrom([...pages, clipped], { workspace });
  expect(text).not.toMatch(/sk-test-|0123456789/);
});

test.each(['x', 'ollama', 'EMPTY'])('the stand-in %s is left in ordinary text', (apiKey) => {
  expect(redactor(secretsOf({ apiKey }))(`const x = ollama(EMPTY)`)).toBe('const x = ollama(EMPTY)');
});

test.each(['sk-no-key-required', 'team-7-key-required'])(
  'no ordinary word is taken for a piece of %s',
  (apiKey) => {
    expect(redactor(secretsOf({ apiKey }))({ required: 'required' })).toEqual({ required: 'required' });
  },
);

test('a short key is taken out only as a whole word', () => {
  expect(redactor(secretsOf({ apiKey: 'sk-12' }))('task-12, sk-123 and KEY=sk-12')).toBe(
    'task-12, sk-123 and KEY=[key]',
  );
});
