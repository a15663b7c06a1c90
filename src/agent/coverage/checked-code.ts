import type { PastedCode } from '../../pasted/code.ts';

const STRING = /(['"`])(?:\\.|(?!\1).)*\1/g;
const COMMENT = /(^|\s)(\/\/.*|\/\*[^]*?\*\/)/g;
const PYTHON_COMMENT = /(^|\s)#.*/g;

export const withEmptyStrings = (code: string) => code.replace(STRING, '""');

/** The code that was verified, in the forms that each stretch of the answer is held against. */
export function checkedCodeIn({ pieces }: PastedCode) {
  const code = pieces
    .map(({ text, language }) => text.replace(language === 'python' ? PYTHON_COMMENT : COMMENT, ''))
    .join('\n');
  return {
    /** The lines of the answer, from 1, on which some of it stands. */
    linesOfCode: new Set(
      pieces.flatMap(({ text, start }) =>
        text.split('\n').flatMap((line, at) => (line.trim() ? start + at + 1 : [])),
      ),
    ),
    /** Without its comments. */
    code,
    /** Without the contents of its strings either. */
    names: withEmptyStrings(code),
  };
}

export type CheckedCode = ReturnType<typeof checkedCodeIn>;
