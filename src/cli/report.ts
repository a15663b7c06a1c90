import stripAnsi from 'strip-ansi';
import { worstOf, type Finding, type Verdict } from '../verify/finding.ts';

/** One file, code block or contract. `checked` is for --check-only: nothing is wrong, and nothing was run. */
export interface Outcome {
  file: string;
  line?: number;
  /** A contract's type. */
  type?: string;
  verdict: Verdict | 'checked';
  findings: (Pick<Finding, 'severity' | 'message' | 'line' | 'column'> & {
    kind: string;
    file: string;
    suggestions?: Finding['suggestions'];
  })[];
  target?: string;
  versions?: string[];
  cover?: { text: string };
  stdout?: string;
}

const EXIT_CODES = { verified: 0, refuted: 1, unverified: 3 };

/** Messages quote packages and programs, which must not be able to steer the terminal. */
const plain = (text: string) => stripAnsi(text).replace(/\p{Cc}/gu, ' ');

function linesOf({ file, line, type, verdict, findings }: Outcome) {
  const found = findings.flatMap(
    ({ file, line: at = line ?? 1, column = 1, severity, message, kind, suggestions = [] }) => [
      `${file}:${at}:${column}: ${severity}: ${message} [${kind}]`,
      ...suggestions.slice(0, 3).map(({ name, signature }) => `    real: ${signature ?? name}`),
    ],
  );
  return [...found, `${file}${line ? `:${line}` : ''}${type ? ` ${type}` : ''}: ${verdict}`];
}

/** Prints the outcomes as they come, or as one JSON document at the end, and gives the exit code. */
export async function report(outcomes: AsyncIterable<Outcome>, asJson?: boolean) {
  const results: Outcome[] = [];
  for await (const outcome of outcomes) {
    results.push(outcome);
    if (!asJson) console.log(linesOf(outcome).map(plain).join('\n'));
  }
  const worst = worstOf(results.map(({ verdict }) => (verdict === 'checked' ? 'verified' : verdict)));
  const verdict = worst === 'verified' && results[0]?.verdict === 'checked' ? 'checked' : worst;
  if (asJson) console.log(JSON.stringify({ verdict, results }, null, 2));
  return EXIT_CODES[worst];
}
