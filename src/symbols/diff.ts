import { groupBy } from '../core/group-by.ts';
import type { Surface, SurfaceEntry } from './surface.ts';

export const CHANGES = ['added', 'removed', 'changed', 'deprecated'] as const;

export interface ChangedSymbol {
  name: string;
  kind: string;
  signature?: string;
  /** The older signature of a changed symbol. */
  was?: string;
  note?: string;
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

/** Values come before types, and exports before their members. */
export function diffSurfaces(before: Surface, after: Surface): WholeDiff {
  const diff: WholeDiff = { added: [], removed: [], changed: [], deprecated: [] };
  const ids = new Map<string, number>();

  function compare(owner: string, old: Map<string, SurfaceEntry>, now: Map<string, SurfaceEntry>) {
    const rank = (name: string) =>
      Number(name.startsWith('_')) * 2 + Number(!(now.get(name) ?? old.get(name))!.isValue);
    const names = [...new Set([...old.keys(), ...now.keys()])].sort(
      (a, b) => rank(a) - rank(b) || a.localeCompare(b, 'en'),
    );
    for (const name of names) {
      const [a, b] = [old.get(name), now.get(name)];
      const key = JSON.stringify([Boolean(owner), name, a?.shape, b?.shape, a?.deprecated, b?.deprecated]);
      if (!ids.has(key)) ids.set(key, ids.size);
      const { kind, signature } = (b ?? a)!;
      const symbol = { id: ids.get(key)!, name: owner + name, kind, signature };
      if (!a) diff.added.push(symbol);
      else if (!b) diff.removed.push({ ...symbol, note: a.deprecated || undefined });
      else {
        if (a.shape !== b.shape) diff.changed.push({ ...symbol, was: a.signature });
        if (a.deprecated === undefined && b.deprecated !== undefined)
          diff.deprecated.push({ ...symbol, note: b.deprecated || undefined });
      }
    }
    return names;
  }

  for (const name of compare('', before, after)) {
    const [a, b] = [before.get(name), after.get(name)];
    if (a && b) compare(`${name}.`, a.members, b.members);
  }
  return diff;
}
