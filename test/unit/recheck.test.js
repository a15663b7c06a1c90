import { afterAll, expect, test } from 'vitest';
import { startRegistry } from '../support/registry.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const OVEN = {
  name: 'oven',
  version: '1.0.0',
  files: {
    'index.js': 'exports.bake = (options) => options.heat; exports.warm = () => {};',
    'index.d.ts':
      'export function bake(options: { heat: number }): number;\n/** @deprecated Use bake. */\nexport function warm(): void;',
    'grill.js': 'require("./index.js").grill = () => {};',
    'grill.d.ts': "export {};\ndeclare module './index.js' { function grill(): void; }",
  },
};
const registry = await startRegistry([OVEN]);
afterAll(registry.close);

const HEAD = "import * as oven from 'oven';\n";
const DEEP = 'type Deep<T> = T extends 0 ? 0 : Deep<[T]>;\nexport let deep: Deep<1>;';

// The checker of a faultless snippet is kept for its next text, which must not show in any answer.
test('each edit of a snippet gets the findings of its own text', async () => {
  const { value } = openWorkspace(servicesOn(registry.url));
  await value('install', { packages: ['oven@1.0.0'] });
  const edits = [
    ['oven.bake({ heat: 1 });', []],
    ['const kept = oven.bake({ heat: 2 });', []],
    ['oven.bake({ heat: kept });', ['undeclared-name']],
    ['oven.bake({ heat: 3 });', []],
    ['oven.bake({ heat: 3, fan: true });', ['unknown-option']],
    ['oven.bake({ heat: 4 });', []],
    ['const options = { heat: 3, fan: true };\noven.bake(options);', ['unknown-option']],
    ['oven.warm();', ['deprecated']],
    ['oven.bake({ heat: 5 ;', ['syntax-error']],
    ["import 'oven/grill.js';\noven.grill();", []],
    ['oven.grill();', ['unknown-export']],
    ['declare global { interface Math { tau(): void } }\nMath.tau();', []],
    ['Math.tau();', ['unknown-member']],
    ['oven.bake({ heat: 6 });', []],
    ['kitchen.heat = 1;', ['undeclared-name']],
    ['oven.bake(kitchen);', ['undeclared-name']],
    ['const heat: number = 7;', []],
    ['const heat: number = 8;\noven.bake({ heat });', []],
    [DEEP, ['strictness']],
    [`${DEEP}\n// The compiler tells of a type that is too deep only once.`, ['strictness']],
  ];
  for (const [code, kinds] of edits) {
    const { findings } = await value('check', { code: HEAD + code, driftWaitMs: 0 });
    expect(
      findings.map(({ kind }) => kind),
      code,
    ).toEqual(kinds);
  }
});
