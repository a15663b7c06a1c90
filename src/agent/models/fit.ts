import type { ModelError } from './errors.ts';
import { contextOf, SMALLEST_CONTEXT, type ModelSettings } from './settings.ts';

/** A thinking model spends thousands of tokens before it answers. */
const OUTPUT_TOKENS = 16_384;
const FEWEST_OUTPUT_TOKENS = 2048;

/** What a server takes. Servers seldom say, so it is learnt from what they refuse. */
export interface Fit {
  contextTokens: number;
  outputTokens: number;
  /** The limit on a reply is the user's or the server's, and may not be raised. */
  isOutputFixed?: boolean;
  withoutStop?: boolean;
  /** An OpenAI address that is a proxy with chat completions alone. */
  withoutResponses?: boolean;
  /** What is done with signed reasoning once the prompt before it has changed. */
  staleReasoning?: 'server-drops' | 'left-out';
}

export const firstFit = (model: ModelSettings): Fit => ({
  contextTokens: contextOf(model),
  outputTokens: model.maxOutputTokens ?? OUTPUT_TOKENS,
  isOutputFixed: model.maxOutputTokens !== undefined,
});

export const afterCutReply = (fit: Fit): Fit =>
  fit.isOutputFixed ? fit : { ...fit, outputTokens: fit.outputTokens * 2 };

/** What to change so that the server takes the request, if there is anything. `sent` is the size of that request. */
export function changeAfter(
  { kind }: ModelError,
  fit: Fit,
  { provider }: ModelSettings,
  sent: { input: number; output: number },
): Partial<Fit> | undefined {
  if (kind === 'too-much-output' && sent.output > FEWEST_OUTPUT_TOKENS)
    return { outputTokens: 2 ** Math.ceil(Math.log2(sent.output) - 1), isOutputFixed: true };
  if ((kind === 'too-long' || kind === 'too-much-output') && fit.contextTokens > SMALLEST_CONTEXT)
    return { contextTokens: Math.max(SMALLEST_CONTEXT, Math.min(fit.contextTokens >> 1, sent.input)) };
  if (kind === 'no-stop' && !fit.withoutStop) return { withoutStop: true };
  if (kind === 'no-such-path' && provider === 'openai' && !fit.withoutResponses)
    return { withoutResponses: true };
  // Asking Claude to drop such blocks from the start would be refused by the models that do not bind them.
  if (kind === 'stale-reasoning' && fit.staleReasoning !== 'left-out')
    return { staleReasoning: provider === 'anthropic' && !fit.staleReasoning ? 'server-drops' : 'left-out' };
}
