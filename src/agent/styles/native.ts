import { jsonSchema, type ModelMessage } from 'ai';
import type { Action } from '../events.ts';
import type { Style } from './style.ts';

/** Providers refuse a history that holds a malformed call. Its observation still says what was wrong with it. */
const callIn = ({ id, tool }: Action) => ({
  toolCallId: id,
  toolName: tool.replace(/[^\w-]/g, '_').slice(0, 64) || 'unreadable',
});
const inputIn = ({ input }: Action) =>
  typeof input === 'object' && input && !Array.isArray(input) ? input : {};

/** A compatible server has its reasoning in fields of the message, and not as a part of its content. */
const isOfMessage = ({ providerOptions }: { providerOptions?: object }) =>
  Boolean(providerOptions && 'openaiCompatible' in providerOptions);

/** The provider's own function calling. */
export const native: Style = {
  // Declared without `execute` or validation: the table checks each call, and words what is wrong with it.
  offer: (tools, provider) => ({
    tools: Object.fromEntries(
      tools.map(({ name, description, schema }) => [
        name,
        // Left to itself, OpenAI's Responses API makes every optional input a required one.
        {
          description,
          inputSchema: jsonSchema(schema as object),
          ...(provider === 'openai' && { strict: false }),
        },
      ]),
    ),
  }),

  read: ({ text, actions }) => ({ text: text.trim(), actions }),

  recall: ({ text, actions, reasoning = [] }, observations) => [
    {
      role: 'assistant',
      providerOptions: reasoning.find(isOfMessage)?.providerOptions,
      content: [
        ...reasoning
          .filter((part) => !isOfMessage(part))
          .map((part) => ({ type: 'reasoning' as const, ...part })),
        ...(text ? [{ type: 'text' as const, text }] : []),
        ...actions.map((action) => ({
          type: 'tool-call' as const,
          ...callIn(action),
          input: inputIn(action),
          providerOptions: action.providerOptions,
        })),
      ],
    },
    ...actions.map((action, at): ModelMessage => ({
      role: 'tool',
      content: [
        { type: 'tool-result', ...callIn(action), output: { type: 'text', value: observations[at]! } },
      ],
    })),
  ],
};
