import MiniSearch from 'minisearch';
import { SYNONYM_GROUPS } from '../synonyms.ts';
import { stemsOf } from '../words.ts';
import type { Card } from './catalogue.ts';
import { keyWordsOf, leadOf } from './wording.ts';

const BOOSTS = { label: 1, owner: 0.5, lead: 1, docs: 0.6, told: 0.5, details: 0.3, around: 0.4 };
type Field = keyof typeof BOOSTS;

/** What a synonym, or a word that starts alike, counts for beside the word itself. */
const [SYNONYM, SAME_START] = [0.4, 0.5];
const GROUPS = SYNONYM_GROUPS.map((group) => group.flatMap(stemsOf));

function textOf(card: Card, field: Field) {
  if (field === 'owner')
    return `${card.module?.split('/').at(-1) ?? ''} ${card.name.split('.').slice(0, -1).join(' ')}`;
  return field === 'lead' ? leadOf(card) : card[field];
}

/** Each way of saying a word, with what it counts for. Names are often cut short, as `inc` is. */
function variantsOf(word: string) {
  const [stem = word] = stemsOf(word);
  const synonyms = GROUPS.filter((group) => group.includes(stem)).flat();
  const starts = [3, 4, 5, 6]
    .filter((length) => length < word.length - 1)
    .map((length) => word.slice(0, length));
  return [
    { terms: [stem], share: 1 },
    { terms: synonyms, share: SYNONYM },
    { terms: starts, share: SAME_START, fields: ['label'] },
    { terms: stem.length > 3 ? [stem] : [], share: SAME_START, prefix: true },
  ];
}

/** A BM25 index of cards. It scores each from 0 to 1 for a query. */
export function createLexicalIndex(cards: Card[]) {
  const index = new MiniSearch<number>({
    fields: Object.keys(BOOSTS),
    extractField: (at, field) => (field === 'id' ? at : textOf(cards[at]!, field as Field)),
    tokenize: stemsOf,
    searchOptions: { boost: BOOSTS, tokenize: (term) => [term], bm25: { k: 1.2, b: 0.3, d: 0.5 } },
  });
  index.addAll([...cards.keys()]);

  return (query: string) => {
    const scores = new Float32Array(cards.length);
    for (const word of keyWordsOf(query)) {
      // A word counts once, by its best variant, however many synonyms a card has for it.
      const best = new Map<number, number>();
      for (const { terms, share, ...options } of variantsOf(word))
        for (const term of terms)
          for (const { id, score } of index.search(term, options))
            best.set(id, Math.max(best.get(id) ?? 0, score * share));
      // Saying one word many times is worth less than saying another of the query's.
      for (const [at, score] of best) scores[at]! += score ** 0.5;
    }
    const top = scores.reduce((most, score) => Math.max(most, score), 0);
    return scores.map((score) => score / (top || 1));
  };
}
