import { clip, oneLine } from '../../core/text.ts';
import type { RunResult, UncaughtError } from '../../runtime/runtime.ts';
import { finding, isError, type RawFinding } from '../finding.ts';
import { sureness } from '../fixes/reasons.ts';
import { excuseFor, isAboutApi } from './excuses.ts';
import { missingPeer } from './missing-peers.ts';
import { findingsOfOutput, gapsOf } from './outcome.ts';
import type { RunInSandbox } from './probe.ts';
import { realExports } from './real-exports.ts';
import { realSuggestions } from './real-values.ts';
import type { RunContext } from './run-context.ts';
import { placeOf, placeOfWord } from './stack-frames.ts';
import { findingsOfTests } from './test-findings.ts';

/** An import that the compiler passed, or could not judge, and that Node refused. */
async function refusedImport(
  { message, stack }: UncaughtError,
  code: string,
  run: RunInSandbox,
  findings: RawFinding[],
) {
  const symbol = /(?:Named export|export named) '([^']+)'/.exec(message)?.[1];
  const specifier = /requested module '([^']+)'/.exec(message)?.[1];
  if (!symbol || !specifier || !code.includes(specifier) || stack.includes('node_modules/')) return undefined;
  const range = placeOfWord(code, symbol === 'default' ? specifier : symbol);
  const real = await realExports(run, specifier).catch(() => []);
  const facts = { symbol, owner: `"${specifier}"` };
  if (real.some(({ name }) => name === `default.${symbol}`))
    return finding(
      'default-vs-named',
      { ...facts, detail: `has "${symbol}" on its default export, not as a named export` },
      {
        ...range,
        suggestions: [{ name: 'default', ...sureness('form') }],
        onlyInNode: `Node sees "${symbol}" only on the default import`,
      },
    );
  if (symbol === 'default')
    return finding(
      'default-vs-named',
      { ...facts, detail: 'has no default export' },
      { ...range, suggestions: realSuggestions(specifier, real, undefined, false) },
    );
  const members = real.map((member) => ({ ...member, name: member.name.replace('default.', '') }));
  const whole = real.some(({ name, kind }) => name === 'default' && (kind === 'function' || kind === 'class'))
    ? [{ name: 'default', ...sureness('listed') }]
    : [];
  const alike = realSuggestions(symbol, members, range, false);
  const more = { ...range, suggestions: [...alike.slice(0, 2), ...whole, ...alike.slice(2)] };
  const untyped = findings.some(
    (other) => other.kind === 'untyped-import' && other.facts.symbol === specifier,
  );
  return untyped
    ? finding('unknown-export', facts, more)
    : finding('types-lie', { ...facts, detail: 'does not export it' }, more);
}

/** An error that the program caught and printed, as Node prints one: its name, its message and its stack. */
function loggedError({ stderr }: RunResult): UncaughtError | undefined {
  const found = [
    ...stderr.matchAll(
      /(\w*(?:Error|Exception))(?: \[(\w+)\])?(?:: |(?=\n))((?:.*\n){1,40}?)((?: +at .*\n?)+)/g,
    ),
  ];
  const errors = found.map(([, name, code, message, stack]) => ({
    name: name!,
    code,
    message: message!.trim(),
    stack: stack!,
  }));
  return errors.find(isAboutApi) ?? errors[0];
}

/** What the run adds to the `findings` so far. Nothing that the runtime lacks is blamed on the code. */
export async function findingsOfRun(
  result: RunResult,
  findings: RawFinding[],
  context: RunContext,
): Promise<RawFinding[]> {
  const { subject, timeoutMs, expectStdout, runInSandbox } = context;
  const { path: entry, files, installation } = subject;
  const { exitCode } = result;
  const gaps = gapsOf(result, timeoutMs);
  const ofTests = findingsOfTests(result, findings, context);
  if (ofTests) return [...ofTests, ...gaps];
  const error = result.error ?? loggedError(result);
  const wentWrong = error
    ? !isAboutApi(error)
    : exitCode !== 0 || findingsOfOutput(result, expectStdout).length > 0;
  const peer = wentWrong && missingPeer(result, error, installation);
  if (peer) return [{ ...peer, ...(error && placeOf(error, entry, files)) }, ...gaps];
  if (gaps.length) return gaps;
  if (!error) {
    if (exitCode === 0) return findingsOfOutput(result, expectStdout);
    return [
      excuseFor(result, undefined, `exit code ${exitCode}`, context) ??
        finding('exit-code', { detail: String(exitCode) }),
    ];
  }

  const place = placeOf(error, entry, files);
  const detail = `${error.name}: ${clip(oneLine(error.message), 300)}`;
  const isEchoOf = ({ line, facts }: RawFinding) =>
    line === place.line || place.line === undefined || (facts.symbol && error.message.includes(facts.symbol));
  if (findings.filter((found) => isError(found) || found.kind === 'needs-page').some(isEchoOf)) return [];
  if (exitCode === 0 && !isAboutApi(error))
    return [finding('logged-error', { detail }, place), ...findingsOfOutput(result, expectStdout)];
  const lines = files[place.path ?? entry]!.split('\n').slice(
    Math.max((place.line ?? 0) - 2, 0),
    place.line && place.line + 1,
  );
  if (place.line && !isAboutApi(error) && /\/\/.*(\bthrows?\b|\bwill fail\b|Error:)/.test(lines.join('\n')))
    return [finding('inconclusive-run', { owner: 'a comment says that it is meant to', detail }, place)];
  const excuse = excuseFor(result, error, detail, context);
  if (excuse) return [{ ...excuse, ...place }];
  return [
    (await refusedImport(error, files[entry]!, runInSandbox, findings)) ??
      finding('runtime-error', { detail }, place),
  ];
}
