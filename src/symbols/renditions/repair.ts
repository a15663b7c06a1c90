import ts from 'typescript';
import { groupBy } from '../../core/group-by.ts';
import { applyChanges } from '../../core/text.ts';
import { nodesIn } from '../positions.ts';
import { LEFT_OUT } from '../setting/ambient.ts';
import type { Change, Rendition } from './rendition.ts';
import { parseAs, syntaxErrorsOf } from './syntax.ts';

/** Each attempt parses the text again, so a long file with a syntax error is not searched for repairs. */
const MAX_CHARS = 30_000;
const MAX_CHUNKS = 80;
const MAX_GAPS = 40;

/** Dots that spread nothing, a line of prose after dots, a result after an arrow, the name of a class in printed output, an optional argument as in `f(a[, b])`, or a placeholder such as `<your key>`. */
const GAP =
  /(?<=^[ \t]*)(\.\.\.|…) ?[a-z]+( [a-z]+)+[ .…]*$|…|(?<=: )\w+(?= \{$)|[→⇒].*|\[, ?\w+(\[?, ?\w+\]?)*\](?=\))|\.{3,}(?=[ \t]*($|[)\]},;>]|\/[/*>]))|(?<=[:=(,] ?)<[\w-]+([ _-]\w+)*>(?=[,;)]|[ \t]*$)/gim;
const FILLERS = [`...${LEFT_OUT}`, `...${LEFT_OUT},`, `,...${LEFT_OUT},`, `{...${LEFT_OUT}}`, LEFT_OUT, ''];

const MEMBER = /^(?!(const|let|var|import|export|function|class)\b[^:(])/;

/** What a piece may have been cut out of, by how it starts: a class, an object, JSX, a switch, a chain and so on. */
const SURROUNDINGS = [
  [/^/, ';', ''],
  [MEMBER, `;(class extends ${LEFT_OUT} {`, '\n});'],
  [MEMBER, ';({', '\n});'],
  [MEMBER, ';[', '\n];'],
  [/^[<{]/, ';<>', '\n</>;'],
  [/^<([\w.]+)[^]*/, ';<>', '\n</$1></>;'],
  [/^(case|default)\b/, `;switch (${LEFT_OUT}) {`, '\n}'],
  [/^\??\.\w/, `;${LEFT_OUT}`, ''],
  [/^else\b/, ';if (0) {}', ''],
  [/^(catch|finally)\b/, ';try {}', ''],
  [MEMBER, `;{interface ${LEFT_OUT} {`, '\n}}'],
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
      /(?<=\n[ \t]*\n|^[ \t]*import\b.*['"];?\n|[;)}] *\n(?=[ \t]*[<\w{[])|\n(?=[ \t]*\/\/))(?=[ \t]*\S)/gm,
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
    const code = chunk.replace(/^(\s|\/\/.*|\/\*[^]*?\*\/)*/, '');
    // The members of one class or object belong together, so the rest is tried as a whole first.
    const fitting = [text.length, end]
      .flatMap((last) =>
        SURROUNDINGS.filter(([begins]) => begins.test(code)).map(([begins, open, close]) => ({
          open,
          close: close.includes('$1') ? code.replace(begins, close) : close,
          last,
        })),
      )
      .find(({ open, close, last }) =>
        standsAlone ? open === ';' && last === end : !errorsIn(open + text.slice(start, last) + close),
      );
    if (!fitting) continue;
    const { open, close, last } = fitting;
    if (!standsAlone || /^[<{]/.test(code))
      changes.push({ start, end: start, text: open }, { start: last, end: last, text: close });
    if (last === text.length) break;
    from = to;
  }
  // A closing and an opening at one place must stay in that order.
  return [...groupBy(changes, ({ start }) => start)].map(([start, same]) => ({
    start,
    end: start,
    text: same.map((change) => change.text).join(''),
  }));
}

/** The compiler does not look at what is returned outside a function. It does look at what is thrown. */
const strayReturns = (source: ts.SourceFile) =>
  [...nodesIn(source)]
    .filter(
      (node) => ts.isReturnStatement(node) && node.expression && !ts.findAncestor(node, ts.isFunctionLike),
    )
    .map((node) => ({ start: node.getStart(), end: node.getStart() + 'return'.length, text: 'throw' }));

/** A piece of code with what it needs in order to parse. Code that is simply broken comes back as it is. */
export function repaired(rendition: Rendition) {
  const kind = rendition.kind === ts.ScriptKind.TS ? rendition.kind : ts.ScriptKind.TSX;
  const errorsIn: Errors = (text) => syntaxErrorsOf(parseAs(kind, text)).length;
  if (rendition.text.length > MAX_CHARS) return rendition;
  const steps = [
    (text: string) => (errorsIn(text) || /^\s*\.\.\.\s*$/m.test(text) ? fillGaps(text, errorsIn) : []),
    (text: string) => (errorsIn(text) ? surroundChunks(text, errorsIn) : []),
    (text: string) => (/\.c[jt]s$/.test(rendition.path) ? [] : strayReturns(parseAs(kind, text))),
  ];
  let current = rendition;
  const repairs: number[] = [];
  for (const step of steps) {
    const changes = step(current.text);
    const telling = changes.filter(({ text }) => text !== ';');
    repairs.push(...telling.flatMap(({ start }) => current.writtenAt(start) ?? []));
    if (changes.length) current = current.with(changes);
  }
  return Object.assign(current, { repairs });
}
