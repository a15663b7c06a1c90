import { streamText, type FinishReason, type LanguageModel } from 'ai';
import type { Action, EventOf } from '../events.ts';
import type { Prompt } from '../next-request.ts';
import type { Activity } from '../options.ts';
import type { Redact } from '../secrets.ts';
import { ModelError, modelErrorFrom } from './errors.ts';
import type { Fit } from './fit.ts';
import { throttled } from './throttled.ts';

/** A secret may span chunks, so the text is redacted whole each time that it is shown. That costs too much for every chunk. */
const SHOW_TEXT_MS = 50;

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

/** Each provider reads only its own. */
const providerOptionsFor = ({ staleReasoning }: Fit) => ({
  // Nothing stays with OpenAI, so its reasoning comes back to us encrypted, to be sent again.
  openai: { store: false },
  anthropic: {
    cacheControl: { type: 'ephemeral' },
    ...(staleReasoning === 'server-drops' && {
      thinking: { blockBinding: { prefixMismatchBehavior: 'drop_block' } },
    }),
  },
});

/** OpenAI holds an item that is sent back under its id to the very items that followed it, which we may have trimmed. */
const withoutItemIds = <T>(kept: T): T =>
  JSON.parse(JSON.stringify(kept, (key, value: unknown) => (key === 'itemId' ? undefined : value)));

export interface Asking {
  fit: Fit;
  signal: AbortSignal;
  redact: Redact;
  onActivity(activity: Activity): void;
}

/** One streamed request. It gives a whole reply, one that `isCut` at its limit, or a `ModelError`. */
export async function requestReply(
  model: LanguageModel,
  { request }: Prompt,
  { fit, signal, redact, onActivity }: Asking,
) {
  const stream = streamText({
    model,
    ...request,
    ...(fit.withoutStop && { stopSequences: undefined }),
    providerOptions: providerOptionsFor(fit),
    abortSignal: signal,
    maxRetries: 0,
    onError() {},
  });
  const actions: Action[] = [];
  let text = '';
  let ending: FinishReason | undefined;
  const showing = throttled(SHOW_TEXT_MS, () => onActivity({ doing: 'writing', text: redact(text) }));
  try {
    for await (const part of stream.fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'reasoning-start') {
        showing.flush();
        onActivity({ doing: 'thinking' });
      }
      if (part.type === 'text-delta') {
        text += part.text;
        showing.ask();
      }
      if (part.type === 'tool-call') actions.push(actionOf(part));
      // The library says `other` both for a stream that just stops and for a reason that it does not know.
      if (part.type === 'finish' && (part.finishReason !== 'other' || part.rawFinishReason))
        ending = part.finishReason;
    }
  } catch (error) {
    throw modelErrorFrom(error, redact);
  } finally {
    showing.flush();
  }
  if (!ending || ending === 'error')
    throw new ModelError('passing', "The model's reply broke off before its end.");
  if (ending === 'content-filter')
    throw new ModelError(
      'lasting',
      "The provider's content filter stopped the reply. Word the task another way.",
    );
  const isCut = ending === 'length';
  if (!isCut && !text.trim() && !actions.length)
    throw new ModelError('passing', "The model's reply was empty.");

  const { inputTokens: input, outputTokens: output = 0 } = await stream.usage;
  // Reasoning has to be sent back with the calls that it led to.
  const { openaiCompatible } = (await stream.providerMetadata) ?? {};
  const reasoning = [
    ...(await stream.reasoning).filter(({ providerMetadata }) => providerMetadata),
    ...(openaiCompatible ? [{ text: '', providerMetadata: { openaiCompatible } }] : []),
  ].map((part) => ({ text: part.text, providerOptions: part.providerMetadata }));
  return {
    text,
    isCut,
    actions: actions.map((action) => ({
      ...action,
      providerOptions: action.providerOptions && withoutItemIds(action.providerOptions),
    })),
    reasoning: reasoning.length ? (withoutItemIds(reasoning) as Reply['reasoning']) : undefined,
    usage: input ? { input, output } : undefined,
  };
}
