import { fencedBlocks, type Block } from '../../pasted/markdown.ts';
import { newId, type Action } from '../events.ts';
import { CODE_ACTION, inputsInBrief, LOOKUP_TOOLS } from '../offered-tools.ts';
import { writeAction } from './json.ts';
import { OBSERVATION, recallInText, type Style } from './style.ts';

/** A block that calls `tools` can only be an action, whatever its label. */
const isAction = ({ language, meta, value }: Block) =>
  /\brun\b/.test(`${language} ${meta}`) ||
  new RegExp(`\\btools\\.(${LOOKUP_TOOLS.join('|')})\\(`).test(value);

const write = (action: Action) =>
  action.tool === CODE_ACTION.name
    ? `\`\`\`run\n${(action.input as { code: string }).code}\n\`\`\``
    : writeAction(action);

/** The model writes a block that runs in the sandbox and can call the lookup tools. */
export const code: Style = {
  offer: (tools) => ({
    instructions: [
      'To look something up or try it, write TypeScript in a ```run block and stop. You then get what it printed as an Observation.',
      'A block can import the packages that are already installed, and can await these:',
      ...tools
        .filter(({ name }) => (LOOKUP_TOOLS as readonly string[]).includes(name))
        .map((tool) => `- tools.${tool.name}(${inputsInBrief(tool)}): ${tool.description}`),
      'Print results with console.log(JSON.stringify(result)). A reply without a run block is your final answer, and cannot use tools.',
    ].join('\n'),
    stopSequences: [OBSERVATION],
  }),

  read({ text }) {
    const block = fencedBlocks(text).find(isAction);
    if (!block) return { text: text.trim(), actions: [] };
    const action = { id: newId(8), tool: CODE_ACTION.name, input: { code: block.value.trimEnd() } };
    return { text: text.slice(0, block.offsets[0]).trim(), actions: [action] };
  },

  recall: recallInText(write),
};
