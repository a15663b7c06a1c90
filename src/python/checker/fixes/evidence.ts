import { wordsOf } from '../../../core/text.ts';
import type { Installed } from '../../project.ts';
import type { Session } from '../engine/session.ts';
import { readmeOf } from '../facts/docs.ts';
import { textsSpelling } from '../facts/spelling.ts';

const MAX_LINES = 400;

/** Whether one word is another cut short, as `desc` and `fmt` are. */
function isShortFor(short: string, long: string) {
  if (short.length < 3 || long.length < short.length + 2 || !/^[a-z]+$/.test(short + long)) return false;
  return (
    long.startsWith(short) || (!/.[aeiou]/.test(short) && new RegExp(`^${[...short].join('.*')}`).test(long))
  );
}

export const areOneWord = (a: string, b: string) => isShortFor(a, b) || isShortFor(b, a);

function countsIn(texts: string[]) {
  const counts = new Map<string, number>();
  for (const text of texts)
    for (const word of new Set(text.match(/[A-Za-z_]\w+/g))) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/**
 * From 0 to 1 each: how much a distribution's README uses a real name, and how much its code and comments use that
 * name on the same lines as the one that was written.
 */
export function evidenceIn(session: Session, distribution: Installed, written: string, names: string[]) {
  const readme = session.memo(`readme-words:${distribution.name}`, () =>
    countsIn(readmeOf(session, distribution).text.match(/[.(,] ?\w+|\w+[(=]/g) ?? []),
  );
  const word = wordsOf(written).join('_');
  const near = session.memo(`near:${distribution.name}:${word}`, () => {
    const spelled = new RegExp(`\\b${word.replaceAll('_', '[_ -]?')}\\b`, 'i');
    const texts = textsSpelling(session, [distribution], word.split('_')[0] || written, 'word');
    const lines = texts.flatMap(({ text }) =>
      text.split('\n').filter((line) => line.length < 200 && spelled.test(line)),
    );
    return countsIn([...new Set(lines.map((line) => line.trim()))].slice(0, MAX_LINES));
  });
  const shareIn = (counts: Map<string, number>, least: number) => {
    const standing = (name: string) => Math.log(1 + (counts.get(name) ?? 0));
    const highest = Math.max(least, ...names.map(standing));
    return (name: string) => standing(name) / highest;
  };
  return { prominence: shareIn(readme, 1.5), company: shareIn(near, 1.5) };
}
