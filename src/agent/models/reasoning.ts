import type { MetadataExtractor } from '@ai-sdk/openai-compatible';
import { z } from 'zod';

const detail = z.looseObject({ type: z.string(), index: z.number().optional() });
const delta = z.object({
  reasoning_content: z.string().nullish(),
  reasoning_details: z.array(detail).nullish(),
});
const chunk = z.object({ choices: z.tuple([z.object({ delta })], z.unknown()) });

type Detail = z.infer<typeof detail>;

/** A block of text streams in pieces under one index, with its signature last. It must go back as one. */
function append(details: Detail[], piece: Detail) {
  const last = details.at(-1);
  const field = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' }[piece.type];
  if (!field || last?.type !== piece.type || last.index !== piece.index) return details.push(piece);
  const text = `${last[field] ?? ''}${piece[field] ?? ''}`;
  Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), {
    [field]: text,
  });
}

/**
 * DeepSeek and OpenRouter refuse a tool turn without the reasoning that they sent, and other servers refuse a field
 * that they did not send. So it is kept under the very names that it came with.
 */
export const reasoningAsSent: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const sent: { reasoning_content?: string; reasoning_details?: Detail[] } = {};
    return {
      processChunk(raw) {
        const { reasoning_content: text, reasoning_details: details } =
          chunk.safeParse(raw).data?.choices[0].delta ?? {};
        if (typeof text === 'string') sent.reasoning_content = (sent.reasoning_content ?? '') + text;
        for (const piece of details ?? []) append((sent.reasoning_details ??= []), piece);
      },
      buildMetadata: () =>
        Object.keys(sent).length ? { openaiCompatible: sent as Record<string, never> } : undefined,
    };
  },
};
