import { clip, lastPart } from '../../core/text.ts';
import type { WholeDiff } from '../../symbols/diff.ts';
import type { Surface, SurfaceEntry } from '../../symbols/surface.ts';
import { likeness } from '../likeness.ts';
import { cluesInNote, type Successor } from './clues.ts';
import { REASONS } from './reasons.ts';
import { weigh } from './weigh.ts';

type Entries = Map<string, SurfaceEntry>;

/** A rewrite removes thousands of names, and an answer has room for a few dozen. */
const MAX_EXPLAINED = 400;
/** A new name that is this like a removed one is its replacement, though nothing says so. */
const ALIKE_ENOUGH = 0.9;

const bare = (key: string) => key.replace(/^\{ | \}$/g, '');
const isOption = (key: string) => key.startsWith('{');
const pathOf = (owner: string, key: string) =>
  !owner ? key : isOption(key) ? `${owner}(${key})` : `${owner}.${key}`;
const portraitOf = ({ docs = '', shape = '' }: SurfaceEntry) => ({ docs, parts: [], type: shape });

/** The calls that the older version took and the newer one refuses. */
function arityNote({ arity: before }: SurfaceEntry, { arity: after }: SurfaceEntry) {
  if (before && after && after[0] > before[0])
    return `It needs ${after[0]} arguments, and took ${before[0]}.`;
  if (before && after && after[1] < before[1]) return `It takes at most ${after[1]} arguments.`;
}

/** Compares a module in two versions. `successorsOf` tells what the second's own words say replaces a name. */
export function diffSurfaces(
  successorsOf: (name: string) => Successor[],
  before: Surface,
  after: Surface,
): WholeDiff {
  const diff: WholeDiff = { removed: [], changed: [], deprecated: [], added: [] };
  const ids = new Map<string, number>();
  let explained = 0;

  function replacementOf(
    key: string,
    was: SurfaceEntry,
    note: string | undefined,
    old: Entries,
    now: Entries,
  ) {
    if (explained++ > MAX_EXPLAINED) return {};
    const written = lastPart(bare(key));
    const successors = [...cluesInNote(note).successors, ...successorsOf(written)];
    const clues = { successors, former: { ...portraitOf(was), neighbours: [...old.keys()].map(bare) } };
    const isCandidate = ([other, { deprecated }]: [string, SurfaceEntry]) =>
      other !== key &&
      deprecated === undefined &&
      isOption(other) === isOption(key) &&
      (!old.has(other) || successors.some(({ path }) => lastPart(path) === lastPart(bare(other))));
    const [first, second] = [...now]
      .filter(isCandidate)
      .map(([other, entry]) => ({
        other,
        ...weigh(bare(other), likeness(written, { name: lastPart(bare(other)) }), clues, () =>
          portraitOf(entry),
        ),
      }))
      .sort((a, b) => b.score - a.score);
    const standsOut = first && first.score >= ALIKE_ENOUGH && first.score > 1.15 * (second?.score ?? 0);
    if (!first || !(standsOut || (REASONS[first.reason][1] && first.reason !== 'same-docs'))) return {};
    return {
      replacement: bare(first.other),
      ...(!note && first.quote && { note: clip(first.quote.text, 160) }),
    };
  }

  /** Values come before types, and exports before their members. */
  function compare(owner: string, old: Entries, now: Entries) {
    const rank = (key: string) =>
      Number(key.startsWith('_')) * 2 + Number(!(now.get(key) ?? old.get(key))!.isValue);
    const keys = [...new Set([...old.keys(), ...now.keys()])].sort(
      (a, b) => rank(a) - rank(b) || a.localeCompare(b, 'en'),
    );
    for (const key of keys) {
      const [a, b] = [old.get(key), now.get(key)];
      const change = JSON.stringify([
        Boolean(owner),
        bare(key),
        a?.shape,
        b?.shape,
        a?.deprecated,
        b?.deprecated,
      ]);
      if (!ids.has(change)) ids.set(change, ids.size);
      const { kind, signature } = (b ?? a)!;
      const symbol = { id: ids.get(change)!, name: pathOf(owner, key), kind, signature };
      if (!a) diff.added.push({ ...symbol, ...(b!.isRequired && { note: 'It is required.' }) });
      else if (!b)
        diff.removed.push({
          ...symbol,
          note: a.deprecated || undefined,
          ...replacementOf(key, a, a.deprecated, old, now),
        });
      else {
        const note = arityNote(a, b) ?? (b.isRequired && !a.isRequired ? 'It is now required.' : undefined);
        if (a.shape !== b.shape || note)
          diff.changed.push({ ...symbol, was: a.signature, ...(note && { note, breaking: true }) });
        if (a.deprecated === undefined && b.deprecated !== undefined)
          diff.deprecated.push({
            ...symbol,
            note: b.deprecated || undefined,
            ...replacementOf(key, b, b.deprecated, old, now),
          });
      }
    }
    return keys;
  }

  for (const key of compare('', before, after)) {
    const [a, b] = [before.get(key), after.get(key)];
    if (a && b) compare(key, a.members, b.members);
  }
  diff.changed.sort((a, b) => Number(b.breaking ?? false) - Number(a.breaking ?? false));
  diff.removed.sort((a, b) => Number(b.replacement !== undefined) - Number(a.replacement !== undefined));
  return diff;
}
