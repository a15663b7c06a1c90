import { bestMatch, isFiller, stemsOf } from './words.ts';

export interface Searchable {
  /** A dotted path. */
  name: string;
  docs?: string;
  /** Below 1 for what is less likely to be wanted: types, deprecated and private names. */
  weight?: number;
}

const DOC_CHARS = 400;

/** The entries that match the words of `query`, best first. */
export function search<T extends Searchable>(entries: T[], query: string): T[] {
  const all = stemsOf(query);
  const words = all.some((word) => !isFiller(word)) ? all.filter((word) => !isFiller(word)) : all;
  const compact = query.toLowerCase().replace(/[\s_-]/g, '');
  const phrase = ` ${all.join(' ')} `;

  function score({ name, docs = '', weight = 1 }: T) {
    const path = name.replace(/^default\./, '').split('.');
    const own = path.at(-1)!;
    const ownWords = stemsOf(own);
    const ownerWords = stemsOf(path.slice(0, -1).join(' '));
    const docWords = stemsOf(docs.slice(0, DOC_CHARS));
    const hits = words.map((word) => {
      const inName = Math.max(3 * bestMatch(word, ownWords), 1.5 * bestMatch(word, ownerWords));
      return inName + (docWords.includes(word) ? (inName ? 0.5 : 1.5) : 0);
    });
    const literal = [own, path.join('.')].some((text) => text.toLowerCase() === compact)
      ? 8
      : own.toLowerCase().includes(compact)
        ? 2
        : 0;
    const found = hits.filter(Boolean).length / (words.length || 1);
    if (!literal && found < 0.5) return 0;

    const inOrder = all.length > 1 && ` ${docWords.join(' ')} `.includes(phrase) ? 2 : 0;
    const unexplained = ownWords.filter((word) => !isFiller(word) && !bestMatch(word, words)).length;
    const total = hits.reduce((sum, hit) => sum + hit, 0) * found ** 2 + literal + inOrder;
    return (total * weight) / (1 + 0.15 * unexplained + 0.3 * (path.length - 1));
  }

  return entries
    .map((entry) => ({ entry, score: score(entry) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}
