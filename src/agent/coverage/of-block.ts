import { z } from 'zod';
import { jsonIfValid } from '../../core/json.ts';
import { oneLine } from '../../core/text.ts';
import { ANNOUNCES_OUTPUT, DROPPED_BY_DIFF } from '../../pasted/code.ts';
import type { Stretch } from '../../pasted/stretches.ts';
import type { CheckedCode } from './checked-code.ts';
import { isCommand, type Checked, type Standing } from './standing.ts';

const CALL_OR_STATEMENT = /[\w$\])]\(|=>|\b(import|export|require|const|let|var|await)\b/;
const DATA_LANGUAGE = /^(|te?xt|plain(text)?|output|console|log|json[c5l]?|csv)$/;
/** What a sentence or a number lacks, and a piece of code, of its options or of a command has. */
const CODE_MARK = /[{}=;<>]|[a-z][.A-Z][a-z]|\s--?[a-z]/;
/** Data that the reader is told to hand to an API may name what that API lacks. */
const OFFERS_OPTIONS = /\b(add|pass|use|set|options?|config\w*|settings?)\b/i;

/** `lead` is the text just before the block. */
export function standingOfBlock(
  { line, endLine, text, language = '' }: Stretch,
  lead: string,
  { pasted, linesOfCode, stdout, verdictAt }: Checked & CheckedCode,
): Standing {
  const lines = text.split('\n');
  const isRead = (at: number) => linesOfCode.has(line + at);
  const isTold = (each: string) =>
    !each.trim() ||
    isCommand(each) ||
    pasted.specs.includes(each.trim()) ||
    stdout.includes(each.trim()) ||
    (language === 'diff' && DROPPED_BY_DIFF.test(each));
  const left = lines.filter((each, at) => !isRead(at) && !isTold(each)).join('\n');

  const isOffered = OFFERS_OPTIONS.test(lead) && !/\b(package|tsconfig)\.json\b/.test(lead);
  const isShown = Object.values(pasted.data).some((file) => oneLine(file).includes(oneLine(left)));
  const isData =
    DATA_LANGUAGE.test(language) && ((ANNOUNCES_OUTPUT.test(lead) && !isOffered) || !CODE_MARK.test(left));
  const isComment = left.split('\n').every((each) => each.trimStart().startsWith('#'));
  const isHarmless =
    (!isOffered && jsonIfValid(z.unknown(), left) !== undefined) ||
    (!CALL_OR_STATEMENT.test(left) && (isShown || isData || isComment));
  if (left && !isHarmless) return 'unchecked';
  const first = lines.findIndex((_each, at) => isRead(at));
  return first >= 0 ? verdictAt(line + first, endLine) : left ? 'harmless' : 'told';
}
