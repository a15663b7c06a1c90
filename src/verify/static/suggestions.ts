import { lastPart } from '../../core/text.ts';
import { localNameFor } from '../../symbols/import-line.ts';
import { printSymbol } from '../../symbols/print.ts';
import type { Suggestion } from '../finding.ts';
import type { Candidate, Change, Checked, Draft } from './draft.ts';
import { isSlipFor } from './names.ts';

const SHOWN = 4;
const TRIED = 6;
/** Enough to lift a fair name over a better one that does not compile, but not to lift an unrelated one. */
const CLEARS_BONUS = 0.45;

/** Tells whether the code with `changes` has fewer errors, or gives `undefined` when there is no time left to try. */
export type Trial = (changes: Change[]) => boolean | undefined;

/** The very name that was written, with a slip of the finger mended or imported in the form that its module has. */
function isSameName({ kind, symbol = '', node }: Draft, { name, changes }: Candidate) {
  if (kind === 'default-vs-named')
    return name === '*' || name === symbol || (name === 'default' && node.getText() === symbol);
  const onlyRenames = changes.every(({ start, end }) => end - start <= symbol.length + 2);
  return /^unknown-(export|member|option|name)$/.test(kind) && onlyRenames && isSlipFor(symbol, name);
}

export function suggestionsFor(checked: Checked, draft: Draft, trial: Trial, hint?: string): Suggestion[] {
  const all = (draft.candidates?.(hint) ?? []).sort((a, b) => b.score - a.score);
  // Signatures are printed first: a trial changes the programs that their symbols belong to.
  const printed = all.slice(0, TRIED + 2).map((candidate) => ({
    ...candidate,
    isCertain: isSameName(draft, candidate),
    signature: signatureOf(checked, candidate),
    changes: inWrittenText(checked, candidate.changes),
  }));
  const tried = printed.map((candidate, at) => ({
    ...candidate,
    clears: at < TRIED && candidate.changes.length > 0 && trial(candidate.changes),
  }));
  const strongest = tried[0]?.score ?? 0;
  const rank = ({ score, clears }: (typeof tried)[number]) =>
    score + (clears ? (score > 0.6 * strongest ? strongest : 0) + CLEARS_BONUS : 0);
  const same = tried.filter(({ isCertain }) => isCertain);
  // An export of the very name that a default import was given is meant sooner than the whole namespace.
  const certain = same.length > 1 ? same.filter(({ name }) => name !== '*') : same;
  return tried
    .filter(({ onlyIfClears, clears }) => clears || !onlyIfClears)
    .sort((a, b) => rank(b) - rank(a))
    .filter(
      ({ name }, at, ranked) =>
        ranked.findIndex(
          (other) => lastPart(other.name) === lastPart(name) && (other.name === name || !name.includes('/')),
        ) === at,
    )
    .slice(0, SHOWN)
    .map(({ name, signature, changes, clears }) => ({
      name,
      signature,
      ...(changes.length > 0 && {
        edits: changes.map(({ start, end, text }) => ({
          ...checked.rendition.rangeInWritten(start, end),
          text,
        })),
      }),
      ...(clears && { clears }),
      ...(clears && certain.length === 1 && certain[0]!.changes === changes && { certain: clears }),
    }));
}

/** No changes at all if one of them falls in code that the user did not write. */
function inWrittenText({ rendition }: Checked, changes: Change[]) {
  const placed = changes.flatMap(({ start, end, text }) => {
    const span = rendition.writtenSpan(start, end);
    return span && span.end - span.start === end - start ? { ...span, text } : [];
  });
  return placed.length === changes.length ? placed : [];
}

function signatureOf(checked: Checked, { name, symbol, signature, checker = checked.checker }: Candidate) {
  const label = name === 'default' ? localNameFor(symbol?.name ?? name) : lastPart(name);
  return signature ?? (symbol && checked.env.relative(printSymbol(checker, symbol, label, 160)));
}
