import { coverage, nameSimilarity } from '../symbols/similarity.ts';
import { stemsOf } from '../symbols/words.ts';

export interface Described {
  name: string;
  docs?: string;
  deprecated?: boolean;
}

/** From 0 to about 1: how likely someone who wrote `written` meant this, by its name and by what its docs say. */
export function likeness(written: string, { name, docs = '', deprecated }: Described) {
  const byName = nameSimilarity(written, name);
  const byDocs = docs ? coverage(stemsOf(written), stemsOf(docs)) : 0;
  // Docs that use the very name are usually saying "formerly" or "also known as".
  const named = /[a-z][A-Z]/.test(written) && docs.includes(written) ? 0.3 : 0;
  // A name says its own words, so that a good one with no docs does not lose to a longer one with some.
  const said = coverage(stemsOf(written), stemsOf(`${name} ${docs}`));
  // One word turns up in the docs of much that has nothing to do with it.
  const docsWeight = stemsOf(written).length > 1 ? 0.6 : 0.4;
  const score =
    Math.max(byName, docsWeight * byDocs ** 2) + 0.25 * Math.min(byName, said) + 0.08 * byDocs + named;
  return score * (deprecated ? 0.75 : 1) * (/^[_$~]/.test(name) && !/^[_$~]/.test(written) ? 0.5 : 1);
}
