import { within } from '../../core/async.ts';
import { hasCode } from '../../core/failure.ts';
import { DEFAULT_TIMEOUT_MS } from '../../core/limits.ts';
import { weighedByReplies } from '../../verify/dynamic/reply-findings.ts';
import { finding, isError, isSameFinding, recast, withholds, type RawFinding } from '../../verify/finding.ts';
import type { Clues } from '../../verify/fixes/clues.ts';
import type { JudgedEvidence } from '../../verify/judgement.ts';
import type { VerifyOptions } from '../../verify/verifier.ts';
import { startSearches } from '../../verify/with-drift.ts';
import type { CheckOptions } from '../checker/check.ts';
import { normalizedName } from '../environment.ts';
import { isWithinModule } from '../names.ts';
import type { Question } from '../runtime/observed.ts';
import type { PythonServices } from '../services.ts';
import { createDriftFinder } from './drift.ts';
import { findingsOfRun, findingsOfWarnings, type PythonRunResult } from './run-findings.ts';
import { sightingsIn, type PlacedSighting } from './sightings.ts';
import { pythonProjectOf, type PythonSubject } from './subject.ts';
import { coverOf, overruled, shownBy } from './vouching.ts';

const INDEX_WAIT_MS = 5000;
const MAX_QUESTIONS = 200;
/** The index is asked about no more of a file's missing modules than this. */
const MAX_ASKED_OF_INDEX = 8;

