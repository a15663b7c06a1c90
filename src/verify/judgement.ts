import { groupBy } from '../core/group-by.ts';
import { plural } from '../core/text.ts';
import type { TargetName } from '../symbols/project.ts';
import type { CoveredUse } from './dynamic/real-values.ts';
import { authorsOfReplies } from './dynamic/reply-findings.ts';
import {
  bySeverity,
  finding,
  isError,
  verdictOf,
  withholds,
  worded,
  worstOf,
  type RawFinding,
} from './finding.ts';
import type { Subject } from './subject.ts';
import type { Evidence } from './verifier.ts';

/** What a program was read as: TypeScript for a target, or Python. */
export interface JudgedAs {
  target?: TargetName;
  language?: 'python';
}

export type JudgedEvidence = Omit<Evidence, 'target'> & JudgedAs;

/** One of the programs in a pasted text. */
export interface JudgedPart {
  subject: Pick<Subject, 'files' | 'path' | 'routes'>;
  /** Its own lines, from 1, both ends included. */
  spans: [number, number][];
  /** The file name that the text gives it. */
  name?: string;
  /** The files that come from the same text. They keep its lines, so a place in one of them is a place in that text. */
  pasted: string[];
}

export type PastedPart = JudgedPart & { subject: Subject };

const inText =
  ({ pasted }: JudgedPart) =>
  <Placed extends { path?: string }>(placed: Placed) =>
    pasted.includes(placed.path!) ? { ...placed, path: undefined } : placed;

const placeKey = ({ path, line, column }: Pick<RawFinding, 'path' | 'line' | 'column'>) =>
  `${path}:${line}:${column}`;

/** A use that several parts share counts once. */
function coverOf(covered: CoveredUse[]) {
  const vouchers = [...groupBy(covered, placeKey).values()].map((same) => same.find(({ by }) => by)?.by);
  const count = (by: CoveredUse['by']) => vouchers.filter((each) => each === by).length;
  const [uses, byTypes, byRun, left] = [vouchers.length, count('types'), count('run'), count(undefined)];
  const shares = [
    byTypes && `${byTypes} by types`,
    byRun && `${byRun} by the run`,
    left && `${left} not vouched for`,
  ];
  const text = uses ? `${plural(uses, 'use')}: ${shares.filter(Boolean).join(', ')}` : 'No uses of packages';
  return { uses, byTypes, byRun, text };
}

/** A mistake in another block is told there, and leaves this one in doubt. */
function findingsOf(part: JudgedPart, all: RawFinding[], isToldElsewhere: (found: RawFinding) => boolean) {
  const isOwn = ({ line, path }: RawFinding) =>
    !line || path || part.spans.some(([first, last]) => line >= first && line <= last);
  const foreign = all.filter((found) => isError(found) && !isOwn(found) && isToldElsewhere(found));
  const own = all.filter((found) => !foreign.includes(found));
  const detail = `it builds on line ${foreign[0]?.line}, which has an error.`;
  return foreign.length && !own.some((found) => isError(found) || withholds(found))
    ? [...own, finding('not-run', { detail })]
    : own;
}

/** One answer from the evidence on each part of a text. Without `ran`, only the compiler was asked. */
export function judge(parts: JudgedPart[], evidence: JudgedEvidence[], notes: RawFinding[], ran: boolean) {
  const placed = parts.map((part, at) => evidence[at]!.findings.map(inText(part)));
  const judged = parts.map((part, at) => {
    const { run, target, language } = evidence[at]!;
    const isToldElsewhere = (found: RawFinding) =>
      parts.length === 1 ||
      parts.some(
        ({ spans }, other) =>
          spans.some(([first, last]) => found.line! >= first && found.line! <= last) &&
          placed[other]!.some(isError),
      );
    const own = findingsOf(part, placed[at]!, isToldElsewhere);
    const [line, endLine] = [part.spans[0]![0], part.spans.at(-1)![1]];
    const verdict = verdictOf([...notes, ...own], ran ? run?.exitCode : 0);
    const findings =
      parts.length > 1 ? own.map((found) => (found.line ? found : { ...found, line, column: 1 })) : own;
    return { findings, run, part: { path: part.name, line, endLine, verdict, target, language } };
  });
  const verdict = worstOf(judged.map(({ part }) => part.verdict));
  // The run and the target of a text in both languages are those of its TypeScript.
  const leading = judged.filter(({ part }) => part.language === judged[0]!.part.language);
  const worst = worstOf(leading.map(({ part }) => part.verdict));
  const telling = leading.findLast(({ part }) => part.verdict === worst)!;
  const distinct = groupBy(
    judged.flatMap(({ findings }) => findings),
    (found) =>
      `${found.kind} ${placeKey(found)} ${found.facts.symbol} ${found.kind === 'recorded-reply' && found.facts.owner}`,
  );
  const authors = parts.flatMap(({ subject }, at) => authorsOfReplies(evidence[at]!.run, subject));
  return {
    verdict,
    repliesBy: authors.length ? [...new Set(authors)] : undefined,
    findings: [...notes, ...[...distinct.values()].map(([first]) => first!)].sort(bySeverity).map(worded),
    target: telling.part.target,
    language: telling.part.language,
    versions: [...new Set(evidence.flatMap(({ versions }) => versions))],
    cover: ran
      ? coverOf(parts.flatMap((part, at) => evidence[at]!.covered?.map(inText(part)) ?? []))
      : undefined,
    parts: parts.length > 1 ? judged.map(({ part }) => part).sort((a, b) => a.line - b.line) : undefined,
    run: telling.run,
  };
}
