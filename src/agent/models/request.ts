import { streamText, type LanguageModel } from 'ai';
import type { Action, EventOf } from '../events.ts';
import type { Prompt } from '../memory.ts';
import { ModelError, modelErrorFrom } from './errors.ts';

type Reply = EventOf<'reply'>;

function actionOf(call: {
  toolCallId: string;
  toolName: string;
  input: unknown;
  providerMetadata?: unknown;
}): Action {
  const { toolCallId: id, toolName: tool, input } = call;
  // The library hands over as text what it could not parse.
  const unreadable =
    typeof input === 'string' ? `The arguments of ${tool} are not a JSON object.` : undefined;
  return { id, tool, input, unreadable, providerOptions: call.providerMetadata as Action['providerOptions'] };
}

/** One streamed request. It gives a whole reply or throws a `ModelError`: half of one is never acted on. */
export async function requestReply(
  model: LanguageModel,
  { request }: Prompt,
  abortSignal: AbortSignal,
  onText: (soFar: string) => void,
) {
  const stream = streamText({ model, ...request, abortSignal, maxRetries: 0, onError() {} });
  const actions: Action[] = [];
  let text = '';
  let ended = false;
  try {
    for await (const part of stream.fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') onText((text += part.text));
      if (part.type === 'tool-call') actions.push(actionOf(part));
      if (part.type === 'finish') ended = part.finishReason !== 'error' && part.rawFinishReason !== undefined;
    }
  } catch (error) {
    throw modelErrorFrom(error);
  }
  if (!ended) throw new ModelError('passing', "The model's reply broke off before its end.");
  if (!text.trim() && !actions.length) throw new ModelError('passing', "The model's reply was empty.");

  const { inputTokens: input, outputTokens: output = 0 } = await stream.usage;
  // Signed reasoning has to be sent back with the calls that it led to.
  const signed = (await stream.reasoning).filter(({ providerMetadata }) => providerMetadata);
  const reasoning = signed.map((part) => ({ text: part.text, providerOptions: part.providerMetadata }));
  return {
    text,
    actions,
    reasoning: reasoning.length ? (reasoning as Reply['reasoning']) : undefined,
    usage: input ? { input, output } : undefined,
  };
}
