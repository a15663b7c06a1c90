import { distance } from 'fastest-levenshtein';
import { DAY_MS } from '../core/limits.ts';
import { plural } from '../core/text.ts';

// The signs of a name that a model invented and somebody then registered, in any registry.

const NEW_DAYS = 30;
/** Among shorter names, almost any two are one letter apart. */
const SHORTEST_TYPO = 5;

export const UNCHECKED = 'Its age and its name could not be checked.';

export function daysSinceFirst(times: unknown[], now: number) {
  const first = Math.min(...times.map((at) => Date.parse(String(at))).filter(Number.isFinite));
  return Number.isFinite(first) ? Math.floor((now - first) / DAY_MS) : undefined;
}

const sorted = (text: string) => [...text].sort().join('');

/** The two are the same, or differ by one letter or by two swapped ones. */
export function isSlipFor(own: string, theirs: string) {
  const apart = Math.abs(own.length - theirs.length) > 1 ? Infinity : distance(own, theirs);
  const isTypo = apart === 1 || (apart === 2 && sorted(own) === sorted(theirs));
  return apart === 0 || (isTypo && theirs.length >= SHORTEST_TYPO);
}

export const signsFrom = (lookalike: string | undefined, ageDays: number | undefined) => [
  ...(lookalike
    ? [`Its name is close to the popular "${lookalike}". Check that it is the one you mean.`]
    : []),
  ...(ageDays !== undefined && ageDays < NEW_DAYS
    ? [`It is very new: first published ${plural(ageDays, 'day')} ago. Check who made it.`]
    : []),
];
