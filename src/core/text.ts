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
