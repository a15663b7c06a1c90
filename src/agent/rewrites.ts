import { applyChanges, changesFrom, offsetsIn } from '../core/text.ts';
import { normalized } from '../pasted/markdown.ts';
import { isError, type Edit, type Finding } from '../verify/finding.ts';

const edited = (text: string, edits: Edit[]) => applyChanges(text, changesFrom(edits, offsetsIn(text)));

/** The lines of `answer` that `edits` change, as they read afterwards. */
function linesAfter(answer: string, edits: Edit[]) {
  const text = normalized(answer);
  const lines = text.split('\n');
  return edited(text, edits)
    .split('\n')
    .filter((line) => !lines.includes(line))
    .slice(0, 3)
    .join('\n');
}

/**
 * Adds the corrected line to each suggestion. A small model cannot get from a name and a signature to an import, but it
 * can copy a line. It would copy a guess as readily, so one guess among several gets none.
 */
export const withRewrites = (text: string, found: Finding): Finding => ({
  ...found,
  suggestions: found.suggestions.map((each) =>
    each.clears &&
    each.edits &&
    (each.confidence !== 'possible' || found.suggestions.length === 1) &&
    !found.path
      ? { ...each, rewrite: linesAfter(text, each.edits) }
      : each,
  ),
});

/** The answer after the first edit that is certain, if there is one. The findings' places fit only until then. */
export function withCertainEdit(answer: string, findings: Finding[]) {
  const text = normalized(answer);
  for (const found of findings.filter((each) => isError(each) && !each.path)) {
    const certain = found.suggestions.find((each) => each.certain && each.edits);
    if (certain)
      return {
        answer: edited(text, certain.edits!),
        found: { ...found, suggestions: [certain] },
      };
  }
}
