import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { INSTALLED, RELEASES, RIGHT, withImports, WRONG } from '../support/made-up-python.js';
import { runPython } from '../support/python-runtime.js';
import { pythonServicesOn } from '../support/python-services.js';
import { openWorkspace, servicesOn } from '../support/services.js';
import { startIndex } from '../support/wheels.js';

let index, python, workspace, value;
const language = 'python';

// The first start of Python makes its snapshot, which is slow on a busy machine.
beforeAll(() => runPython(''), 180_000);
beforeAll(async () => {
  index = await startIndex(RELEASES);
  python = pythonServicesOn(index.simple);
  ({ workspace, value } = openWorkspace(servicesOn(index.url, { python })));
  await value('install', { packages: INSTALLED, language });
});
afterAll(() => index.close());

const ask = (tool, code, more) => value(tool, { code: withImports(code), language, driftWaitMs: 0, ...more });
const errorsIn = ({ findings }) => findings.filter(({ severity }) => severity === 'error');
const told = ({ verdict, findings }) => [verdict, ...findings.map(({ kind, symbol }) => `${kind} ${symbol}`)];

describe('without a run', () => {
  test.each(WRONG)('%s is refuted', async (code, kind, symbol, fix) => {
    const errors = errorsIn(await ask('check', code));
    expect(errors).toMatchObject([{ kind, symbol }]);
    if (fix) expect(errors[0].suggestions[0].name).toBe(fix);
  });

  test.each(RIGHT)('%s is left alone', async (code) => {
    expect(errorsIn(await ask('check', code))).toEqual([]);
  });

  test('only a slip of the finger is certain', async () => {
    const { findings } = await ask('check', 'kettle.Pot().emptyOut()\nkettle.Pot().empty()');
    expect(findings.map(({ suggestions }) => suggestions[0].confidence)).toEqual(['certain', 'possible']);
    expect(findings[0].suggestions[0].edits).toEqual([
      { line: 2, column: 14, endLine: 2, endColumn: 22, text: 'empty_out' },
    ]);
  });

  test('another version says when a name went, and what has its docs now', async () => {
    const [found] = errorsIn(await ask('check', 'kettle.simmer(1)', { driftWaitMs: 30_000 }));
    expect(found).toMatchObject({ drift: { change: 'removed', version: '2.0.0' }, install: 'kettle==1.0.0' });
    expect(found.suggestions[0]).toMatchObject({ name: 'stew', confidence: 'likely' });
  });

  test('only the file with the missing name is checked again with what another version tells', async () => {
    const files = {
      'meal.py': 'import bread, soup',
      'bread.py': 'import kettle',
      'soup.py': 'import kettle, no_such_pan\nkettle.simmer(1)',
    };
    workspace.contents.changeFiles(files);
    const check = vi.spyOn(python.checker, 'check');
    onTestFinished(() => {
      check.mockRestore();
      for (const path of Object.keys(files)) workspace.contents.delete(path);
    });
    const { findings } = await value('check', { path: 'meal.py', driftWaitMs: 30_000 });
    expect(findings).toMatchObject([
      { path: 'soup.py', symbol: 'simmer' },
      { path: 'soup.py', kind: 'missing-file' },
    ]);
    expect(findings[0].suggestions[0].name).toBe('stew');
    expect(check.mock.calls.flatMap(([, path, { clues }]) => (clues ? path : []))).toEqual(['soup.py']);
  });

  test('a file has no more findings than the limit, and its mistakes are among them', async () => {
    const code = `import kettle\n${'unshown\n'.repeat(LIMITS.findings + 10)}kettle.Pot().emptyOut()`;
    const { findings } = await workspace.check(
      { code: code.replace(/unshown/g, (name, at) => name + at), language },
      { skipsDrift: true },
    );
    expect([findings.length, findings[0].symbol]).toEqual([LIMITS.findings, 'emptyOut']);
  });

  test('an invented package in an install line is not taken for a file of the project', async () => {
    const code = 'pip install tea-whizzer\nimport tea_whizzer, myapp';
    const { verdict, findings } = await value('verify', { code, language });
    expect([verdict, ...findings.map(({ kind, symbol }) => [kind, symbol])]).toEqual([
      'refuted',
      ['unknown-package', 'tea_whizzer'],
      ['cannot-install', undefined],
      ['missing-file', 'myapp'],
    ]);
  });

  test('a name or a module that the code does not show withholds the verdict, unless the code is said to be whole', async () => {
    const code = 'from myapp import db\nprint(user)';
    expect(told(await ask('verify', code))).toEqual([
      'unverified',
      'missing-file myapp',
      'undeclared-name user',
    ]);
    expect(told(await ask('verify', code, { fragment: false }))).toEqual([
      'refuted',
      'unknown-package myapp',
      'unknown-name user',
    ]);
  });
});

