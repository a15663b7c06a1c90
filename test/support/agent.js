import { afterAll, onTestFinished } from 'vitest';
import { ask } from '../../src/agent/ask.ts';
import { startModel } from './model.js';
import { startRegistry } from './registry.js';
import { RELEASES } from './releases.js';
import { openWorkspace, servicesOn } from './services.js';

export const registry = await startRegistry(RELEASES);
export const services = servicesOn(registry.url);
afterAll(() => (registry.close(), services.boot.stop()));

export const INSTALL = ['install', { packages: ['kettle@2.0.0'] }];

/** One task against a scripted model. `told(n)` is the last message of request `n`, from 0. */
export async function runAgent(
  script,
  { workspace = openWorkspace(services).workspace, task = 'Boil water', refusal, ...options } = {},
) {
  const model = await startModel(script, refusal);
  onTestFinished(model.close);
  const result = await ask(workspace, task, { ...options, model: { ...model.settings, ...options.model } });
  const calls = result.events.filter(({ type }) => type === 'call');
  const codes = calls.map(({ observation }) => observation.code ?? 'ok');
  return {
    result,
    model,
    workspace,
    calls,
    codes,
    told: (turn) => model.asked[turn].messages.at(-1).content,
  };
}
