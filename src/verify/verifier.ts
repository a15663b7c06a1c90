import { within } from '../core/async.ts';
import { hasCode } from '../core/failure.ts';
import { DEFAULT_TIMEOUT_MS } from '../core/limits.ts';
import { declaredIn, isWithheld } from '../packages/lockfile.ts';
import { isPopular } from '../packages/reputation.ts';
import type { Packages } from '../packages/service.ts';
import { printSpec } from '../packages/spec.ts';
import type { RunRequest, RunResult, Runtime } from '../runtime/runtime.ts';
import type { TargetName } from '../symbols/project.ts';
import type { Compiler } from './compiler.ts';
import type { DriftFinder } from './drift.ts';
import { joinedDoubts } from './dynamic/excuses.ts';
import { findingsOfPage } from './dynamic/page-findings.ts';
import type { RunInSandbox } from './dynamic/probe.ts';
import { checkRealValues, type CoveredUse } from './dynamic/real-values.ts';
import { weighedByReplies, withoutSpareSettings } from './dynamic/reply-findings.ts';
import type { RunContext } from './dynamic/run-context.ts';
import { findingsOfRun } from './dynamic/run-findings.ts';
import { finding, isError, recast, withholds, type Kind, type RawFinding } from './finding.ts';
import type { Clues } from './fixes/clues.ts';
import type { CheckResult } from './static/check.ts';
import { execute, projectOf, type Setting, type Subject } from './subject.ts';
import { startSearches } from './with-drift.ts';

const REGISTRY_WAIT_MS = 5000;

/** With one of these the program cannot start. */
const STOPS_AT_ONCE: Kind[] = [
  'syntax-error',
  'not-installed',
  'private-package',
  'unknown-package',
  'partial-code',
];
/** With one of these a run fails for a reason that is already told. */
const EXPLAINS_FAILURE: Kind[] = [
  ...STOPS_AT_ONCE,
  'undeclared-name',
  'missing-file',
  'needs-bundler',
  'not-generated',
  'added-elsewhere',
];

export interface VerifierParts {
  packages: Packages;
  compiler: Compiler;
  findDrift: DriftFinder;
  runtime: Runtime;
  /** Probes always run here: they repeat the user's program, which must have no effect twice. */
  sandbox: Runtime;
  /** Ends the work that outlives a call. */
  lifetime: AbortSignal;
}

export interface VerifyOptions {
  timeoutMs?: number;
  expectStdout?: string;
  driftWaitMs?: number;
  /** Leave out what is wrong with the code's own types. */
  apisOnly?: boolean;
  /** Do not try the suggested edits. */
  quick?: boolean;
  /** Do not look in other versions. */
  skipsDrift?: boolean;
  signal?: AbortSignal;
}

/** What is known of one program. */
export interface Evidence {
  findings: RawFinding[];
  target: TargetName;
  /** The packages that the code stands on, as `name@version`. */
  versions: string[];
  covered?: CoveredUse[];
  run?: RunResult;
}

