import { isUtf8 } from 'node:buffer';
import { readFileSync, writeFileSync } from 'node:fs';
import { applyChanges } from '../../core/text.ts';
import type { Edit } from '../../verify/finding.ts';
import type { PlacedFinding } from '../outcome.ts';

/** As the compiler counts lines. */
const LINE_BREAK = /\r\n?|[\n\u2028\u2029]/g;

/** Makes the edits that are certain in a file, and gives the findings that they mend. All else in it stays, byte for byte. */
export function fixFile(path: string, findings: PlacedFinding[]) {
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) return [];
  const text = bytes.toString('utf8');
  const breaks = [...text.matchAll(LINE_BREAK)];
  const starts = [
    Number(text.startsWith('\uFEFF')),
    ...breaks.map(({ index, 0: found }) => index + found.length),
  ];
  const changeOf = ({ line, column, endLine, endColumn, text: inserted }: Edit) => ({
    start: starts[line - 1]! + column - 1,
    end: starts[endLine - 1]! + endColumn - 1,
    text: inserted.replaceAll('\n', breaks[0]?.[0] ?? '\n'),
  });

  const changes: ReturnType<typeof changeOf>[] = [];
  const mended = findings.flatMap((found) => {
    const suggestion = found.severity === 'error' && found.suggestions?.find(({ certain }) => certain);
    const own = suggestion ? suggestion.edits!.map(changeOf) : [];
    const overlaps = own.some(({ start, end }) =>
      changes.some((other) => start <= other.end && other.start <= end),
    );
    if (!suggestion || overlaps) return [];
    changes.push(...own);
    return { found, name: suggestion.name };
  });
  if (changes.length) writeFileSync(path, applyChanges(text, changes));
  return mended;
}
