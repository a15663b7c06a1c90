export const clip = (text: string, max: number) => (text.length > max ? `${text.slice(0, max - 1)}…` : text);

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `differenceInISOWeeks` gives difference, in, iso, weeks. */
export const wordsOf = (text: string) =>
  (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());

export const isIdentifier = (name: string) => /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name);

/** The longest start of `items` whose JSON fits in `chars`. */
export function takeWithin<T>(items: Iterable<T>, chars: number): T[] {
  const taken: T[] = [];
  for (const item of items) {
    chars -= JSON.stringify(item).length + 1;
    if (chars < 0) break;
    taken.push(item);
  }
  return taken;
}

export const lastPart = (path: string) => path.slice(path.lastIndexOf('.') + 1);

/** Finds `word` where it is not part of a longer name. */
export const wholeWord = (word: string) => new RegExp(`(?<![\\w$])${word.replace(/\W/g, '\\$&')}(?![\\w$])`);

/** Later changes first, so that earlier offsets hold; an insertion stays before a change at the same place. */
export const applyChanges = (text: string, changes: { start: number; end: number; text: string }[]) =>
  changes
    .toSorted((a, b) => b.start - a.start || b.end - a.end)
    .reduce(
      (result, { start, end, text: inserted }) => result.slice(0, start) + inserted + result.slice(end),
      text,
    );

/**
 * Gives a function from a line and a column, both from 1, to an offset in `text`. A byte order mark is in no column.
 * `lineBreak` is for a reader that ends lines at more than CR and LF.
 */
export function offsetsIn(text: string, lineBreak = /\r\n?|\n/g) {
  const starts = [
    Number(text.startsWith('\uFEFF')),
    ...[...text.matchAll(lineBreak)].map(({ index, 0: found }) => index + found.length),
  ];
  return (line: number, column: number) => (starts[line - 1] ?? text.length) + column - 1;
}

/** Turns edits at lines and columns into the changes that `applyChanges` takes. */
export const changesFrom = (
  edits: { line: number; column: number; endLine: number; endColumn: number; text: string }[],
  offsetOf: ReturnType<typeof offsetsIn>,
) =>
  edits.map(({ line, column, endLine, endColumn, text }) => ({
    start: offsetOf(line, column),
    end: offsetOf(endLine, endColumn),
    text,
  }));

/** For a file that becomes the body of a function, or gets a line before it, where `#!` cannot stand. */
export const withoutHashbang = (source: string) => source.replace(/^#!/, '//');
