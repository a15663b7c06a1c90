import { applyChanges } from '../core/text.ts';
import type { Edit, Finding } from '../verify/finding.ts';

/** The lines of `text` that `edits` change, as they read afterwards. */
function linesAfter(text: string, edits: Edit[]) {
  const lines = text.split(/\r\n?|\n/);
  const offsetOf = (line: number, column: number) =>
    lines.slice(0, line - 1).join('\n').length + Number(line > 1) + column - 1;
  const changes = edits.map((edit) => ({
    start: offsetOf(edit.line, edit.column),
    end: offsetOf(edit.endLine, edit.endColumn),
    text: edit.text,
  }));
  return applyChanges(lines.join('\n'), changes)
    .split('\n')
    .filter((line) => !lines.includes(line))
    .slice(0, 3)
    .join('\n');
}

/** A small model cannot get from a name and a signature to an import, but it can copy a line. */
export const withRewrites = (text: string, found: Finding): Finding => ({
  ...found,
  suggestions: found.suggestions.map((each) =>
    each.clears && each.edits && !found.path ? { ...each, rewrite: linesAfter(text, each.edits) } : each,
  ),
});
