import { clip } from '../../core/text.ts';
import type { Gap, RunResult } from '../../runtime/runtime.ts';
import { finding } from '../finding.ts';

function firstDifference(printed: string, expected: string) {
  const [actual, wanted] = [printed, expected].map((text) =>
    text.replace(/\r\n/g, '\n').trimEnd().split('\n'),
  ) as [string[], string[]];
  const at = Array.from({ length: Math.max(actual.length, wanted.length) }).findIndex(
    (_line, index) => actual[index] !== wanted[index],
  );
  const show = (line?: string) => (line === undefined ? 'nothing' : JSON.stringify(clip(line, 120)));
  return at < 0 ? undefined : `line ${at + 1} is ${show(actual[at])} where ${show(wanted[at])} was expected.`;
}

/** What a run lacked. `owner` is the real runtime, whose result may be another. */
export function gapsOf({ gaps, timedOut, crashed, loadingMs }: RunResult, timeoutMs: number, owner?: string) {
  const apart = loadingMs ? `, not counting ${Math.round(loadingMs / 1000)} s of loading packages` : '';
  const told = (sort: Gap['kind'], kind: Parameters<typeof finding>[0], say = (list: string) => list) => {
    const list = gaps.filter((gap) => gap.kind === sort).map(({ what }) => what);
    return list.length ? [finding(kind, { detail: say(list.join(', ')), owner })] : [];
  };
  return [
    ...told('tool', 'not-run', (list) => `it needs ${list}.`),
    ...told('network', 'needs-network'),
    ...told('feature', 'runtime-gap'),
    ...(timedOut && !gaps.some(({ kind }) => kind === 'tool')
      ? [finding('timeout', { detail: `${timeoutMs / 1000} s${apart}` })]
      : []),
    ...(crashed ? [finding('crashed', {})] : []),
  ];
}

export function findingsOfOutput({ stdout, truncated }: RunResult, expectStdout: string | undefined) {
  if (expectStdout === undefined) return [];
  if (truncated) return [finding('runtime-gap', { detail: 'room for all of its output' })];
  const detail = firstDifference(stdout, expectStdout);
  return detail ? [finding('wrong-output', { detail })] : [];
}

export function whyNoneRan(tests: unknown[]) {
  if (!tests.length) return 'the file declares none';
  return tests.length === 1 ? 'the only one is skipped' : `all ${tests.length} are skipped`;
}
