import { isUtf8 } from 'node:buffer';
import { readFileSync, writeFileSync } from 'node:fs';
import { isPythonFile } from '../../core/language.ts';
import { applyChanges, changesFrom, offsetsIn } from '../../core/text.ts';
import type { PlacedFinding } from '../outcome.ts';

/** TypeScript ends a line at Unicode's separators too, and Python does not. */
const TYPESCRIPT_LINE_BREAK = /\r\n?|[\n\u2028\u2029]/g;

/** Makes the edits that are certain in a file, and gives the findings that they mend. All else in it stays, byte for byte. */
export function fixFile(path: string, findings: PlacedFinding[]) {
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) return [];
  const text = bytes.toString('utf8');
  const offsetOf = offsetsIn(text, isPythonFile(path) ? undefined : TYPESCRIPT_LINE_BREAK);
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';

  const changes: ReturnType<typeof changesFrom> = [];
  const mended = findings.flatMap((found) => {
    const suggestion = found.severity === 'error' && found.suggestions?.find(({ certain }) => certain);
    const own = suggestion ? changesFrom(suggestion.edits!, offsetOf) : [];
    const overlaps = own.some(({ start, end }) =>
      changes.some((other) => start <= other.end && other.start <= end),
    );
    if (!suggestion || overlaps) return [];
    changes.push(...own.map((change) => ({ ...change, text: change.text.replaceAll('\n', lineEnd) })));
    return { found, name: suggestion.name };
  });
  if (changes.length) writeFileSync(path, applyChanges(text, changes));
  return mended;
}
