import { plural } from '../core/text.ts';
import type { Cover } from './dynamic/real-values.ts';
import {
  bySeverity,
  isError,
  isSameFinding,
  verdictOf,
  worded,
  worstOf,
  type RawFinding,
} from './finding.ts';
import type { Subject } from './subject.ts';
import type { Evidence } from './verifier.ts';

/** One of the programs in a pasted text. */
export interface PastedPart {
  subject: Subject;
  /** Its own lines, from 1, both ends included. */
  spans: [number, number][];
  /** The file name that the text gives it. */
  name?: string;
}

function told({ uses, byTypes, byRun }: Cover) {
  const left = uses - byTypes - byRun;
  const shares = [
    byTypes && `${byTypes} by types`,
    byRun && `${byRun} by the run`,
    left && `${left} not vouched for`,
  ];
  return uses ? `${plural(uses, 'use')}: ${shares.filter(Boolean).join(', ')}` : 'No uses of packages';
}

function coverOf(all: Evidence[]) {
  const sum = (key: keyof Cover) => all.reduce((total, { cover }) => total + (cover?.[key] ?? 0), 0);
  const cover = { uses: sum('uses'), byTypes: sum('byTypes'), byRun: sum('byRun') };
  return { ...cover, text: told(cover) };
}

/** One answer from the evidence on each part of a text. Without `ran`, only the compiler was asked. */
export function judge(parts: PastedPart[], evidence: Evidence[], notes: RawFinding[], ran: boolean) {
  const pasted = parts.map(({ subject }) => subject.path);
  const judged = parts.map(({ spans, name }, at) => {
    const { findings, run, target } = evidence[at]!;
    // All parts keep the lines of the one text, so a finding in any of them points into that text.
    const placed = findings.map((found) =>
      pasted.includes(found.path!) ? { ...found, path: undefined } : found,
    );
    const isOwn = ({ line, path }: RawFinding) =>
      !line || path || spans.some(([first, last]) => line >= first && line <= last);
    const whole = verdictOf([...notes, ...placed], ran ? run?.exitCode : 0);
    // A mistake in another block is told there, and leaves this one in doubt.
    const verdict =
      whole === 'refuted' && ![...notes, ...placed.filter(isOwn)].some(isError) ? 'unverified' : whole;
    const own = placed.filter((found) => isOwn(found) || !isError(found));
    const lines = { line: spans[0]![0], endLine: spans.at(-1)![1] };
    const located = parts.length > 1 ? own.map((found) => ({ line: lines.line, column: 1, ...found })) : own;
    return { findings: located, part: { path: name, ...lines, verdict, target } };
  });
  const all = [...notes, ...judged.flatMap(({ findings }) => findings)];
  const verdict = worstOf(judged.map(({ part }) => part.verdict));
  const telling = evidence[judged.findLastIndex(({ part }) => part.verdict === verdict)]!;
  return {
    verdict,
    findings: all
      .filter(
        (found, at) =>
          !found.line ||
          all.findIndex(
            (other) => isSameFinding(other, found) && other.facts.symbol === found.facts.symbol,
          ) === at,
      )
      .sort(bySeverity)
      .map(worded),
    target: telling.target,
    versions: [...new Set(evidence.flatMap(({ versions }) => versions))],
    cover: ran ? coverOf(evidence) : undefined,
    parts: parts.length > 1 ? judged.map(({ part }) => part) : undefined,
    run: telling.run,
  };
}
