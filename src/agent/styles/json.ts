import { createScanner } from 'jsonc-parser';
import { z } from 'zod';
import { messageOf } from '../../core/failure.ts';
import { fencedBlocks } from '../../pasted/markdown.ts';
import { newId, type Action } from '../events.ts';
import { inputsInBrief } from '../offered-tools.ts';
import { OBSERVATION, recallInText, type Style } from './style.ts';

const FORM = 'Action: {"tool": "NAME", "input": {...}}';
const written = z.strictObject({ tool: z.string(), input: z.unknown().optional() });

/** The label, in bold or not, or an object that has plainly been meant as an action. */
const ACTION_START = /^[ \t*]*Action[ *]*:[\s*]*(?:```\w*\s*)?|^(?:```json\s*)?(?=\{\s*"tool"\s*:)/m;

/** Up to the brace that closes the first, or all of the text if none does. */
function firstObjectIn(text: string) {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    depth += Number(first === '{') - Number(first === '}');
    if (depth <= 0) return first === '}' ? text.slice(0, scanner.getPosition()) : text;
  }
  return text;
}

function actionIn(text: string): Action {
  const id = newId(8);
  try {
    return { id, ...written.parse(JSON.parse(text)) };
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    return { id, tool: '', input: text, unreadable: `That is not a valid action (${why}). Write ${FORM}` };
  }
}

export const writeAction = ({ tool, input, unreadable }: Action) =>
  `Action: ${unreadable && !tool ? String(input) : JSON.stringify({ tool, input })}`;

/** JSON in text, for models without function calling. */
export const json: Style = {
  offer: (tools) => ({
    instructions: [
      'Tools:',
      ...tools.map((tool) => `- ${tool.name} ${inputsInBrief(tool)}: ${tool.description}`),
      `To use a tool, write one line and stop:\n${FORM}`,
      'For example: Action: {"tool": "list_symbols", "input": {"module": "some-package"}}',
      'A package is not a tool, and a program cannot call tools.',
      'You then get an Observation. A reply without an Action is your final answer.',
    ].join('\n'),
    stopSequences: [OBSERVATION],
  }),

  read({ text }) {
    // Inside a fenced block, a line that looks like an action is only code.
    const fenced = fencedBlocks(text).map(({ offsets }) => offsets);
    const start = [...text.matchAll(new RegExp(ACTION_START, 'gm'))].find(
      ({ index }) => !fenced.some(([from, to]) => index > from && index < to),
    );
    if (!start) return { text: text.trim(), actions: [] };
    const rest = text.slice(start.index + start[0].length).split(OBSERVATION)[0]!;
    return { text: text.slice(0, start.index).trim(), actions: [actionIn(firstObjectIn(rest).trim())] };
  },

  recall: recallInText(writeAction),
};
