import { readPastedCode } from '../pasted/code.ts';
import { callTool, type Observation, type ValueOf } from '../tools/table.ts';
import { finding, worded, worstOf } from '../verify/finding.ts';
import { storedFinding } from '../verify/stored-finding.ts';
import { newId } from './events.ts';
import { withRewrites } from './rewrites.ts';
import type { Task } from './task.ts';

const IMPORT_LINE = /^[ \t>]*(import\b.*['"]|(const|let|var)\b.*\brequire\().*/gm;

type Result = Pick<ValueOf<'verify'>, 'verdict' | 'findings' | 'versions'> & { run?: { stdout: string } };

const notRun = (detail: string): Result => ({
  verdict: 'unverified',
  findings: [worded(finding('not-run', { detail }))],
  versions: [],
});

async function verifyAnswer(task: Task, code: string, signal: AbortSignal): Promise<Result> {
  const options = { signal, byAgent: true, approve: task.approve };
  const observation = (await callTool(
    task.workspace,
    'verify',
    { code, maxChars: 20_000 },
    options,
  )) as Observation<Result>;
  if (!observation.ok) return notRun(observation.message);
  return {
    ...observation.value,
    findings: observation.value.findings.map((found) => withRewrites(code, found)),
  };
}

/** Records the verdict on the code in an answer, whatever the model says of it. */
export async function groundAnswer(task: Task, answer: string) {
  task.hooks.onActivity?.({ doing: 'verifying' });
  const imports = answer.match(IMPORT_LINE) ?? [];
  const pasted = readPastedCode(answer);
  const pieces = pasted.isMarkdown || imports.length ? pasted.pieces : [];
  const code = pieces
    .map(({ start, end }) => pasted.code.split('\n').slice(start, end).join('\n'))
    .filter((text) => text.trim())
    .join('\n\n')
    .trim();
  const { value, ms } = await task.timed(task.settings.maxToolMs, async (signal) =>
    code
      ? verifyAnswer(task, answer, signal)
      : notRun('the answer has no block of TypeScript or JavaScript.'),
  );
  const results = [value ?? notRun('verifying it took too long.')];
  // A good block must not vouch for code elsewhere in the answer. `npm:` lines are rewritten, so they never match.
  const isOutside = (line: string) =>
    !line.includes('npm:') && !code.includes(line.replace(/^[\s>]+/, '').trim());
  if (code && (pasted.passedOver.length || imports.some(isOutside)))
    results.push(notRun('some of it is outside the blocks of TypeScript or JavaScript.'));

  const findings = results.flatMap((result) => result.findings);
  task.record({
    type: 'verdict',
    spanId: newId(8),
    ms,
    verdict: worstOf(results.map(({ verdict }) => verdict)),
    findings: findings.map((found) => storedFinding.parse(found)),
    versions: results[0]!.versions,
    code,
    stdout: results[0]?.run?.stdout.slice(0, 4000),
  });
}
