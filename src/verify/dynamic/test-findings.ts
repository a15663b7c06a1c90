import { groupBy } from '../../core/group-by.ts';
import { clip, oneLine } from '../../core/text.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import type { TestError } from '../../runtime/test-results.ts';
import { isTestFile } from '../../symbols/setting/frameworks.ts';
import { finding, isError, type RawFinding } from '../finding.ts';
import { excuseFor, isAboutApi } from './excuses.ts';
import { missingPeer } from './missing-peers.ts';
import { whyNoneRan } from './outcome.ts';
import type { RunContext } from './run-context.ts';
import { placeOf } from './stack-frames.ts';

/** The list in the run has the rest. */
const TOLD_FAILURES = 5;

/** What a DOM for tests lacks, and projects therefore fill in from a set-up file. */
const FILLED_IN_BY_SET_UP =
  /\b(matchMedia|(Resize|Intersection)Observer|scroll(IntoView|To|By)|(has|set|release)PointerCapture|getContext|createObjectURL|showModal|animate|indexedDB|DataTransfer|PointerEvent|getClientRects|elementFromPoint|IS_REACT_ACT_ENVIRONMENT)\b.{0,3} is not (defined|a function|a constructor)|\bNot implemented\b/;

function excuseOfSetUp({ message }: TestError, detail: string) {
  if (FILLED_IN_BY_SET_UP.test(message))
    return finding('inconclusive-run', {
      owner: 'a set-up file may add what the DOM for tests lacks',
      detail,
    });
}

function findingOfFailure(name: string, error: TestError, run: RunResult, context: RunContext) {
  const { path, files, installation } = context.subject;
  const place = placeOf(error, path, files);
  const detail = `${error.name}: ${clip(oneLine(error.message), 300)}`;
  const inTest = `in the test "${clip(name, 100)}", ${detail}`;
  // The test had the setting that it is written for, which is its runner.
  const circumstances = { ...context, target: { ...context.target, name: 'node' as const, certain: false } };
  const found =
    excuseOfSetUp(error, inTest) ??
    (isAboutApi(error) ? undefined : missingPeer(run, error, installation)) ??
    excuseFor(run, error, inTest, circumstances);
  return found ? { ...found, ...place } : finding('test-failed', { symbol: name, detail }, place);
}

/** What a run of tests adds to the `findings` so far. It is `undefined` where the run is judged like any other. */
export function findingsOfTests(
  run: RunResult,
  findings: RawFinding[],
  context: RunContext,
): RawFinding[] | undefined {
  const { tests = [], gaps, exitCode } = run;
  const failed = tests.filter(({ status }) => status === 'failed');
  if (!failed.length) {
    const isForTests = tests.length > 0 || context.target.testRunner || isTestFile(context.subject.path);
    const noneRan =
      run.runtime === 'sandbox' && exitCode === 0 && !tests.some(({ status }) => status === 'passed');
    return isForTests && noneRan ? [finding('no-tests', { detail: whyNoneRan(tests) })] : undefined;
  }
  // Any test may have failed for want of what the run lacked, and the gap is told.
  if (gaps.some(({ kind }) => kind !== 'setting')) return [];

  const mistakes = findings.filter(isError);
  const isEcho = ({ line, path, facts: { detail } }: RawFinding) =>
    mistakes.some(
      (known) =>
        (known.line === line && known.path === path) ||
        (known.facts.symbol && detail?.includes(known.facts.symbol)),
    );
  const all = failed
    .map(({ name, error = { name: 'Error', message: '', stack: '' } }) =>
      findingOfFailure(name, error, run, context),
    )
    .filter((found) => !isEcho(found));
  // A hook that fails is told once, though it fails each test.
  const distinct = groupBy(all, ({ kind, path, line, facts }) => [kind, path, line ?? facts.detail].join());
  return [...distinct.values()]
    .map(([first]) => first!)
    .sort((a, b) => Number(isError(b)) - Number(isError(a)))
    .slice(0, TOLD_FAILURES);
}
