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
  const score = Math.max(byName, 0.6 * byDocs ** 2) + 0.25 * Math.min(byName, said) + 0.08 * byDocs + named;
  return score * (deprecated ? 0.75 : 1) * (/^[_$~]/.test(name) && !/^[_$~]/.test(written) ? 0.5 : 1);
}

/** The names in a note such as "Use `z.treeifyError(err)` instead", most likely first. */
export function namesInNote(note: string) {
  const advice = note.slice(
    Math.max(0, note.search(/\b(use|replaced|renamed|favou?r|prefer|see|switch|alias)/i)),
  );
  const paths =
    advice
      .replace(/https?:\S+/g, '')
      .match(/(?<![\w$])[`'"]?[A-Za-z_$][\w$]*(?:[.#][A-Za-z_$][\w$]*)*\(?/g) ?? [];
  const looksLikeCode = (path: string, at: number) =>
    /^[`'"]|\($|[.#]|[a-z][A-Z]/.test(path) || /^(use|to|by|with|of)$/i.test(paths[at - 1] ?? '');
  return [
    ...new Set(paths.filter(looksLikeCode).map((path) => path.replace(/[`'"(]/g, '').replace('#', '.'))),
  ];
}
