import type { ModelMessage, ToolSet } from 'ai';
import type { Action, EventOf } from '../events.ts';
import type { Provider } from '../models/settings.ts';
import type { OfferedTool } from '../offered-tools.ts';

export type Said = Pick<EventOf<'reply'>, 'text' | 'actions' | 'reasoning'>;

/** How a model is told of the tools, how it calls them, and how it hears back. */
export interface Style {
  offer(
    tools: OfferedTool[],
    provider?: Provider,
  ): { instructions?: string; tools?: ToolSet; stopSequences?: string[] };
  /** A reply without actions is the answer. */
  read(reply: Said): Said;
  /** A finished step, with one observation for each action. An answer has neither. */
  recall(step: Said, observations: string[]): ModelMessage[];
}

/** Left to go on, a model would invent the result of its own action. */
export const OBSERVATION = '\nObservation:';

export const recallInText =
  (write: (action: Action) => string): Style['recall'] =>
  ({ text, actions }, observations) => [
    { role: 'assistant', content: [text, ...actions.map(write)].filter(Boolean).join('\n') },
    ...observations.map((each) => ({ role: 'user' as const, content: `${OBSERVATION} ${each}`.trim() })),
  ];
