import { clip, oneLine } from '../../core/text.ts';
import { stretchesIn, type Stretch } from '../../pasted/stretches.ts';
import type { AnswerBlock } from '../events.ts';
import { checkedCodeIn } from './checked-code.ts';
import { standingOfBlock } from './of-block.ts';
import { standingOfSpan } from './of-span.ts';
import type { Checked } from './standing.ts';

/** Each lookup asks the compiler. Names past this many count as not checked. */
const MOST_LOOKUPS = 40;

/**
 * What became of each stretch of an answer that may be code. A stretch is `unchecked`, and withholds the answer's
 * verdict, unless it was verified or there is a reason why it cannot hold an invented API.
 */
export async function coverageOf(answer: string, given: Checked) {
  let lookups = 0;
  const checked = {
    ...given,
    ...checkedCodeIn(given.pasted),
    isReal: async (path: string) => lookups++ < MOST_LOOKUPS && given.isReal(path),
  };
  const lines = answer.split(/\r\n?|\n/);
  const leadOf = (line: number) =>
    lines
      .slice(Math.max(0, line - 5), line - 1)
      .findLast((each) => /\w/.test(each) && !/```|~~~/.test(each)) ?? '';
  // An answer without fences that is read as code is code from end to end.
  const stretches: Stretch[] =
    checked.pasted.isMarkdown || !checked.pasted.pieces.length
      ? stretchesIn(answer)
      : [{ line: 1, endLine: lines.length, text: answer, form: 'fenced' }];

  const blocks: AnswerBlock[] = [];
  const unchecked: AnswerBlock[] = [];
  for (const stretch of stretches) {
    const { line, endLine, form, text } = stretch;
    const standing =
      form === 'fenced' || form === 'indented'
        ? standingOfBlock(stretch, leadOf(line), checked)
        : await standingOfSpan(stretch, lines[line - 1]!, checked);
    if (standing === 'told') continue;
    const verdict = standing === 'harmless' || standing === 'unchecked' ? 'not-checked' : standing;
    blocks.push({ line, endLine, text: clip(oneLine(text), 120), verdict });
    if (standing === 'unchecked') unchecked.push(blocks.at(-1)!);
  }
  return { blocks, unchecked };
}
