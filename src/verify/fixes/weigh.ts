import { lastPart } from '../../core/text.ts';
import type { Passage } from '../../symbols/manual/passages.ts';
import { coverage } from '../../symbols/similarity.ts';
import { isFiller, stemsOf } from '../../symbols/words.ts';
import type { Clues } from './clues.ts';
import type { Portrait } from './portrait.ts';
import type { Reason } from './reasons.ts';

export interface Weighed {
  /** Likeness alone gives up to about 1, and the package's own word more. */
  score: number;
  reason: Reason;
  quote?: Passage;
}

/** From 0 to 1: how much of the two lists is common to both. */
function overlap(a: string[], b: string[]) {
  const [first, second] = [new Set(a), new Set(b)];
  const common = [...first].filter((each) => second.has(each)).length;
  return common && common / Math.sqrt(first.size * second.size);
}

const contentWords = (docs: string) =>
  stemsOf(docs).filter((word) => !isFiller(word) && !/^(thi|that|be|will|if|when|default)$/.test(word));

function byWord(path: string, likeness: number, { successors }: Clues): Weighed | undefined {
  const name = lastPart(path);
  const naming = successors
    .filter((each) => lastPart(each.path) === name)
    .sort((a, b) => b.weight - a.weight);
  // Of `routeOptions.url`, the part that stands where the old name stood is the first.
  const holding = successors
    .filter((each) => each.path.split('.').at(-2) === name)
    .map((each) => ({ ...each, weight: each.weight * 0.8 }));
  const [best] = [...naming, ...holding];
  if (!best) return undefined;
  const isWholePath = path.includes('.') && naming.some((each) => each.path.endsWith(path));
  const votes = Math.min(new Set(naming.map(({ quote }) => quote?.text)).size, 4);
  return {
    ...best,
    score: 0.6 + 1.2 * best.weight + 0.05 * votes + 0.3 * likeness + (isWholePath ? 0.2 : 0),
  };
}

function byResemblance(
  name: string,
  likeness: number,
  former: NonNullable<Clues['former']>,
  portray: () => Portrait,
): Weighed {
  const isNew = former.neighbours && !former.neighbours.includes(name);
  if (former.twins?.includes(name)) return { score: 0.7 + 0.5 * likeness, reason: 'twin' };
  // What stood beside the old name was something else, though it may have taken over the work.
  if (former.neighbours && !isNew) return { score: likeness * 0.9, reason: 'alike' };
  const now = portray();
  const [before, after] = [contentWords(former.docs), contentWords(now.docs)];
  const sameDocs = Math.min(before.length, after.length) >= 3 ? overlap(before, after) : 0;
  const sameParts = overlap(former.parts, now.parts) * Math.min(1, 0.2 + former.parts.length * 0.3);
  const sameType =
    former.type === now.type ? (/^(any|void|unknown|string|number|boolean)$/.test(now.type) ? 0.3 : 1) : 0;
  const spokenOf = before.length ? coverage(stemsOf(name), before) : 0;
  const signature = 0.8 * sameParts + 0.2 * sameType;
  const score =
    likeness +
    (isNew ? 0.1 + 0.15 * likeness + 0.15 * spokenOf : 0) +
    1.2 * sameDocs ** 2 +
    (isNew ? 0.7 : 0.3) * signature ** 1.5;
  return {
    score,
    reason:
      sameDocs >= 0.65
        ? 'same-docs'
        : isNew && signature >= 0.6
          ? 'same-signature'
          : isNew && likeness < 0.5
            ? 'new'
            : 'alike',
  };
}

/** How likely the real `path` is to be what a missing name meant, given how alike the two are. `portray` may be slow. */
export function weigh(path: string, likeness: number, clues: Clues, portray: () => Portrait): Weighed {
  const own = clues.former
    ? byResemblance(lastPart(path), likeness, clues.former, portray)
    : { score: likeness, reason: 'alike' as const };
  const named = byWord(path, Math.min(own.score, 1.5), clues);
  return named && named.score > own.score
    ? { score: named.score, reason: named.reason, quote: named.quote }
    : own;
}
