import type { Position, Range } from '../../symbols/project.ts';
import type { Edit, RawFinding } from '../../verify/finding.ts';

/** Carries places between a program and the text that it was cut from, whose lines start with `margins`. */
export function placesIn(margins: string[], firstLine: number) {
  const marginOf = (line = 0) => margins[line - 1] ?? '';

  function inText<Placed extends Partial<Range>>(placed: Placed): Placed {
    const { line, column, endLine = line, endColumn } = placed;
    return {
      ...placed,
      ...(column && { column: column + marginOf(line).length }),
      ...(endColumn && { endColumn: endColumn + marginOf(endLine).length }),
    };
  }

  function editInText(edit: Edit): Edit {
    // The start of a program is not the start of the answer that shows it.
    const isAbove = edit.text && edit.endLine < firstLine && edit.column === 1 && edit.endColumn === 1;
    const moved = isAbove ? { ...edit, line: firstLine, endLine: firstLine } : edit;
    return { ...inText(moved), text: moved.text.replaceAll('\n', `\n${marginOf(moved.line)}`) };
  }

  return {
    inText,
    editInText,
    inProgram: ({ line, column }: Position) => ({
      line,
      column: Math.max(1, column - marginOf(line).length),
    }),
    findingInText: (found: RawFinding): RawFinding => ({
      ...inText(found),
      suggestions: found.suggestions.map((each) =>
        each.edits ? { ...each, edits: each.edits.map(editInText) } : each,
      ),
    }),
  };
}
