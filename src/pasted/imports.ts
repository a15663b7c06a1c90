import jsTokens from 'js-tokens';

/** A module's name as the code writes it. `start` is the place of its opening quote. */
export interface Specifier {
  text: string;
  start: number;
}

const BEFORE_SPECIFIER = /(?<!\. )\b(from|import|import \(|require \()$/;

/** The modules that code names, also in JSDoc types. A lexer finds them in pieces that no parser would take. */
export function* specifiersAt(code: string): Generator<Specifier> {
  let recent: string[] = [];
  let start = 0;
  for (const { type, value } of jsTokens(code)) {
    if (type === 'StringLiteral' && BEFORE_SPECIFIER.test(recent.join(' ')))
      yield { text: value.slice(1, -1), start };
    if (type === 'MultiLineComment' && /@import\b|\{[^}]*\bimport\(/.test(value))
      for (const inner of specifiersAt(value.slice(2))) yield { ...inner, start: start + 2 + inner.start };
    if (!/Comment|WhiteSpace|LineTerminator/.test(type)) recent = [...recent.slice(-2), value.slice(0, 10)];
    start += value.length;
  }
}

export const specifiersIn = (code: string) => [...specifiersAt(code)].map(({ text }) => text);
