import { describe, expect, test } from 'vitest';
import { specsIn } from '../../src/pasted/package-specs.ts';
import { readSamples } from '../../src/verify/contracts/samples.ts';
import { readPastedCode } from '../../src/pasted/code.ts';

const FENCE = '```';

describe('the package box', () => {
  test.each([
    'a b@2',
    'a, b@2',
    'npm i a b@2',
    '$ npm install --save-dev a "b@2" # tools',
    'pnpm add a && yarn add -D b@2',
    'npm i a \\\r\n  b@2\r\n',
    `${FENCE}sh\nnpm i a b@2 --registry https://example.test\n${FENCE}`,
    '\uFEFFa\u00a0b@2',
    'a b 2',
  ])('%j', (text) => expect(specsIn(text)).toEqual(['a', 'b@2']));

  test('keeps a range that has spaces', () => {
    expect(specsIn('a@>=1 <2 b@1 || 2')).toEqual(['a@>=1 <2', 'b@1 || 2']);
  });

  test('reads a whole package.json', () => {
    const text = JSON.stringify(
      { name: 'app', dependencies: { a: '^1' }, devDependencies: { b: 'npm:c@2' } },
      null,
      2,
    );
    expect(specsIn(`\uFEFF${text.replaceAll('\n', '\r\n')}`).sort()).toEqual(['a@^1', 'b@npm:c@2']);
    expect(() => specsIn(text.slice(0, -3))).toThrow(/not valid JSON/);
  });
});

describe('code', () => {
  test('a chat answer keeps its code on the same lines', () => {
    const answer = [
      "Here's how:",
      `${FENCE}bash`,
      'npm install a@1',
      FENCE,
      `${FENCE}ts`,
      'import a from "a";',
      FENCE,
      'Output:',
      FENCE,
      '42',
      FENCE,
    ];
    const { code, specs } = readPastedCode(answer.join('\r\n'));
    expect(code.split('\n')).toEqual(answer.map((line, at) => (at === 5 ? line : '')));
    expect(specs).toEqual(['a@1']);
  });

  test('an import that a later block repeats is kept once', () => {
    const block = `${FENCE}js\nimport a from "a";\na();\n${FENCE}\n`;
    expect(readPastedCode(block + block).code.match(/import|a\(\)/g)).toEqual(['import', 'a()', 'a()']);
  });

  test('npm: specifiers keep their columns', () => {
    const line = 'import { z } from "npm:@s/a@^3/sub"; z();';
    const { code, specs } = readPastedCode(line);
    expect(code.replace(/ +;/, ';')).toBe('import { z } from "@s/a/sub"; z();');
    expect(code.indexOf('z()')).toBe(line.indexOf('z()'));
    expect(specs).toEqual(['@s/a@^3']);
  });

  test.each([
    'const help = `\nnpm install a\n~~~js\nx\n~~~\n`;',
    `/*\n${FENCE}js\nnpm i a\n${FENCE}\n*/\nrun();`,
    'const text = "import x from \'npm:a\'";',
  ])('leaves plain code alone: %j', (code) => {
    expect(readPastedCode(code)).toMatchObject({ code, specs: [] });
  });
});

describe('samples', () => {
  test.each([
    '{"a":1}\n{"a":2}',
    '\uFEFF{"a":1}\r\n\r\n{"a":2}\r\n',
    '{\n  "a": 1\n}\n{\n  "a": 2, // edited\n}\n',
    `${FENCE}json\n{"a":1}\n{"a":2}\n${FENCE}`,
  ])('%j', (text) => expect(readSamples(text).samples).toEqual([{ a: 1 }, { a: 2 }]));

  test('names the line that is not JSON', () => {
    expect(() => readSamples('{"a":1}\n{"a":2}\n{"a":')).toThrow(/line 3/);
  });
});
