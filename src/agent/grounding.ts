import { pinOf } from '../packages/lockfile.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { isPopular } from '../packages/reputation.ts';
import { splitAtVersion } from '../packages/spec.ts';
import { readPastedCode, type PastedCode } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { callTool, type Observation, type ValueOf } from '../tools/table.ts';
import { finding, isError, worded, worstOf, type Finding } from '../verify/finding.ts';
import { storedFinding } from '../verify/stored-finding.ts';
import { coverageOf } from './coverage/coverage.ts';
import { newId } from './events.ts';
import { installByLoop } from './perform.ts';
import { withCertainEdit, withRewrites } from './rewrites.ts';
import type { Task } from './task.ts';

const STATEMENT = /^[ \t>]*(import\b.*['"]|(const|let|var) .*=|console\.\w+\()/;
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

/** Text without a fence is prose, unless it begins as code does. */
function readAnswer(answer: string): PastedCode {
  const pasted = readPastedCode(answer);
  return pasted.isMarkdown || STATEMENT.test(pasted.code.trimStart()) ? pasted : { ...pasted, pieces: [] };
}

const codeIn = ({ pieces, code }: PastedCode) =>
  pieces
    .map(({ start, end }) => code.split('\n').slice(start, end).join('\n'))
    .filter((text) => text.trim())
    .join('\n\n')
    .trim();

const modulesIn = ({ pieces }: PastedCode) => [...new Set(pieces.flatMap(({ text }) => specifiersIn(text)))];

/** A well-known package costs the model no turn. Any other it must ask for by name, since it may have invented it. */
async function installImports(task: Task, pasted: PastedCode) {
  const there = [
    ...task.workspace.contents.get().installation.dependencies.map(({ name }) => name),
    ...pasted.specs.map((spec) => splitAtVersion(spec)[0]),
  ];
  for (const name of new Set(modulesIn(pasted).map((specifier) => splitSpecifier(specifier).name)))
    if (
      !there.includes(name) &&
      !isBuiltin(name) &&
      (await isPopular(name)) &&
      !(await task.workspace.projectHas(name))
    )
      await installByLoop(task, name);
}

async function verifyAnswer(task: Task, code: string, signal: AbortSignal): Promise<Result> {
  const options = { signal, byAgent: true, approve: task.approve };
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
  const { answer, result, mended } = codeIn(readAnswer(given))
    ? await mendAndVerify(task, given, signal)
    : { answer: given, result: notRun('the answer has no block of TypeScript or JavaScript.'), mended: [] };
  const pasted = readAnswer(answer);
  const installed = task.workspace.contents.get().installation.dependencies;
  // A package that was borrowed at another version cannot be asked.
  const modules = modulesIn(pasted).filter((specifier) =>
    installed.some(
      (each) => each.name === splitSpecifier(specifier).name && result.versions.includes(pinOf(each)),
    ),
  );
  async function isReal(path: string) {
    // The first name may be the one that the code gave to the module.
    const [first, ...rest] = path.split('.');
    const isOwn =
      rest.length > 0 && new RegExp(`(import|as) ${first!.replaceAll('$', '\\$')} from`).test(pasted.code);
    for (const module of modules)
      for (const symbol of isOwn ? [rest.join('.'), `default.${rest.join('.')}`] : [path])
        if ((await callTool(task.workspace, 'describe_symbol', { module, symbol }, { signal })).ok)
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
  await installImports(task, readAnswer(given));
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
  const code = codeIn(readAnswer(answer));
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
