import type { Observation } from '../tools/observation.ts';
import { callTool, type ValueOf } from '../tools/table.ts';
import { finding, isError, worded, worstOf, type Finding } from '../verify/finding.ts';
import { storedFinding } from '../verify/stored-finding.ts';
import { coverageOf } from './coverage/coverage.ts';
import { newId } from './events.ts';
import { languageOfTask, READERS } from './language.ts';
import { installByLoop } from './perform.ts';
import { readAnswer, type Answer } from './read-answer.ts';
import { withCertainEdit, withRewrites } from './rewrites.ts';
import type { Task } from './task.ts';

const MOST_EDITS = 4;
const TOLD_UNCHECKED = 5;

type Result = Pick<ValueOf<'verify'>, 'verdict' | 'findings' | 'versions' | 'parts'> & {
  run?: { stdout: string };
};

const notRun = (detail: string): Result => ({
  verdict: 'unverified',
  findings: [worded(finding('not-run', { detail }))],
  versions: [],
  parts: undefined,
});

/** A well-known package costs the model no turn. Any other it must ask for by name, since it may have invented it. */
async function installImports(task: Task, { readings }: Answer) {
  for (const { language, reading } of readings)
    for (const name of await READERS[language].lackingFor(task.workspace, reading))
      await installByLoop(task, name, language);
}

async function verifyAnswer(task: Task, code: string, signal: AbortSignal): Promise<Result> {
  const options = {
    signal,
    byAgent: true,
    approve: task.approve,
    usualLanguage: languageOfTask(task.events()),
  };
  const input = { code, maxChars: 100_000 };
  const observation = (await callTool(task.workspace, 'verify', input, options)) as Observation<Result>;
  if (!observation.ok) return notRun(observation.message);
  return {
    ...observation.value,
    findings: observation.value.findings.map((found) => withRewrites(code, found)),
  };
}

/** Verifies, and makes each edit that is certain without asking the model. */
async function mendAndVerify(task: Task, given: string, signal: AbortSignal) {
  const mended: Finding[] = [];
  for (let text = given; ;) {
    const result = await verifyAnswer(task, text, signal);
    const edited = mended.length < MOST_EDITS && withCertainEdit(text, result.findings);
    if (!edited) return { text, result, mended };
    text = edited.answer;
    mended.push(edited.found);
  }
}

/** Whether a package that the answer imports, at one of `versions`, has the dotted name `path`. */
async function isReal(
  { workspace }: Task,
  { readings }: Answer,
  versions: string[],
  path: string,
  signal: AbortSignal,
) {
  for (const { language, reading } of readings)
    for (const [module, symbol] of await READERS[language].placesOf(workspace, reading, versions, path))
      if ((await callTool(workspace, 'describe_symbol', { module, symbol, language }, { signal })).ok)
        return true;
  return false;
}

async function judgeAnswer(task: Task, given: Answer, signal: AbortSignal) {
  const asked = languageOfTask(task.events());
  const { text, result, mended } = given.code
    ? await mendAndVerify(task, given.text, signal)
    : {
        text: given.text,
        result: notRun(
          `the answer has no block of ${asked === 'python' ? 'Python' : 'TypeScript or JavaScript'}.`,
        ),
        mended: [],
      };
  const answer = mended.length ? await readAnswer(text, asked) : given;
  const coverage = await coverageOf(text, {
    pasted: answer.pasted,
    isReal: (path) => isReal(task, answer, result.versions, path, signal),
    stdout: result.run?.stdout ?? '',
    versions: result.versions,
    verdictAt(line, endLine) {
      const { verdict } =
        result.parts?.findLast((part) => part.line <= line && line <= part.endLine) ?? result;
      // Of the blocks of one program, only that with the mistake is refuted.
      const isElsewhere = (found: Finding) => !found.path && (found.line! < line || found.line! > endLine);
      return verdict === 'refuted' && result.findings.filter(isError).every(isElsewhere)
        ? 'unverified'
        : verdict;
    },
  });
  return { answer, result, mended, ...coverage };
}

/** Records the verdict on the code in an answer, whatever the model says of it. */
export async function groundAnswer(task: Task, text: string) {
  const given = await readAnswer(text, languageOfTask(task.events()));
  await installImports(task, given);
  task.hooks.onActivity?.({ doing: 'verifying' });
  const { value, span } = await task.timed(task.settings.maxToolMs, (signal) =>
    judgeAnswer(task, given, signal),
  );
  const {
    answer = given,
    result = notRun('verifying it took too long.'),
    mended = [],
    blocks,
    unchecked = [],
  } = value ?? {};
  // A good block must not vouch for code elsewhere in the answer.
  const gaps = (answer.code ? unchecked : [])
    .slice(0, TOLD_UNCHECKED)
    .map(({ line, text }) => worded(finding('unchecked-code', { detail: text }, { line, column: 1 })));
  const stored = (findings: Finding[]) => findings.map((found) => storedFinding.parse(found));
  task.record({
    type: 'verdict',
    spanId: newId(8),
    ...span,
    verdict: worstOf([result.verdict, gaps.length ? 'unverified' : 'verified']),
    findings: stored([...result.findings, ...gaps]),
    versions: result.versions,
    code: answer.code,
    stdout: result.run && task.redact(result.run.stdout).slice(0, 4000),
    blocks,
    mended: mended.length ? { answer: answer.text, findings: stored(mended) } : undefined,
  });
}
