import { groupBy } from '../core/group-by.ts';

/** What breaks code comes first. */
export const CHANGES = ['removed', 'changed', 'deprecated', 'added'] as const;

export interface ChangedSymbol {
  name: string;
  kind: string;
  signature?: string;
  /** The older signature of a changed symbol. */
  was?: string;
  note?: string;
  /** What takes the place of a removed or deprecated one, where there is evidence. */
  replacement?: string;
  /** Code that used it in the older version may no longer work. */
  breaking?: true;
}

export type Diff = Record<(typeof CHANGES)[number], ChangedSymbol[]>;

/** Every change under each name that has it. Those that many types inherit share an `id`. */
export type WholeDiff = Record<keyof Diff, (ChangedSymbol & { id: number })[]>;

/** The changes whose name contains `query`. Of those, one that many types inherit is told once. */
export function changesMatching(whole: WholeDiff, query = '') {
  const part = query.trim().toLowerCase();
  const matching = (symbols: WholeDiff[keyof Diff]) =>
    [
      ...groupBy(
        symbols.filter(({ name }) => name.toLowerCase().includes(part)),
        ({ id }) => id,
      ).values(),
    ]
      .map(([first]) => first!)
      .map(({ id: _id, ...symbol }): ChangedSymbol => symbol);
  return Object.fromEntries(CHANGES.map((change) => [change, matching(whole[change])])) as Diff;
}

export const linesMatching = <Line extends { text: string }>(lines: Line[], query = '') =>
  lines.filter(({ text }) => text.toLowerCase().includes(query.trim().toLowerCase()));
