import type { CoveredUse } from '../../verify/dynamic/real-values.ts';
import { finding, isError, recast, type Kind, type RawFinding } from '../../verify/finding.ts';
import type { Observed } from '../runtime/observed.ts';
import type { PlacedUse } from './sightings.ts';

const TOLD_UNCHECKED = 3;

/** What becomes of a finding that the run has shown to be wrong. The others are dropped. */
const OVERRULED: Partial<Record<Kind, Kind>> = {
  'unknown-member': 'untyped-member',
  'unknown-export': 'untyped-member',
};

/** Tells of a use whether the run has shown its name to be there, by getting through it or by being asked. */
export function shownBy(observed: Observed | undefined, asked: PlacedUse[]) {
  const reached = new Set(
    Object.entries(observed?.reached ?? {}).flatMap(([path, ends]) => ends.map((end) => `${path}:${end}`)),
  );
  const confirmed = new Set(
    asked.filter((_use, at) => observed?.answers[at]?.exists).map(({ question }) => JSON.stringify(question)),
  );
  return ({ path, end, question }: PlacedUse) =>
    reached.has(`${path}:${end}`) || confirmed.has(JSON.stringify(question));
}

const isAt = (entry: string, use: PlacedUse) => (found: RawFinding) =>
  (found.path ?? entry) === use.path && found.line === use.line && found.column === use.column;

/** Python is dynamic, so the run overrules the checker about a name that the checker could not see. */
export function overruled(
  findings: RawFinding[],
  uses: PlacedUse[],
  isShown: (use: PlacedUse) => boolean,
  entry: string,
) {
  const shown = uses.filter((use) => !use.isDeclared && isShown(use));
  return findings.flatMap((found) => {
    if (!isError(found) || !shown.some((use) => isAt(entry, use)(found))) return found;
    return OVERRULED[found.kind] ? recast(found, OVERRULED[found.kind]!) : [];
  });
}

/** Who vouches for each use of a package, and a finding for the first few that nothing does. */
export function coverOf(
  uses: PlacedUse[],
  findings: RawFinding[],
  isShown: (use: PlacedUse) => boolean,
  entry: string,
) {
  const counted = uses.filter(({ counts }) => counts);
  const placeOf = ({ line, column, endLine, endColumn, path }: PlacedUse) => ({
    line,
    column,
    endLine,
    endColumn,
    ...(path !== entry && { path }),
  });
  const voucherOf = (use: PlacedUse) => (use.isDeclared ? 'types' : isShown(use) ? 'run' : undefined);
  const covered = counted.map((use): CoveredUse => ({
    ...placeOf(use),
    by: findings.filter(isError).some(isAt(entry, use)) ? undefined : voucherOf(use),
  }));
  const unchecked = counted
    .filter((use) => !voucherOf(use) && use.why && !findings.some(isAt(entry, use)))
    .slice(0, TOLD_UNCHECKED)
    .map((use) => finding('unchecked-use', { symbol: use.symbol, owner: use.why }, placeOf(use)));
  return { covered, unchecked };
}
