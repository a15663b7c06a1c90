import { takeWithin } from '../core/text.ts';

const sizeOf = (value: unknown) => JSON.stringify(value).length;

/** Shares `room` among lists. Entries are made `brief` before any is left out, and what a short list leaves goes to the rest. */
export function fitLists<Lists extends { [Key in keyof Lists]: object[] }>(
  lists: Lists,
  room: number,
  remedy: string,
  brief: (entry: Lists[keyof Lists][number]) => object = (entry) => entry,
): Lists & { totals: Record<keyof Lists, number>; more?: string } {
  const entries = Object.entries(lists) as [keyof Lists, Lists[keyof Lists]][];
  const totals = Object.fromEntries(entries.map(([key, list]) => [key, list.length])) as Record<
    keyof Lists,
    number
  >;
  if (sizeOf(lists) <= room) return { ...lists, totals };

  const fitted = { ...lists };
  for (const [at, [key, list]] of entries.sort(([, a], [, b]) => sizeOf(a) - sizeOf(b)).entries()) {
    const share = room / (entries.length - at);
    fitted[key] = (sizeOf(list) <= share ? list : takeWithin(list.map(brief), share)) as Lists[keyof Lists];
    room -= sizeOf(fitted[key]);
  }
  return { ...fitted, totals, more: `The lists are shortened: ${remedy}.` };
}