export function createVerifier({ packages, compiler, findDrift, runtime, sandbox, lifetime }: VerifierParts) {
  const sandboxFor =
    (setting: Pick<Setting, 'installation'> & Partial<Subject>, signal?: AbortSignal): RunInSandbox =>
    (files, path) =>
      execute(compiler, sandbox, { ...setting, files, path }, { timeoutMs: DEFAULT_TIMEOUT_MS, signal });

  /** Only the registry can tell a package that is not installed from one that was invented. */
  async function askRegistry(found: RawFinding, { folder, installation }: Subject) {
    if (!/^(not-installed|undeclared-package)$/.test(found.kind) || !found.install) return found;
    if (isWithheld(installation.lockfile, found.install)) return recast(found, 'private-package');
    const waiting = declaredIn(installation.lockfile).find(({ alias }) => alias === found.install);
    if (waiting) return { ...found, install: printSpec(waiting) };
    // A repository may lack hundreds of packages, most of them well known.
    if (folder && (await isPopular(found.install))) return found;
    const refusal = await within(
      REGISTRY_WAIT_MS,
      packages.versions(found.install).catch((error: unknown) => error),
    );
    return hasCode(refusal, 'PACKAGE_NOT_FOUND') ? recast(found, 'unknown-package') : found;
  }

  /** Asks the compiler about a file and about each one that it imports. */
  async function examine(subject: Subject, options: VerifyOptions, uses: boolean) {
    const project = projectOf(subject);
    const { path: entry, isExcerpt, before } = subject;
    const asked = { isExcerpt, before, apisOnly: options.apisOnly, quick: options.quick };
    const own = await compiler.check(project, entry, { ...asked, uses });
    const all: CheckResult[] = [own];
    for (const path of own.imported) {
      const other = await compiler.check(project, path, { uses, quick: true, target: own.target });
      const findings = other.findings.filter(
        (found) => (isError(found) || withholds(found)) && found.kind !== 'no-code',
      );
      all.push({
        ...other,
        findings: findings.map((found) => ({ ...found, path })),
        uses: other.uses.map((use) => ({ ...use, file: path })),
      });
    }
    const findings = await Promise.all(
      all.flatMap((each) => each.findings).map((found) => askRegistry(found, subject)),
    );
    const used = [...new Set(all.flatMap((each) => each.packages))];

    const withDrift = startSearches(findings, (found) => findDrift(subject, found, lifetime), options);
    const hinted = async (clues: Record<string, Clues>) =>
      (await compiler.check(project, entry, { ...asked, clues })).findings;
    const conclude = async (final: RawFinding[], waitUntil?: number): Promise<Evidence> => ({
      findings: await withDrift(final, hinted, waitUntil),
      target: own.target.name,
      versions: used,
    });
    return { findings, all, target: own.target, usesPackages: used.length > 0, conclude };
  }

  /** Asks the compiler now, and waits for other versions only when the answer is asked for. */
  async function startCheck(subject: Subject, options: VerifyOptions = {}) {
    const { findings, conclude } = await examine(subject, options, false);
    return (waitUntil?: number) => conclude(findings, waitUntil);
  }

  const check = async (subject: Subject, options?: VerifyOptions) => (await startCheck(subject, options))();

  /** WebContainers fails for reasons of its own, such as CORS or its older Node, so the sandbox must agree. */
  async function findingsOfFailure(
    subject: Subject,
    run: RunResult,
    known: RawFinding[],
    context: RunContext,
    signal?: AbortSignal,
  ) {
    const found = await findingsOfRun(run, known, context);
    if (run.runtime !== 'webcontainer' || !found.some(isError) || known.some(isError)) return found;
    const again = await execute(compiler, sandbox, subject, { timeoutMs: context.timeoutMs, signal });
    if ((await findingsOfRun(again, known, context)).some(isError)) return found;
    const owner = 'it was in WebContainers, and the sandbox does not fail in that way';
    return found.map((each) => (isError(each) ? recast(each, 'inconclusive-run', { owner }) : each));
  }

  async function verify(subject: Subject, options: VerifyOptions = {}): Promise<Evidence> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, expectStdout, signal } = options;
    const { files, path: entry } = subject;
    // The run starts first, so that it goes on while the compiler checks.
    const running = execute(compiler, runtime, subject, { timeoutMs, signal });
    running.catch(() => {});
    const { findings, all, target, usesPackages, conclude } = await examine(subject, options, true);
    let run: RunResult;
    try {
      run = await running;
    } catch (error) {
      if (!hasCode(error, 'RUNTIME_UNAVAILABLE')) throw error;
      return conclude([...findings, finding('not-run', { detail: error.message })]);
    }

    const has = (kinds: Kind[]) => findings.some(({ kind }) => kinds.includes(kind));
    const doubts = joinedDoubts(
      all.map((each) => each.doubts!),
      subject,
    );
    const runInSandbox = sandboxFor({ ...subject, target: target.name }, signal);
    const probing = {
      run: runInSandbox,
      files,
      entry,
      canRun: !has([...STOPS_AT_ONCE, 'missing-file']) && !run.gaps.some(({ kind }) => kind === 'tool'),
      isPiece: has(EXPLAINS_FAILURE) || doubts.isExcerpt,
    };
    const probed = await checkRealValues(
      probing,
      all.flatMap(({ uses }) => uses),
      findings,
      run,
    );
    const context = { subject, timeoutMs, expectStdout, runInSandbox, target, doubts, usesPackages };
    const isExplained =
      has(EXPLAINS_FAILURE) &&
      run.exitCode !== 0 &&
      probed.findings.some((found) => withholds(found) || isError(found));
    const ofRun = isExplained
      ? []
      : await findingsOfFailure(subject, withoutSpareSettings(run), probed.findings, context, signal);
    // What only Node's loader refuses is an error only in code that is meant for Node alone.
    const told = [...probed.findings, ...findingsOfPage(run, context), ...ofRun];
    const weighed = weighedByReplies(told, findings, run, subject).map((found) =>
      found.onlyInNode && !doubts.isForNodeAlone
        ? recast(found, 'needs-bundler', { detail: found.onlyInNode })
        : found,
    );
    return { ...(await conclude(weighed)), covered: probed.covered, run };
  }

  const run = (
    subject: Subject,
    { timeoutMs = DEFAULT_TIMEOUT_MS, signal }: VerifyOptions = {},
    live?: RunRequest['live'],
  ) => execute(compiler, runtime, subject, { timeoutMs, signal, live });

  return { startCheck, check, run, verify, sandboxFor };
}
