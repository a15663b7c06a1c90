import { callTool, type Observation, type ValueOf } from '../tools/table.ts';
import { finding, type Finding, type Verdict } from '../verify/finding.ts';
import { readPastedCode } from '../workspace/pasted-code.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Grounds {
  verdict: Verdict;
  findings: Finding[];
  versions: string[];
}

const WORST_FIRST: Verdict[] = ['refuted', 'unverified', 'verified'];

/** The verdict on the code in an answer, whatever the model says of it. */
export async function groundAnswer(workspace: Workspace, answer: string, signal?: AbortSignal) {
  const { blocks } = readPastedCode(answer);
  const hasCode =
    /^\s*(```|~~~|import\b.*['"]|(const|let|var)\b.*\brequire\()/m.test(answer) && blocks.length > 0;
  if (!hasCode) return undefined;

  const verify = (code: string) =>
    callTool(workspace, 'verify', { code }, { signal, byAgent: true }) as Promise<
      Observation<ValueOf<'verify'>>
    >;
  const whole = await verify(answer);
  // Blocks that cannot be joined into one program are alternatives, and each has to hold.
  const apart = !whole.ok && whole.code === 'INVALID_INPUT' && blocks.length > 1;
  const results = (apart ? await Promise.all(blocks.map(verify)) : [whole]).map((observation) =>
    observation.ok
      ? observation.value
      : { verdict: 'unverified', findings: [finding('not-run', { detail: observation.message })] },
  );
  const findings = results.flatMap((result) => result.findings);
  const borrowed = findings.flatMap(({ kind, install }) => (kind === 'borrowed-package' ? install! : []));
  const own = workspace.contents
    .get()
    .installation.dependencies.filter(({ name }) => !borrowed.some((spec) => spec.startsWith(`${name}@`)))
    .map(({ name, version }) => `${name}@${version}`);
  return {
    verdict: WORST_FIRST.find((verdict) => results.some((result) => result.verdict === verdict))!,
    findings,
    versions: [...own, ...borrowed],
  } satisfies Grounds;
}
