import { isIdentifier, lastPart, wordsOf } from '../../core/text.ts';
import { localNameFor } from '../../symbols/import-line.ts';
import { entriesInManual, mentionCounts } from '../../symbols/manual/mentions.ts';
import { printSymbol } from '../../symbols/print.ts';
import type { Finding } from '../finding.ts';
import { cluesInPackage, joinedClues, type Clues } from '../fixes/clues.ts';
import { sureness, type Reason } from '../fixes/reasons.ts';
import { byScore, floorAmong, isInSameWords, isLikely, mayBeSlip, shortlist } from '../fixes/shortlist.ts';
import { isSlipFor } from '../fixes/slips.ts';
import type { Candidate, Change, Checked, Draft } from './draft.ts';

const TRIED = 5;
/** That an edit compiles says nothing of its meaning, so it only settles a close race. */
const CLEARS_FACTOR = 1.2;
const PROMINENCE = 0.18;
/** Below these scores a mere likeness is noise. */
const NOISE = { score: 0.4, ifOnlyNew: 0.55 };

/** Tells whether the code with `changes` has fewer errors, or gives `undefined` when there is no time left to try. */
export type Trial = (changes: Change[]) => boolean | undefined;

/** `onClone` is one letter from `onClose`, and is no slip for it: a slip makes a word that nobody uses. */
function makesNoWord({ env }: Checked, written: string, real: string) {
  const odd = wordsOf(written).filter((word) => !wordsOf(real).includes(word));
  const isWord = (word: string) => [...env.library.values()].some((text) => text.includes(` ${word} `));
  return written.toLowerCase() === real.toLowerCase() || !odd.every(isWord);
}

/** The very name that was written, with a slip of the finger mended or imported in the form that its module has. */
function isSameName(checked: Checked, { kind, symbol = '', node }: Draft, { name, changes }: Candidate) {
  if (kind === 'default-vs-named')
    return name === '*' || name === symbol || (name === 'default' && node.getText() === symbol);
  const onlyRenames = changes.every(({ start, end }) => end - start <= symbol.length + 2);
  const isSlip = mayBeSlip(kind) && onlyRenames && isSlipFor(symbol, name);
  return isSlip && makesNoWord(checked, symbol, name);
}

function reasonFor({ kind, symbol = '' }: Draft, candidate: Candidate, isSame: boolean): Reason {
  if (isSame) return kind === 'default-vs-named' ? 'form' : 'slip';
  const { reason = 'alike' } = candidate;
  return reason === 'alike' && isInSameWords(symbol, candidate) ? 'same-words' : reason;
}

/** Only a name that is missing has a history to look into. */
const cluesFor = ({ env }: Checked, { lacking, symbol = '' }: Draft) =>
  lacking && isIdentifier(symbol)
    ? {
        ...cluesInPackage(env, lacking, symbol),
        entryFor: (name: string) => entriesInManual(env, lacking).get(name),
      }
    : undefined;

/** Among guesses, one that the package keeps speaking of is the better. */
function withProminence({ env }: Checked, { lacking, kind }: Draft, candidates: Candidate[]) {
  const guesses = candidates.filter((each) => !isLikely(each));
  if (!lacking || kind === 'unknown-subpath' || guesses.length < 2) return candidates;
  const standing = ({ name }: Candidate) =>
    Math.log(1 + (mentionCounts(env, lacking).get(lastPart(name)) ?? 0));
  const highest = Math.max(1, ...guesses.map(standing));
  return candidates.map((each) =>
    guesses.includes(each) ? { ...each, score: each.score + (PROMINENCE * standing(each)) / highest } : each,
  );
}

/** The fixes for a finding, best first, and the package's own line on the change. `told` is from another version. */
export function suggestionsFor(
  checked: Checked,
  draft: Draft,
  trial: Trial,
  told?: Clues,
): Pick<Finding, 'suggestions' | 'quote'> {
  const clues = joinedClues(cluesFor(checked, draft), told);
  const all = withProminence(checked, draft, draft.candidates?.(clues) ?? []).sort(byScore);
  const floor = floorAmong(all, NOISE.score);
  const hasLikely = all.some(isLikely) || floor > NOISE.score;
  // Signatures are printed first: a trial changes the programs that their symbols belong to.
  const printed = all
    // Docs that are written to a pattern resemble many others, and a name may be new for any reason.
    .filter(
      ({ reason, score }, at) =>
        !(reason === 'same-docs' && at > 0 && score < 0.8 * all[0]!.score) &&
        !(reason === 'new' && score < NOISE.ifOnlyNew),
    )
    .filter((each) => each.score >= floor || isLikely(each) || (each.reason === 'listed' && !hasLikely))
    .filter(
      ({ name, onlyIfClears }, at, ranked) =>
        onlyIfClears ||
        !ranked.slice(0, at).some((other) => !other.onlyIfClears && isSameFix(other.name, name)),
    )
    .slice(0, TRIED)
    .map((candidate) => ({
      ...candidate,
      isSame: isSameName(checked, draft, candidate),
      signature: signatureOf(checked, candidate),
      changes: inWrittenText(checked, candidate.changes),
    }));
  const tried = printed.map((candidate) => ({
    ...candidate,
    clears: candidate.changes.length > 0 && trial(candidate.changes),
  }));
  const same = tried.filter(({ isSame }) => isSame);
  // An export of the very name that a default import was given is meant sooner than the whole namespace.
  const [sole, rival] = same.length > 1 ? same.filter(({ name }) => name !== '*') : same;
  const certain = !rival && sole?.clears ? sole : undefined;
  const rank = ({ score, clears }: (typeof tried)[number]) => score * (clears ? CLEARS_FACTOR : 1);
  const ranked = tried
    .filter(({ onlyIfClears, clears }) => clears || !onlyIfClears)
    .sort((a, b) => rank(b) - rank(a));
  const { shown, quote } = shortlist(ranked, certain, clues, draft.symbol ?? '');
  return {
    suggestions: shown.map((each) => {
      const { name, signature, changes, clears } = each;
      const edits = changes.map(({ start, end, text }) => ({
        ...checked.rendition.rangeInWritten(start, end),
        text,
      }));
      return {
        name,
        signature,
        ...sureness(reasonFor(draft, each, each.isSame), each === certain),
        ...(edits.length > 0 && { edits }),
        ...(clears && { clears }),
        ...(each === certain && { certain: true as const }),
      };
    }),
    quote,
  };
}

const isSameFix = (a: string, b: string) => a === b || (!b.includes('/') && lastPart(a) === lastPart(b));

/** No changes at all if one of them falls in code that the user did not write. */
function inWrittenText({ rendition }: Checked, changes: Change[]) {
  const placed = changes.flatMap(({ start, end, text }) => {
    const span = rendition.writtenSpan(start, end);
    return span && span.end - span.start === end - start ? { ...span, text } : [];
  });
  return placed.length === changes.length ? placed : [];
}

function signatureOf(checked: Checked, { name, symbol, signature, checker = checked.checker }: Candidate) {
  const label = name === 'default' ? localNameFor(symbol?.name ?? name) : name.replace(/^default\./, '');
  return signature ?? (symbol && checked.env.relative(printSymbol(checker, symbol, label, 140)));
}
