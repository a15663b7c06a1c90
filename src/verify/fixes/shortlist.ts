import { clip, lastPart } from '../../core/text.ts';
import type { Passage } from '../../symbols/manual/passages.ts';
import type { Kind } from '../finding.ts';
import type { Clues } from './clues.ts';
import { REASONS, type Reason } from './reasons.ts';
import { hasSameWords } from './slips.ts';

// How candidates become a finding's suggestions, in any language. Python's worker loads this, so it must not import
// TypeScript's compiler.

const SHOWN = 3;
const QUOTE_CHARS = 180;
/** A mere likeness that scores less than this share of the best candidate is noise. */
const SHARE_OF_BEST = 0.35;

interface Offer {
  name: string;
  score: number;
  reason?: Reason;
  quote?: Passage;
}

export const isLikely = ({ reason = 'alike' }: Offer) => REASONS[reason][1];

/** Whether a finding of this kind is about a name that may be a slip of the finger. */
export const mayBeSlip = (kind: Kind) => /^unknown-(export|member|option|name)$/.test(kind);

export const byScore = (a: Offer, b: Offer) => b.score - a.score;

/** The score that a mere likeness needs among `ranked`, whose best comes first. */
export const floorAmong = (ranked: Offer[], least: number) =>
  Math.max(least, SHARE_OF_BEST * (ranked[0]?.score ?? 0));

export const firstOfEachName = <Each extends Offer>(ranked: Each[]) =>
  ranked.filter(({ name }, at) => ranked.findIndex((other) => other.name === name) === at);

export const isInSameWords = (written: string, { name }: Offer) => hasSameWords(written, lastPart(name));

/** A long line is cut so that `word` stays in it. */
function excerptOf(text: string, word: string) {
  const start = Math.max(0, text.length > QUOTE_CHARS ? text.indexOf(word) - QUOTE_CHARS / 3 : 0);
  return (start ? '…' : '') + clip(text.slice(start), QUOTE_CHARS);
}

/** A certain fix stands alone. Otherwise the best few are shown, with the package's own line on what was `written`. */
export function shortlist<Each extends Offer>(
  ranked: Each[],
  certain: Each | undefined,
  clues: Clues,
  written: string,
) {
  if (certain) return { shown: [certain], quote: undefined };
  const shown = firstOfEachName(ranked).slice(0, SHOWN);
  const quote = shown[0]?.quote ?? clues.quote;
  return { shown, quote: quote && { ...quote, text: excerptOf(quote.text, written) } };
}