export function createPythonVerifier(python: PythonServices, lifetime: AbortSignal) {
  const { packages, checker, runtime } = python;
  const findDrift = createDriftFinder(python, lifetime);

  /** Only the index can tell a module that is not installed from one that is the project's own, or invented. */
  async function askIndex(found: RawFinding, { fragment, folder, unobtained }: PythonSubject) {
    const module = found.facts.detail ?? found.install!;
    const answer = await within(
      INDEX_WAIT_MS,
      packages.distributionOf(module).then(
        (name) => ({ name }),
        () => undefined,
      ),
    );
    if (!answer) return { ...found, install: undefined };
    if (answer.name) return { ...found, install: answer.name };
    if (unobtained?.includes(normalizedName(found.facts.symbol!))) return recast(found, 'unknown-package');
    // A distribution may be named otherwise than its modules, so this proves nothing about code that shows only a part.
    return recast(found, fragment === false && !folder ? 'unknown-package' : 'missing-file');
  }

  /** Asks the checker about the subject's own file, or about one that it imports, where only faults and doubts count. */
  async function checkFile(
    subject: PythonSubject,
    path: string,
    asked: CheckOptions,
    sightings: PlacedSighting[],
  ) {
    const isOwn = path === subject.path;
    const result = await checker.check(pythonProjectOf(subject), path, {
      ...asked,
      isExcerpt: isOwn && subject.isExcerpt,
      sightings: sightings.filter((each) => each.path === path),
    });
    const findings = isOwn
      ? result.findings
      : result.findings
          .filter((found) => (isError(found) || withholds(found)) && found.kind !== 'no-code')
          .map((found) => ({ ...found, path }));
    return { ...result, path, findings };
  }

  /** Asks the checker about a file and about each one of the workspace's that it imports. */
  async function examine(subject: PythonSubject, asked: CheckOptions, sightings: PlacedSighting[] = []) {
    const own = await checkFile(subject, subject.path, asked, sightings);
    const all = [own];
    for (const path of own.imported) all.push(await checkFile(subject, path, asked, sightings));
    const findings = all.flatMap((each) => each.findings);
    const absent = findings.filter(({ kind }) => kind === 'not-installed').slice(0, MAX_ASKED_OF_INDEX);
    return {
      findings: await Promise.all(
        findings.map((found) => (absent.includes(found) ? askIndex(found, subject) : found)),
      ),
      uses: all.flatMap(({ uses, path }) => uses.map((use) => ({ ...use, path }))),
      versions: [...new Set(all.flatMap((each) => each.packages))],
    };
  }

  /** Starts looking in other versions, and gives the way to wait for them and add what they say. */
  function searchFor(
    subject: PythonSubject,
    findings: RawFinding[],
    options: VerifyOptions,
    sightings: PlacedSighting[] = [],
  ) {
    const withDrift = startSearches(findings, (found) => findDrift(subject, found), options);
    async function checkAgain(clues: Record<string, Clues>) {
      const clued = findings.filter(({ facts }) => Object.hasOwn(clues, facts.symbol ?? ''));
      const better: RawFinding[] = [];
      for (const path of new Set(clued.map((found) => found.path ?? subject.path)))
        better.push(...(await checkFile(subject, path, { clues }, sightings)).findings);
      // The index has had its say on these, which the checker's own finding would undo.
      return better.filter(({ kind }) => kind !== 'not-installed');
    }
    return (final: RawFinding[]) => withDrift(final, checkAgain);
  }

  async function check(subject: PythonSubject, options: VerifyOptions = {}): Promise<JudgedEvidence> {
    const { findings, versions } = await examine(subject, { quick: options.quick });
    return { findings: await searchFor(subject, findings, options)(findings), versions };
  }

  function execute(
    { environment, files, path, env, routes }: PythonSubject,
    options: VerifyOptions,
    questions?: Question[],
  ) {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
    return runtime.run({
      distributions: environment.distributions,
      files,
      entry: path,
      questions,
      env,
      routes,
      timeoutMs,
      signal,
    });
  }

  async function verify(subject: PythonSubject, options: VerifyOptions = {}): Promise<JudgedEvidence> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, expectStdout, quick } = options;
    // The interpreter starts while the checker works out what the run is to be asked.
    void Promise.resolve(runtime.warmUp?.()).catch(() => {});
    const first = await examine(subject, { quick });
    const { findings: ofChecker, uses, versions } = first;
    const asked = uses.filter(({ question }) => question).slice(0, MAX_QUESTIONS);
    let result: PythonRunResult;
    try {
      result = await execute(
        subject,
        options,
        asked.map(({ question }) => question!),
      );
    } catch (error) {
      if (!hasCode(error, 'RUNTIME_UNAVAILABLE')) throw error;
      const findings = [...ofChecker, finding('not-run', { detail: error.message })];
      return { findings: await searchFor(subject, ofChecker, options)(findings), versions };
    }

    const { observed, ...run } = result;
    const isOfPackage = (module: string) =>
      [...subject.environment.distributions, ...(subject.folder?.installed ?? [])].some(({ modules }) =>
        modules.some((own) => isWithinModule(module, own)),
      );
    // What a package does without its compiled parts, or without a thread, is no evidence against the code.
    const isSound = observed && !run.gaps.some(({ kind }) => kind === 'feature' || kind === 'tool');
    const sightings = isSound ? sightingsIn(observed, uses, asked, isOfPackage) : [];
    const isShown = shownBy(observed, asked);
    const last = sightings.length ? await examine(subject, { quick }, sightings) : first;
    const known = overruled(last.findings, last.uses, isShown, subject.path);
    const withDrift = searchFor(subject, known, options, sightings);

    const told = [...known, ...findingsOfRun(result, known, { subject, timeoutMs, expectStdout })];
    const { covered, unchecked } = coverOf(uses, known, isShown, subject.path);
    const all = [
      ...told,
      ...(observed ? findingsOfWarnings(observed, known, subject) : []),
      ...(told.some((found) => isError(found) || withholds(found)) ? [] : unchecked),
    ];
    const withoutRun = known.filter((found) => ofChecker.some((other) => isSameFinding(other, found)));
    return {
      findings: await withDrift(weighedByReplies(all, withoutRun, run, subject)),
      versions,
      covered,
      run,
    };
  }

  return {
    check,
    verify,
    async run(subject: PythonSubject, options: VerifyOptions = {}) {
      const { observed: _observed, ...run } = await execute(subject, options);
      return run;
    },
  };
}
