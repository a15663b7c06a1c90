import { clip, wordsOf } from '../../core/text.ts';
import type { Card } from './catalogue.ts';

const PASSAGE_CHARS = 160;

/** They say how a question is put, and nothing of what it is about. */
const STOP_WORDS = new Set(
  'a an the of to in into for by and or with from as at on is are be it its this that how do does can i my me you your we so such there'.split(
    ' ',
  ),
);

/** The words of a text that carry its meaning, once each. */
export function keyWordsOf(text: string) {
  const words = [...new Set(wordsOf(text))];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return telling.length ? telling : words;
}

/** The first sentence that explains a name. */
export const leadOf = ({ docs, told }: Card) =>
  clip((docs || told).split(/(?<=[a-z)]\.)\s+(?=[A-Z])/)[0]!, 200);

/** What the model reads of a name. Its time goes by the length, and the start of a comment says most. */
export function passageOf({ name, label, module, docs, told, around }: Card) {
  const owner =
    name
      .replace(/^default\./, '')
      .split('.')
      .at(-2) ??
    module?.split('/').at(-1) ??
    '';
  const title = [...new Set(wordsOf(`${owner} ${label}`))].join(' ');
  const text = [docs, told !== docs && told, around].filter(Boolean).join(' ').trim();
  return text ? `${title}: ${text.slice(0, PASSAGE_CHARS)}` : title;
}

/** People mostly ask for something to call. */
const KIND_ODDS: Record<string, number> = {
  function: 0,
  method: 0,
  class: -1,
  property: -3,
  interface: -4,
  type: -4,
};
const OTHER_KINDS = -2;

/** The log odds that a name is wanted, whatever the query: less for a distant or deprecated one, more for one that the README uses. */
export const priorOf = ({ name, kind, depth, module, isDeprecated, docs, told, uses }: Card) =>
  (KIND_ODDS[kind] ?? OTHER_KINDS) -
  depth -
  (module ? 1.2 : 0) -
  (isDeprecated ? 1 : 0) -
  (/(^|\.)[_$~]\w/.test(name) ? 3 : 0) +
  (docs || told ? 0.6 : 0) +
  0.5 * Math.min(3, Math.log2(1 + uses));
