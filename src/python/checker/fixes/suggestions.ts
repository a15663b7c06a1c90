import { isIdentifier, lastPart } from '../../../core/text.ts';
import { finding, type RawFinding } from '../../../verify/finding.ts';
import { joinedClues, type Clues } from '../../../verify/fixes/clues.ts';
import { sureness } from '../../../verify/fixes/reasons.ts';
import {
  byScore,
  firstOfEachName,
  floorAmong,
  isInSameWords,
  isLikely,
  mayBeSlip,
  shortlist,
} from '../../../verify/fixes/shortlist.ts';
import { isSlipFor } from '../../../verify/fixes/slips.ts';
import type { Installed } from '../../project.ts';
import { rangeIn, type Session } from '../engine/session.ts';
import type { Draft, Examination } from '../examine/examination.ts';
import { isSpelled } from '../facts/spelling.ts';
import type { Candidate } from './candidates.ts';
import { cluesInDistribution } from './clues.ts';
import { areOneWord, evidenceIn } from './evidence.ts';

const [PROMINENCE, COMPANY, ONE_WORD] = [0.25, 0.25, 0.5];
/** Below this score a mere likeness is noise. */
const NOISE = 0.25;

/** Among guesses, one that the package speaks of much, or in one breath with what was written, is the better. */
function withEvidence(
  session: Session,
  distribution: Installed | undefined,
  written: string,
  candidates: Candidate[],
) {
  const guesses = new Set(candidates.filter((each) => !isLikely(each) && !each.isSecondRate));
  const names = [...guesses].map(({ name }) => name);
  const evidence =
    distribution && isIdentifier(written) ? evidenceIn(session, distribution, written, names) : undefined;
  return candidates.map((each) => {
    if (!guesses.has(each)) return each;
    const { name, score } = each;
    const added = evidence ? PROMINENCE * evidence.prominence(name) + COMPANY * evidence.company(name) : 0;
    return { ...each, score: score + added + (areOneWord(written, name) ? ONE_WORD : 0) };
  });
}

/** A finding with its fixes, best first, and the package's own line on the change. `told` is from another version. */
export function findingOf(
  { session, file }: Examination,
  draft: Draft,
  isQuick: boolean,
  told?: Clues,
): RawFinding {
  const { kind, facts, node, lacking, install } = draft;
  const distribution = session.installed.find(({ name }) => name === lacking);
  const onDisk =
    session.isOnDisk && distribution ? { name: distribution.name, version: distribution.version } : undefined;
  const found = finding(kind, facts, {
    ...(kind !== 'no-code' && rangeIn(file, node)),
    lacking,
    install,
    onDisk,
  });
  if (isQuick || !draft.candidates) return found;

  const written = lastPart(facts.symbol ?? '');
  const clues = joinedClues(
    distribution && isIdentifier(written) ? cluesInDistribution(session, distribution, written) : undefined,
    told,
  );
  const all = withEvidence(session, distribution, written, draft.candidates(clues)).sort(byScore);
  const floor = floorAmong(all, NOISE);
  const offered = firstOfEachName(all.filter((each) => each.score >= floor || isLikely(each)));
  // A slip of the finger makes a word that the package has no use for.
  const isSlip = ({ name }: Candidate) =>
    name !== written &&
    (name.replaceAll('_', '').toLowerCase() === written.replaceAll('_', '').toLowerCase() ||
      isSlipFor(written, name)) &&
    mayBeSlip(kind) &&
    !(distribution && isSpelled(session, [distribution], written, 'word'));
  const [sole, rival] = offered.filter(isSlip);
  const certain = rival || /^[A-Z]/.test(written) !== /^[A-Z]/.test(sole?.name ?? '') ? undefined : sole;
  const { shown, quote } = shortlist(offered, certain, clues, written);
  return {
    ...found,
    suggestions: shown.map((each) => {
      const { name, changes, reason = 'alike' } = each;
      const edits = changes.map(({ start, end, text }) => ({
        ...rangeIn(file, { start, length: end - start }),
        text,
      }));
      const isSame = !isLikely(each) && isInSameWords(written, each);
      return {
        name,
        signature: each.signature?.(),
        ...sureness(isSlip(each) ? 'slip' : isSame ? 'same-words' : reason, each === certain),
        ...(edits.length > 0 && { edits }),
        ...(each === certain && { clears: true as const, certain: true as const }),
      };
    }),
    quote,
  };
}
