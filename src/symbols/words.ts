import { stemmer } from 'stemmer';
import { wordsOf } from '../core/text.ts';
import { SYNONYM_GROUPS } from './synonyms.ts';

const stems = new Map<string, string>();

function stem(word: string) {
  if (!stems.has(word)) stems.set(word, stemmer(word));
  return stems.get(word)!;
}

export const stemsOf = (text: string) => wordsOf(text).map(stem);

const synonyms = new Map<string, Set<string>>();
for (const group of SYNONYM_GROUPS.map((words) => words.map(stem)))
  for (const word of group) synonyms.set(word, new Set([...(synonyms.get(word) ?? []), ...group]));

/** Words that join others and say little alone. */
export const isFiller = (word: string) =>
  /^(a|an|the|of|to|in|for|by|and|or|with|from|as|at|on|is|how|do|it)$/.test(word);

/** From 0 to 1: how well one stem stands for another. */
function wordMatch(a: string, b: string) {
  if (a === b) return 1;
  if (synonyms.get(a)?.has(b)) return 0.7;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (short.length >= 3 && long.startsWith(short)) return 0.7;
  return short.length >= 4 && long.includes(short) ? 0.6 : 0;
}

export const bestMatch = (word: string, among: string[]) =>
  Math.max(0, ...among.map((other) => wordMatch(word, other)));
