import { callTool, type Observation, type ValueOf } from '../tools/table.ts';
import { finding, worstOf, type Finding } from '../verify/finding.ts';
import { storedFinding } from '../verify/stored-finding.ts';
import { readPastedCode } from '../workspace/pasted-code.ts';
import { newId } from './events.ts';
import { withRewrites } from './rewrites.ts';
import type { Task } from './task.ts';

const IMPORT_LINE = /^[ \t>]*(import\b.*['"]|(const|let|var)\b.*\brequire\().*/gm;

type Result = Pick<ValueOf<'verify'>, 'verdict' | 'findings'> & { run?: { stdout: string } };

const notRun = (detail: string): Result => ({
  verdict: 'unverified',
  findings: [finding('not-run', { detail })],
});

async function verifyBlocks(task: Task, answer: string, blocks: string[], signal: AbortSignal) {
  const options = { signal, byAgent: true, approve: task.approve };
  async function verify(code: string): Promise<Observation<Result>> {
    const observation = (await callTool(
      task.workspace,
      'verify',
      { code, maxChars: 20_000 },
      options,
    )) as Observation<Result>;
    if (observation.ok)
      observation.value.findings = observation.value.findings.map((found) => withRewrites(code, found));
    return observation;
  }
  const observations = [await verify(answer)];
  // Blocks that cannot be joined into one program are alternatives, and each has to hold.
  if (!observations[0]!.ok && observations[0]!.code === 'INVALID_INPUT' && blocks.length > 1) {
    observations.pop();
    for (const block of blocks) observations.push(await verify(block));
  }
  return observations.map((each) => (each.ok ? each.value : notRun(each.message)));
}

function versionsBehind({ workspace }: Task, code: string, findings: Finding[]) {
  // Code that imports a file of the workspace may stand on any of its packages.
  const isUsed = (name: string) => code.includes(name) || /['"]\.\.?\//.test(code);
  const borrowed = findings.flatMap(({ kind, install }) => (kind === 'borrowed-package' ? install! : []));
  const own = workspace.contents
    .get()
    .installation.dependencies.filter(
      ({ name }) => isUsed(name) && !borrowed.some((spec) => spec.startsWith(`${name}@`)),
    )
    .map(({ name, version }) => `${name}@${version}`);
  return [...own, ...new Set(borrowed)];
}

/** Records the verdict on the code in an answer, whatever the model says of it. */
export async function groundAnswer(task: Task, answer: string) {
  task.hooks.onActivity?.({ doing: 'verifying' });
  const imports = answer.match(IMPORT_LINE) ?? [];
  const pasted =
    /^[\s>*+\d.)-]*(```|~~~)/m.test(answer) || imports.length ? readPastedCode(answer) : undefined;
  const blocks = pasted?.blocks.filter((block) => block.trim()) ?? [];
  const code = blocks.join('\n\n').trim();
  const { value, ms } = await task.timed(task.settings.maxToolMs, async (signal) =>
    code
      ? verifyBlocks(task, answer, blocks, signal)
      : [notRun('the answer has no block of TypeScript or JavaScript.')],
  );
  const results = value ?? [notRun('verifying it took too long.')];
  // A good block must not vouch for code elsewhere in the answer. `npm:` lines are rewritten, so they never match.
  const isOutside = (line: string) =>
    !line.includes('npm:') && !code.includes(line.replace(/^[\s>]+/, '').trim());
  if (code && (pasted!.passedOver.length || imports.some(isOutside)))
    results.push(notRun('some of it is outside the blocks of TypeScript or JavaScript.'));

  const findings = results.flatMap((result) => result.findings);
  task.record({
    type: 'verdict',
    spanId: newId(8),
    ms,
    verdict: worstOf(results.map(({ verdict }) => verdict)),
    findings: findings.map((found) => storedFinding.parse(found)),
    versions: versionsBehind(task, code, findings),
    code,
    stdout: results[0]?.run?.stdout.slice(0, 4000),
  });
}
