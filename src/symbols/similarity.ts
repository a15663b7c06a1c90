import { distance } from 'fastest-levenshtein';
import { bestMatch, isFiller, stemsOf } from './words.ts';

const weightOf = (word: string) => (isFiller(word) || word === 'get' ? 0.3 : 1);

/** The share of `words` that `among` accounts for. */
export function coverage(words: string[], among: string[]) {
  const total = words.reduce((sum, word) => sum + weightOf(word), 0);
  return total && words.reduce((sum, word) => sum + weightOf(word) * bestMatch(word, among), 0) / total;
}

/** From 0 to 1: how likely someone who wrote `written` meant `real`, by spelling, word parts and synonyms. */
export function nameSimilarity(written: string, real: string) {
  const [a, b] = [written, real].map((name) => name.toLowerCase().replace(/[_-]/g, '')) as [string, string];
  if (a === b) return 1;
  const spelling = 1 - distance(a, b) / Math.max(a.length, b.length);
  const [writtenWords, realWords] = [stemsOf(written), stemsOf(real)];
  // Joined, because `oneOf` and `oneof`, or `ignoreCase` and `nocase`, split differently.
  const whole = bestMatch(stemsOf(a)[0] ?? a, stemsOf(b).slice(0, 1));
  const parts = 0.55 * coverage(writtenWords, realWords) + 0.45 * coverage(realWords, writtenWords);
  return (
    0.95 *
    Math.max(
      spelling >= 0.7 ? spelling : 0.6 * spelling,
      parts + 0.08 * spelling * (1 - parts),
      // Stems hide that `refill` has `fill` in it.
      Math.min(a.length, b.length) >= 4 && spelling >= 0.6 && (a.includes(b) || b.includes(a)) ? 0.6 : 0,
      whole >= 0.7 && realWords.length === 1 ? 0.7 : 0,
    )
  );
}

/** The few of `names` that look most like `written`. */
export const closestNames = (written: string, names: Iterable<string>, count = 3, floor = 0.35) =>
  [...names]
    .map((name) => ({ name, score: nameSimilarity(written, name) }))
    .filter(({ score }) => score >= floor)
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ name }) => name);

/** Entry points ranked against one that does not exist. The last part of a path says the most. */
export function closestEntryPoints(written: string, entries: string[], packageName: string, count = 3) {
  const partsOf = (specifier: string) =>
    specifier
      .slice(packageName.length + 1)
      .replace(/(\/index)?\.[cm]?[jt]s$/, '')
      .split('/');
  const wanted = partsOf(written);
  const scored = entries.map((entry) => {
    const parts = partsOf(entry);
    const last = nameSimilarity(wanted.at(-1)!, parts.at(-1)!);
    const whole = nameSimilarity(wanted.join('/'), parts.join('/'));
    const sameFolder = wanted.slice(0, -1).join() === parts.slice(0, -1).join() ? 0.15 : 0;
    const spelling = 1 - distance(written, entry) / Math.max(written.length, entry.length);
    return { entry, score: last + 0.5 * whole + sameFolder + 0.2 * spelling };
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ entry }) => entry);
}
