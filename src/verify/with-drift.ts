import { within } from '../core/async.ts';
import { isError, isSameFinding, type RawFinding } from './finding.ts';
import type { Clues } from './fixes/clues.ts';
import type { Search } from './version-search.ts';

/** How long an answer waits for other versions. The search goes on, and the next answer has its result. */
const DRIFT_WAIT_MS = 2500;
/** How long it waits for the nearest ones, when it has no fix to offer that is better than a guess. */
const CLUES_WAIT_MS = 8000;
const DRIFT_SEARCHES = 2;

/**
 * Starts looking in other versions for the first few missing names. The function that it gives adds what they say to an
 * answer's findings, once the searches have ended or had their time. `hinted` checks again with their clues.
 */
export function startSearches(
  findings: RawFinding[],
  searchFor: (found: RawFinding) => Search | undefined,
  { driftWaitMs, skipsDrift }: { driftWaitMs?: number; skipsDrift?: boolean },
) {
  const searches = findings
    .filter((found) => isError(found) && found.lacking)
    .slice(0, skipsDrift ? 0 : DRIFT_SEARCHES)
    .map((found) => ({ found, ...searchFor(found) }));
  const driftEnds = Date.now() + (driftWaitMs ?? DRIFT_WAIT_MS);
  const cluesEnd = Date.now() + (driftWaitMs ?? CLUES_WAIT_MS);
  const driftOf = ({ kind, facts }: RawFinding) =>
    searches.find(
      ({ found }) =>
        found.kind === kind && found.facts.symbol === facts.symbol && found.facts.owner === facts.owner,
    )?.drift;

  return async (
    final: RawFinding[],
    hinted: (clues: Record<string, Clues>) => Promise<RawFinding[]>,
    waitUntil?: number,
  ): Promise<RawFinding[]> => {
    const until = (end: number, work: unknown[]) =>
      within(Math.max(0, (waitUntil ?? end) - Date.now()), Promise.all(work));
    if (final.some(driftOf)) {
      const unsure = searches.filter(
        ({ found }) => (found.suggestions[0]?.confidence ?? 'possible') === 'possible',
      );
      await until(
        cluesEnd,
        unsure.map(({ near }) => near),
      );
      await until(
        driftEnds,
        searches.map(({ done }) => done),
      );
    }
    const clues = Object.fromEntries(
      final.flatMap((found) => (driftOf(found)?.clues ? [[found.facts.symbol, driftOf(found)!.clues]] : [])),
    );
    const better = Object.keys(clues).length ? await hinted(clues) : [];
    return final.map((found) => ({
      ...(better.find((other) => isSameFinding(other, found)) ?? found),
      facts: { ...found.facts, drift: driftOf(found) && { ...driftOf(found)! } },
    }));
  };
}
