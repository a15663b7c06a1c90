import { readPastedPython } from '../../pasted/python/python-code.ts';
import { masked, statementsIn } from '../../pasted/python/statements.ts';
import type { LanguageTools } from '../language-tools.ts';
import { placesIn } from './margins.ts';

/** An import goes before the first statement of its block, but after a docstring and what must come first. */
export const importEdits: LanguageTools['importEdits'] = async ({ contents }, { path }, line, symbol) => {
  const { pieces, margins } = readPastedPython(contents.get().files[path]!);
  const { text, start, end } = pieces.findLast((piece) => piece.start < line) ?? pieces[0]!;
  const statements = statementsIn(text);
  const name = symbol.import.split(' ').at(-1)!;
  if (statements.some(({ kind, binds }) => kind === 'import' && binds.includes(name)))
    return { edits: [], writtenAs: name };
  const lines = masked(text).split('\n');
  const first = statements.find((each) => !/^("|from __future__ )/.test(lines[each.start]!));
  const at = first
    ? { line: start + first.start + 1, column: 1 }
    : { line: end, column: lines.at(-1)!.length + 1 };
  const statement = at.column > 1 ? `\n${symbol.import}` : `${symbol.import}\n`;
  return {
    edits: [
      placesIn(margins, 1).editInText({ ...at, endLine: at.line, endColumn: at.column, text: statement }),
    ],
  };
};
