import ts from 'typescript';
import { applyChanges } from '../../core/text.ts';
import { LEFT_OUT } from '../setting/ambient.ts';
import type { Change, Rendition } from './rendition.ts';
import { parseAs, syntaxErrorsOf } from './syntax.ts';

/** Each attempt parses the text again, so a long file with a syntax error is not searched for repairs. */
const MAX_CHARS = 30_000;
const MAX_CHUNKS = 80;
const MAX_GAPS = 40;

/** Dots that spread nothing, a line of prose after dots, or a placeholder such as `<your key>`. */
const GAP =
  /(?<=^[ \t]*)(\.\.\.|…) ?[a-z]+( [a-z]+)+[ .…]*$|…|\.{3,}(?=[ \t]*($|[)\]},;>]|\/[/*>]))|(?<=[:=(,] ?)<[\w-]+([ _-]\w+)*>(?=[,;)]|[ \t]*$)/gim;
const FILLERS = [`...${LEFT_OUT}`, `...${LEFT_OUT},`, `,...${LEFT_OUT},`, `{...${LEFT_OUT}}`, LEFT_OUT, ''];

/** What a piece may have been cut out of: a class, an object, JSX, a switch, a chain of calls or an interface. */
const SURROUNDINGS = [
  [';', ''],
  [`;(class extends ${LEFT_OUT} {`, '\n});'],
  [';({', '\n});'],
  [';[', '\n];'],
  [';<>', '\n</>;'],
  [`;switch (${LEFT_OUT}) {`, '\n}'],
  [`;${LEFT_OUT}`, ''],
  [';if (0) {}', ''],
  [';try {}', ''],
  [`;{interface ${LEFT_OUT} {`, '\n}}'],
] as const;

type Errors = (text: string) => number;

function fillGaps(text: string, errorsIn: Errors) {
  const changes: Change[] = [];
  const gaps = [...text.matchAll(GAP)]
    .slice(0, MAX_GAPS)
    .map(({ index, 0: gap }) => ({ start: index, end: index + gap.length }));
  for (const [at, gap] of gaps.entries()) {
    // The gaps still to come are blanked, so that their errors do not hide this one's.
    const later = gaps.slice(at + 1).map((other) => ({ ...other, text: '' }));
    const errorsWith = (...own: Change[]) => errorsIn(applyChanges(text, [...changes, ...own, ...later]));
    const tried = FILLERS.map((filler) => ({ ...gap, text: filler })).map((change) => ({
      change,
      errors: errorsWith(change),
    }));
    const best = tried.reduce((a, b) => (b.errors < a.errors ? b : a));
    // Dots in a string or a comment make no difference, and those before a line break may pass for a spread.
    const standsAlone =
      /(^|\n)[ \t]*$/.test(text.slice(0, gap.start)) && tried.some(({ errors }) => errors !== best.errors);
    if (best.errors < errorsWith() || standsAlone) changes.push(best.change);
  }
  return changes;
}

/** The places where a new piece may begin: after a blank line, an import or a statement, and at a comment. */
function chunkStarts(text: string) {
  const starts = [
    ...text.matchAll(
      /(?<=\n[ \t]*\n|^[ \t]*import\b.*['"];?\n|[;)}] *\n(?=[ \t]*[<\w])|\n(?=[ \t]*\/\/))(?=[ \t]*\S)/gm,
    ),
  ];
  const margin = Math.min(
    ...text
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => line.search(/\S/)),
  );
  const isOuter = (index: number) => text.slice(index).search(/\S/) <= margin + 4;
  return [0, ...starts.map(({ index }) => index).filter((index) => index > 0 && isOuter(index)), text.length];
}

function surroundChunks(text: string, errorsIn: Errors) {
  const starts = chunkStarts(text);
  const changes: Change[] = [];
  for (let from = 0, to = 1; to < starts.length && starts.length <= MAX_CHUNKS; to++) {
    const [start, end] = [starts[from]!, starts[to]!];
    const chunk = text.slice(start, end);
    const standsAlone = !errorsIn(chunk);
    // The members of one class or object belong together, so the rest is tried as a whole first.
    const fitting = [text.length, end]
      .flatMap((last) => SURROUNDINGS.map(([open, close]) => ({ open, close, last })))
      .find(({ open, close, last }) =>
        standsAlone ? open === ';' && last === end : !errorsIn(open + text.slice(start, last) + close),
      );
    if (!fitting) continue;
    const { open, close, last } = fitting;
    if (!standsAlone || /^\s*(\/\/.*\s*)*[<{]/.test(chunk))
      changes.push({ start, end: start, text: open }, { start: last, end: last, text: close });
    if (last === text.length) break;
    from = to;
  }
  // A closing and an opening at one place must stay in that order.
  return [...Map.groupBy(changes, ({ start }) => start)].map(([start, same]) => ({
    start,
    end: start,
    text: same.map((change) => change.text).join(''),
  }));
}

/** A piece of code with what it needs in order to parse. Code that is simply broken comes back as it is. */
export function repaired(rendition: Rendition) {
  const kind = rendition.kind === ts.ScriptKind.TS ? rendition.kind : ts.ScriptKind.TSX;
  const errorsIn: Errors = (text) => syntaxErrorsOf(parseAs(kind, text)).length;
  if (
    rendition.text.length > MAX_CHARS ||
    (!errorsIn(rendition.text) && !/^\s*\.\.\.\s*$/m.test(rendition.text))
  )
    return rendition;
  let current = rendition;
  const repairs: number[] = [];
  for (const step of [fillGaps, surroundChunks]) {
    const changes = step === fillGaps || errorsIn(current.text) ? step(current.text, errorsIn) : [];
    const telling = changes.filter(({ text }) => text !== ';');
    repairs.push(...telling.flatMap(({ start }) => current.writtenAt(start) ?? []));
    current = current.with(changes);
  }
  return Object.assign(current, { repairs });
}
