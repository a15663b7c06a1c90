import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ask } from '../../src/agent/ask.ts';
import { startModel } from '../support/model.js';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry(RELEASES);
const services = servicesOn(registry.url);
afterAll(() => (registry.close(), services.boot.stop()));

const INSTALL = ['install', { packages: ['kettle@2.0.0'] }];
const answer = (name) =>
  `I verified this.\n\`\`\`ts\nimport { ${name} } from 'kettle';\nconsole.log(${name}(1));\n\`\`\``;

async function run(script, options) {
  const model = await startModel(script);
  onTestFinished(model.close);
  const result = await ask(openWorkspace(services).workspace, 'Boil water', {
    model: model.settings,
    ...options,
  });
  return { result, model, lastSent: (turn) => model.asked[turn].messages.at(-1).content };
}

test('installs, looks up and answers with a verdict', async () => {
  const { result, model, lastSent } = await run([
    INSTALL,
    ['list_symbols', { module: 'kettle' }],
    answer('boil'),
  ]);
  expect(result).toMatchObject({
    stopReason: 'answered',
    verdict: 'verified',
    versions: ['kettle@2.0.0'],
    turns: 3,
  });
  expect(lastSent(2)).toContain('boil(litres: number');
  expect(
    model.asked[0].tools.find((tool) => tool.function.name === 'verify').function.parameters
      .additionalProperties,
  ).toBe(false);
});

test('an invented answer goes back with the real signature', async () => {
  const { result, lastSent } = await run([INSTALL, answer('boyl'), answer('boil')]);
  expect(lastSent(2)).toMatch(/no export "boyl"[^]*Real: boil\(litres/);
  expect(result.verdict).toBe('verified');
});

test('a model that insists is not believed', async () => {
  expect((await run([INSTALL, answer('boyl')], { maxTurns: 3 })).result).toMatchObject({
    verdict: 'refuted',
    turns: 3,
  });
});

test('bad calls get structured observations', async () => {
  const { lastSent } = await run([
    ['browse', {}],
    ['install', { package: 'kettle' }],
    ['install', '{"packages": ['],
    'I give up.',
  ]);
  expect([1, 2, 3].map((turn) => JSON.parse(lastSent(turn)).code)).toEqual([
    'UNKNOWN_TOOL',
    'INVALID_INPUT',
    'INVALID_INPUT',
  ]);
});

test('an answer without code has no verdict', async () => {
  expect((await run(['Use a kettle.'])).result).toEqual({
    stopReason: 'answered',
    answer: 'Use a kettle.',
    turns: 1,
  });
});

test('stops at the turn limit', async () => {
  const { result, model } = await run([['list_files', {}]], { maxTurns: 2 });
  expect([result.stopReason, model.asked.length]).toEqual(['turn-limit', 2]);
});

test('a refused key is told at once, and not repeated', async () => {
  const { result } = await run([401]);
  expect(result).toMatchObject({
    stopReason: 'model-error',
    message: expect.stringContaining('refused the key'),
  });
  expect(result.message).not.toContain('sk-test-key');
});
