import semver from 'semver';
import { within } from '../core/async.ts';
import { hasCode } from '../core/failure.ts';
import { DEFAULT_TIMEOUT_MS } from '../core/limits.ts';
import type { Packages } from '../packages/service.ts';
import { isPackageName } from '../packages/spec.ts';
import type { RunResult, Runtime } from '../runtime/runtime.ts';
import type { Compiler } from './compiler.ts';
import { driftSentence, type Drift, type DriftFinder } from './drift.ts';
import type { RunInSandbox } from './dynamic/probe.ts';
import { checkRealValues } from './dynamic/real-values.ts';
import { findingsOfRun } from './dynamic/run-findings.ts';
import {
  bySeverity,
  finding,
  isError,
  KINDS,
  reworded,
  verdictOf,
  type Finding,
  type Verdict,
} from './finding.ts';
import type { StaticFinding } from './static/check.ts';
import { execute, projectOf, type Setting, type Subject } from './subject.ts';

/** How long an answer waits for other versions. The search goes on, and the next answer has its result. */
const DRIFT_WAIT_MS = 2500;
const DRIFT_SEARCHES = 2;
const REGISTRY_WAIT_MS = 5000;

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
  signal?: AbortSignal;
}

export interface Verification {
  verdict: Verdict;
  findings: Finding[];
  run?: RunResult;
}

function withDrift(found: StaticFinding, drift: Drift | undefined): Finding {
  const sentence = drift && driftSentence(drift);
  const plain = { ...found, lacking: undefined };
  if (!sentence) return plain;
  const change = semver.gt(drift.foundIn!, drift.installed) ? 'added' : 'removed';
  return {
    ...plain,
    message: `${found.message} ${sentence}`,
    install: `${drift.spec}@${drift.foundIn}`,
    ...(drift.boundary && { drift: { change, version: drift.boundary } }),
  };
}

export function createVerifier({ packages, compiler, findDrift, runtime, sandbox, lifetime }: VerifierParts) {
  const sandboxFor =
    ({ installation }: Pick<Setting, 'installation'>, signal?: AbortSignal): RunInSandbox =>
    (files, path) =>
      execute(compiler, sandbox, { installation, files, path }, { timeoutMs: DEFAULT_TIMEOUT_MS, signal });

  /** Only the registry can tell a package that is not installed from one that was invented. */
  async function askRegistry(found: StaticFinding): Promise<StaticFinding> {
    if (found.kind !== 'not-installed' || !found.install) return found;
    // Such as `@/lib/db`, which only a bundler's settings give a meaning.
    if (!isPackageName(found.install))
      return {
        ...reworded(found, 'not-run', {
          detail: `"${found.symbol}" is a path alias, and tsconfig.json is not read.`,
        }),
        install: undefined,
      };
    const refusal = await within(
      REGISTRY_WAIT_MS,
      packages.versions(found.install).catch((error: unknown) => error),
    );
    return hasCode(refusal, 'PACKAGE_NOT_FOUND')
      ? { ...reworded(found, 'unknown-package', {}), install: undefined }
      : found;
  }

  async function examine(subject: Subject, options: VerifyOptions, withUses: boolean) {
    const project = projectOf(subject);
    const checked = await compiler.check(project, subject.path, { uses: withUses });
    const searches = new Map(
      checked.findings
        .filter((found) => isError(found) && found.lacking)
        .slice(0, DRIFT_SEARCHES)
        .map((found) => [found.message, findDrift(subject, found, lifetime)]),
    );
    const searched = within(
      options.driftWaitMs ?? DRIFT_WAIT_MS,
      Promise.all([...searches.values()].map((search) => search?.done)),
    );

    /** Adds what other versions say, once the searches have ended or had their time. */
    async function conclude(findings: StaticFinding[]) {
      await searched;
      const driftOf = ({ message }: Finding) => searches.get(message)?.drift;
      const hints = Object.fromEntries(
        findings.flatMap((found) => (driftOf(found)?.note ? [[found.symbol, driftOf(found)!.note]] : [])),
      );
      const hinted = Object.keys(hints).length
        ? await compiler.check(project, subject.path, { hints })
        : undefined;
      const better = (found: Finding) =>
        hinted?.findings.find(({ message, line }) => message === found.message && line === found.line);
      return findings.map((found) => withDrift(better(found) ?? found, driftOf(found))).sort(bySeverity);
    }

    const all = [...checked.findings];
    for (const path of checked.imported) {
      const { findings } = await compiler.check(project, path, { quick: true });
      all.push(
        ...findings
          .filter((found) => isError(found) || KINDS[found.kind].withholds)
          .map((found) => ({ ...found, path })),
      );
    }
    return { findings: await Promise.all(all.map(askRegistry)), uses: checked.uses, conclude };
  }

  async function check(subject: Subject, options: VerifyOptions = {}) {
    const { findings, conclude } = await examine(subject, options, false);
    return conclude(findings);
  }

  async function verify(subject: Subject, options: VerifyOptions = {}): Promise<Verification> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, expectStdout, signal } = options;
    const { files, path } = subject;
    // The run starts first, so that it goes on while the compiler checks.
    const running = execute(compiler, runtime, subject, { timeoutMs, signal });
    running.catch(() => {});
    const { findings, uses, conclude } = await examine(subject, options, true);
    const judge = async (all: StaticFinding[], run?: RunResult) => {
      const concluded = await conclude(all);
      return { verdict: verdictOf(concluded, run?.exitCode), findings: concluded, run };
    };

    let run: RunResult;
    try {
      run = await running;
    } catch (error) {
      if (!hasCode(error, 'RUNTIME_UNAVAILABLE')) throw error;
      return judge([...findings, finding('not-run', { detail: error.message })]);
    }
    // Such a run fails for a reason that is already told, and shows nothing else.
    if (
      findings.some(({ kind }) =>
        ['syntax-error', 'not-installed', 'unknown-package', 'not-run'].includes(kind),
      )
    )
      return judge(findings, run);

    const runInSandbox = sandboxFor(subject, signal);
    const probed = await checkRealValues(runInSandbox, files, path, uses, findings, run);
    const context = { entry: path, files, timeoutMs, expectStdout, runInSandbox };
    return judge([...probed, ...(await findingsOfRun(run, probed, context))], run);
  }

  const run = (subject: Subject, { timeoutMs = DEFAULT_TIMEOUT_MS, signal }: VerifyOptions = {}) =>
    execute(compiler, runtime, subject, { timeoutMs, signal });

  return { check, run, verify, sandboxFor };
}
