import type { ModelMessage } from 'ai';
import { CHARS_PER_TOKEN, estimateTokens } from './tokens.ts';

/** What an old observation is compacted to, and the most that a new one may take. */
export const [COMPACT_CHARS, FULL_CHARS] = [240, 8000];

/** A piece of the conversation that is kept or forgotten as a whole, with its long texts cut to `chars`. */
export interface Memory {
  recall(chars: number): ModelMessage[];
  /** It always stays, within this share of the room. */
  pinned?: number;
}

/**
 * The memories within `room` tokens. Providers cache a prompt by its beginning, and Claude binds its reasoning to all
 * that came before. So memories are only added, until one does not fit. Then much room is made at once: the earlier
 * ones are compacted, and the oldest dropped.
 */
export function fittedTo(room: number, memories: Memory[]) {
  const charsIn = (share: number) => Math.floor(room * share * CHARS_PER_TOKEN);
  const sized = (messages: ModelMessage[]) => ({
    messages,
    tokens: messages.length && estimateTokens(messages),
  });
  const kept = memories.map(({ recall, pinned }) => sized(pinned ? recall(charsIn(pinned)) : []));
  const tokensOf = (places: Iterable<number>) => [...places].reduce((sum, at) => sum + kept[at]!.tokens, 0);
  const free = room - tokensOf(kept.keys());
  const sizes = [FULL_CHARS, ...[0.6, 0.4, 0.25, 0.12].map(charsIn)].filter((chars) => chars <= FULL_CHARS);
  const loose: number[] = [];

  for (const [at, { recall, pinned }] of memories.entries()) {
    if (pinned) continue;
    // The newest is what the model must act on, so it is cut no more than it has to be.
    const chars = sizes.find((size) => estimateTokens(recall(size)) <= free) ?? COMPACT_CHARS;
    const left = free - (kept[at] = sized(recall(chars))).tokens;
    if (tokensOf(loose) > left) {
      for (const older of loose) kept[older] = sized(memories[older]!.recall(COMPACT_CHARS));
      while (loose.length && tokensOf(loose) > left / 2) kept[loose.shift()!] = sized([]);
    }
    loose.push(at);
  }
  return kept.flatMap(({ messages }) => messages);
}
