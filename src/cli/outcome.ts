import type { RouteAuthor, SentRequest } from '../runtime/routes.ts';
import { KINDS, verdictOf, type Finding, type Kind, type Verdict } from '../verify/finding.ts';

export interface PlacedFinding extends Omit<Finding, 'kind' | 'path' | 'suggestions'> {
  kind: string;
  file: string;
  suggestions?: Finding['suggestions'];
}

/** One file, code block or contract. `checked` says that nothing is wrong, and that nothing was run. */
export interface Outcome {
  file: string;
  line?: number;
  /** A contract's type. */
  type?: string;
  verdict: Verdict | 'checked';
  findings: PlacedFinding[];
  target?: string;
  versions?: string[];
  cover?: { text: string };
  repliesBy?: RouteAuthor[];
  stdout?: string;
  requests?: SentRequest[];
}

/** The verdict of findings for which nothing was run. */
export function verdictWithoutRun(findings: PlacedFinding[]): Outcome['verdict'] {
  const verdict = verdictOf(findings as Pick<Finding, 'kind' | 'severity'>[], 0);
  return verdict === 'verified' ? 'checked' : verdict;
}

/** `fileOf` gives the name of a file that a finding has a path for. */
export const placed = (findings: Finding[], file: string, fileOf: (path: string) => string) =>
  findings.map(({ path, ...found }): PlacedFinding => ({ ...found, file: path ? fileOf(path) : file }));

export const withheld = (file: string, kind: 'not-run' | 'not-checked', message: string): Outcome => ({
  file,
  verdict: 'unverified',
  findings: [{ file, kind, severity: 'warning', message }],
});

/** A mistake that our own checks see in a file that the project's compiler accepts. */
export const isSuspected = ({ kind, severity }: PlacedFinding) =>
  severity === 'warning' && KINDS[kind as Kind]?.severity === 'error';
