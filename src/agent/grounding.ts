import type { Language } from '../core/language.ts';
import type { PastedCode } from '../pasted/code.ts';
import { languagesIn } from '../pasted/language.ts';
import { callTool, type Observation, type ValueOf } from '../tools/table.ts';
import { finding, isError, worded, worstOf, type Finding } from '../verify/finding.ts';
import { storedFinding } from '../verify/stored-finding.ts';
import { coverageOf } from './coverage/coverage.ts';
import { newId } from './events.ts';
import { languageOfTask, READERS } from './language.ts';
import { installByLoop } from './perform.ts';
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

/** Those that the answer shows code in, or else the one that was asked for. */
function languagesOfAnswer(task: Task, answer: string): Language[] {
  const shown = languagesIn(answer);
  return shown.length ? shown : [languageOfTask(task.events())];
}

/** The code of all its languages together. No line has more than one. */
async function readAnswer(task: Task, answer: string): Promise<PastedCode> {
  const all = await Promise.all(
    languagesOfAnswer(task, answer).map((each) => READERS[each].readAnswer(answer)),
  );
  const lines = all.map(({ code }) => code.split('\n'));
  return {
    ...all[0]!,
    code: lines[0]!.map((_line, at) => lines.map((each) => each[at]).join('')).join('\n'),
    pieces: all.flatMap(({ pieces }) => pieces).sort((a, b) => a.start - b.start),
    data: Object.assign({}, ...all.map(({ data }) => data)),
    specs: all.flatMap(({ specs }) => specs),
  };
}

const codeIn = ({ pieces, code }: PastedCode) =>
  pieces
    .map(({ start, end }) => code.split('\n').slice(start, end).join('\n'))
    .filter((text) => text.trim())
    .join('\n\n')
    .trim();

/** A well-known package costs the model no turn. Any other it must ask for by name, since it may have invented it. */
async function installImports(task: Task, answer: string) {
  for (const language of languagesOfAnswer(task, answer))
    for (const name of await READERS[language].lackingFor(task.workspace, answer))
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
  for (let answer = given; ;) {
    const result = await verifyAnswer(task, answer, signal);
    const edited = mended.length < MOST_EDITS && withCertainEdit(answer, result.findings);
    if (!edited) return { answer, result, mended };
    answer = edited.answer;
    mended.push(edited.found);
  }
}

async function judgeAnswer(task: Task, given: string, signal: AbortSignal) {
  const { answer, result, mended } = codeIn(await readAnswer(task, given))
    ? await mendAndVerify(task, given, signal)
    : {
        answer: given,
        result: notRun(
          `the answer has no block of ${languageOfTask(task.events()) === 'python' ? 'Python' : 'TypeScript or JavaScript'}.`,
        ),
        mended: [],
      };
  const pasted = await readAnswer(task, answer);
  async function isReal(path: string) {
    for (const language of languagesOfAnswer(task, answer))
      for (const [module, symbol] of await READERS[language].placesOf(
        task.workspace,
        answer,
        result.versions,
        path,
      ))
        if ((await callTool(task.workspace, 'describe_symbol', { module, symbol, language }, { signal })).ok)
          return true;
    return false;
  }
  const coverage = await coverageOf(answer, {
    pasted,
    isReal,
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
export async function groundAnswer(task: Task, given: string) {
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
  const code = codeIn(await readAnswer(task, answer));
  // A good block must not vouch for code elsewhere in the answer.
  const gaps = (code ? unchecked : [])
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
    code,
    stdout: result.run && task.redact(result.run.stdout).slice(0, 4000),
    blocks,
    mended: mended.length ? { answer, findings: stored(mended) } : undefined,
  });
}