describe('with a run', () => {
  test('the run overrules the checker about a member that it could not see', async () => {
    const answer = await ask('verify', 'vars(kettle)["wh" + "isk"] = 1\nprint(kettle.whisk)');
    expect(told(answer)).toEqual(['verified', 'untyped-member whisk']);
  });

  test('a member that only the run can deny is refuted, even where a handler hides it or nothing calls it', async () => {
    const code = `@kettle.with_handle
class Mug: pass
def later():
    return Mug.lifts
try:
    kettle.anything("Pot").empty()
except Exception:
    pass`;
    const errors = errorsIn(await ask('verify', code));
    expect(errors.map(({ symbol, suggestions }) => [symbol, suggestions[0].name])).toEqual([
      ['lifts', 'lift'],
      ['empty', 'empty_out'],
    ]);
  });

  test('a use that neither the types nor the run vouch for is not verified', async () => {
    const answer = await ask('verify', 'def later():\n    return kettle.anything("Pot").scrub()');
    expect(told(answer)).toEqual(['unverified', 'unchecked-use scrub']);
  });

  test('a handler that only gives up does not hide an invented name', async () => {
    const answer = await ask(
      'verify',
      'try:\n    from kettle import whisk\nexcept ImportError:\n    print("Install it.")',
    );
    expect(told(answer)).toEqual(['unverified', 'unchecked-use whisk']);
  });

  test('a deprecation is a finding, be it declared or only warned of', async () => {
    const answer = await ask('verify', 'kettle.steep(3)\nkettle.stir(spoon=True)');
    expect(told(answer)).toEqual(['verified', 'deprecated steep', 'deprecated spoon']);
    expect(answer.findings[0].suggestions[0].name).toBe('boil');
  });

  test('compiled code that cannot load is a gap, and no fault of the code', async () => {
    const { verdict, findings } = await ask('verify', 'import gears\ngears.mesh(3)');
    expect([verdict, findings[0].kind]).toEqual(['unverified', 'runtime-gap']);
    expect(findings[0].message).toContain('gears._core');
  });
});

describe('symbols', () => {
  test('a search in words reaches into submodules', async () => {
    const { symbols } = await value('list_symbols', {
      module: 'py-ledger',
      query: 'balance sheet',
      language,
    });
    expect(symbols[0]).toMatchObject({ name: 'balance_sheet', module: 'ledger.reports' });
  });

  test('a description has the keywords behind **kwargs', async () => {
    const { parameters } = await value('describe_symbol', { module: 'kettle', symbol: 'brew', language });
    expect(parameters.at(-1)).toMatchObject({ name: '**kwargs', options: ['spout', 'size', 'colour'] });
  });

  test('a comparison of versions names what replaces a removed name', async () => {
    const { removed } = await value('diff_versions', { name: 'kettle', from: '1', to: '2', language });
    expect(removed).toMatchObject([{ name: 'simmer', replacement: 'stew' }]);
  });
});
