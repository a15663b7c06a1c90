import stripAnsi from 'strip-ansi';
import { worstOf } from '../verify/finding.ts';
import type { Outcome, PlacedFinding } from './outcome.ts';

const EXIT_CODES = { verified: 0, checked: 0, refuted: 1, unverified: 3 };

/** Messages quote packages and programs, which must not be able to steer the terminal. */
export const plain = (text: string) => stripAnsi(text).replace(/\p{Cc}/gu, ' ');

export const linesOfFixes = ({ suggestions = [], quote }: Pick<PlacedFinding, 'suggestions' | 'quote'>) => [
  ...suggestions
    .slice(0, 3)
    .map(
      ({ name, signature, confidence }) =>
        `real: ${signature ?? name}${confidence === 'possible' ? ' (a guess)' : ''}`,
    ),
  ...(quote ? [`${quote.file} (${quote.version}) says: ${JSON.stringify(quote.text)}`] : []),
];

export const linesOfFinding = ({
  file,
  line = 1,
  column = 1,
  severity,
  message,
  kind,
  ...fixes
}: PlacedFinding) =>
  [
    `${file}:${line}:${column}: ${severity}: ${message} [${kind}]`,
    ...linesOfFixes(fixes).map((line) => `    ${line}`),
  ].map(plain);

export const linesOf = ({ file, line, type, verdict, findings }: Outcome) => [
  ...findings.flatMap((found) => linesOfFinding({ ...found, line: found.line ?? line })),
  plain(`${file}${line ? `:${line}` : ''}${type ? ` ${type}` : ''}: ${verdict}`),
];

/** What --json prints. `ifNone` is the verdict where there is nothing to judge. */
export function documentOf(results: Outcome[], ifNone: Outcome['verdict']) {
  const worst = worstOf(results.map(({ verdict }) => (verdict === 'checked' ? 'verified' : verdict)));
  const [first] = results;
  return { verdict: !first ? ifNone : worst === 'verified' ? first.verdict : worst, results };
}

/** Prints the outcomes as they come, or as one JSON document at the end, and gives the exit code. */
export async function report(outcomes: AsyncIterable<Outcome>, asJson?: boolean) {
  const results: Outcome[] = [];
  for await (const outcome of outcomes) {
    results.push(outcome);
    if (!asJson) console.log(linesOf(outcome).join('\n'));
  }
  const document = documentOf(results, 'unverified');
  if (asJson) console.log(JSON.stringify(document, null, 2));
  return EXIT_CODES[document.verdict];
}
