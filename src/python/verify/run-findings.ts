import { clip, oneLine } from '../../core/text.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import { ASKS_FOR_SETTING } from '../../verify/dynamic/excuses.ts';
import { findingsOfOutput, gapsOf, whyNoneRan } from '../../verify/dynamic/outcome.ts';
import { finding, isError, type Kind, type RawFinding } from '../../verify/finding.ts';
import { isPythonTestFile } from '../names.ts';
import type { Observed, Place, Raised } from '../runtime/observed.ts';
import type { PythonSubject } from './subject.ts';

const [TOLD_FAILURES, TOLD_WARNINGS] = [5, 5];

/** With one of these a run fails for a reason that is already told. */
const EXPLAINS_FAILURE: Kind[] = [
  'syntax-error',
  'partial-code',
  'not-installed',
  'unknown-package',
  'undeclared-name',
  'missing-file',
  'runtime-gap',
];
const CATCH_ALL = /^((Base)?Exception|object)$/;
const ABOUT_NAMES = /^(AttributeError|TypeError|NameError|ImportError)$/;
const LACKS_INPUT = /^(FileNotFoundError|NotADirectoryError|PermissionError|EOFError|TemplateNotFound)$/;
const SAYS_NO_FILE =
  /no such file|file.{0,40}not (found|exist)|does not exist|unable to open|cannot open|could not (find|open|locate)/i;
const HAS_PLACEHOLDER =
  /['"](?:\.\.\.['"]|[^'"\n]{0,60}(?:\byour[-_ ]|<[\w -]{1,40}>|[-_/]\.\.\.|\bpath\/to\b|\bxxx))|[(,=] ?\.\.\. ?[,)\n]/i;
const READS_ARGUMENTS = /\bsys\.argv\b|\bparse_(known_)?args\(\)|\b(click|typer|fire|docopt)\b/;

export type PythonRunResult = RunResult & { observed?: Observed };

export interface RunContext {
  subject: PythonSubject;
  timeoutMs: number;
  expectStdout?: string;
}

const placeIn = ({ path: entry }: PythonSubject, { path, ...range }: Place) => ({
  ...range,
  ...(path !== entry && { path }),
});

const detailOf = ({ types, message }: Raised) => `${types[0]}: ${clip(oneLine(message), 300)}`;

/** The finding for a failure that right code could have too, or `undefined` if the failure refutes. */
function excuseFor(
  run: RunResult,
  error: Raised | undefined,
  detail: string,
  { files, path, isExcerpt }: PythonSubject,
) {
  const because = (owner: string) => finding('inconclusive-run', { owner, detail });
  const code = files[error?.place.path ?? path] ?? '';
  const { types = [], message = '', raisedIn, place } = error ?? {};
  if (isExcerpt) return because('this is a piece of a larger program');
  if (
    types.some((type) => LACKS_INPUT.test(type)) ||
    SAYS_NO_FILE.test(message) ||
    ASKS_FOR_SETTING.test(message)
  )
    return finding('needs-input', { detail });
  const unset = run.gaps.filter(({ kind }) => kind === 'setting').map(({ what }) => what);
  if (unset.length)
    return finding('needs-input', {
      detail: `${unset.slice(0, 4).join(', ')} may have to be set. ${detail}`,
    });
  if (
    raisedIn &&
    (types.includes('ImportError') ||
      /\bpip install\b|\bnot installed\b|\binstall\b.{0,40}\b(library|package)/i.test(message))
  )
    return because('a package needs another package, or another version of Python, in order to load');
  const around = place
    ? code
        .split('\n')
        .slice(Math.max(place.line - 2, 0), place.endLine + 2)
        .join('\n')
    : '';
  if (/#.*(\braises?\b|\bthrows?\b|\bfails?\b|Error\b|Exception\b|Traceback)/i.test(around))
    return because('a comment says that it is meant to');
  if (HAS_PLACEHOLDER.test(code) && (raisedIn || /ellipsis/i.test(message)))
    return because('the code has a placeholder where a real value belongs');
  if (
    error
      ? /\bsys\.argv\b/.test(code) && types.some((type) => /^(Index|Value)Error$/.test(type))
      : READS_ARGUMENTS.test(code)
  )
    return because('the program may need arguments');
  if (
    /ImproperlyConfigured|AppRegistryNotReady/.test(String(types)) ||
    /outside of \w+ context|not (been )?configured/i.test(message)
  )
    return because('it ran outside the application that it is written for');
}

/** Python hides most deprecations unless it is asked, so a run here is the first that a user hears of them. */
export function findingsOfWarnings({ warned }: Observed, known: RawFinding[], subject: PythonSubject) {
  const isTold = ({ line, endLine }: Place) =>
    known.some(
      (found) =>
        (isError(found) || found.kind === 'deprecated') && found.line! >= line && found.line! <= endLine,
    );
  return warned
    .filter(({ types }) =>
      types.some((type) => /^(Deprecation|PendingDeprecation|Future)Warning$/.test(type)),
    )
    .filter(({ isAboutCaller, depth = 0, place }) => (isAboutCaller || depth <= 1) && !isTold(place))
    .slice(0, TOLD_WARNINGS)
    .map(({ message, place }) => {
      const written = subject.files[place.path]?.split('\n')[place.line - 1]?.slice(place.column - 1) ?? '';
      const names = written.match(/[A-Za-z_]\w*/g) ?? [];
      const symbol =
        names.findLast((name) => name.length > 2 && new RegExp(`[\`'".]${name}\\b`).test(message)) ??
        /^[\w.]*/.exec(written)![0];
      return finding('deprecated', { symbol, detail: clip(oneLine(message), 300) }, placeIn(subject, place));
    });
}

/** What the run adds to the findings so far. Nothing that the runtime lacks is blamed on the code. */
export function findingsOfRun(
  run: PythonRunResult,
  known: RawFinding[],
  { subject, timeoutMs, expectStdout }: RunContext,
) {
  const gaps = gapsOf(run, timeoutMs, 'CPython');
  const { exitCode, tests, observed } = run;
  const raised = observed?.raised ?? [];
  const mistakes = known.filter(isError);
  if (gaps.length) return gaps;
  const isEcho = ({ place, message }: Raised) =>
    mistakes.some(
      ({ line = 0, facts }) =>
        (line >= place.line && line <= place.endLine) || (facts.symbol && message.includes(facts.symbol)),
    );
  const told = (error: Raised, refutes: RawFinding, detail = detailOf(error)) =>
    isEcho(error)
      ? []
      : { ...(excuseFor(run, error, detail, subject) ?? refutes), ...placeIn(subject, error.place) };

  if (exitCode !== 0) {
    if (known.some(({ kind }) => EXPLAINS_FAILURE.includes(kind))) return [];
    const failures = (tests ?? []).filter(({ status }) => status === 'failed').slice(0, TOLD_FAILURES);
    if (failures.length)
      return failures.flatMap(({ name, error: reported }) => {
        const error = raised.findLast(({ failedTest }) => failedTest === name);
        const detail = error
          ? detailOf(error)
          : `${reported?.name}: ${clip(oneLine(reported?.message ?? ''), 300)}`;
        const refutes = finding('test-failed', { symbol: name, detail });
        if (error) return told(error, refutes, `in the test "${clip(name, 100)}", ${detail}`);
        return /fixture .* not found/.test(detail) ? finding('needs-input', { detail }) : refutes;
      });
    const error = raised.findLast(({ isUncaught }) => isUncaught);
    if (error) return [told(error, finding('runtime-error', { detail: detailOf(error) }))].flat();
    const detail = run.error
      ? `${run.error.name}: ${clip(oneLine(run.error.message), 300)}`
      : `exit code ${exitCode}`;
    const refutes = run.error
      ? finding(run.error.name === 'SyntaxError' ? 'syntax-error' : 'runtime-error', { detail })
      : finding('exit-code', { detail: String(exitCode) });
    return mistakes.length ? [] : [excuseFor(run, undefined, detail, subject) ?? refutes];
  }

  if ((tests?.length || isPythonTestFile(subject.path)) && !tests?.some(({ status }) => status === 'passed'))
    return [finding('no-tests', { detail: whyNoneRan(tests ?? []) })];
  // A handler for every exception hides a mistake as well as it hides a failure that the code expects.
  const swallowed = raised.find((error) => {
    const code = subject.files[error.place.path] ?? '';
    const isExpected = error.types
      .filter((type) => !CATCH_ALL.test(type))
      .some((type) => new RegExp(`\\b${type.replace(/\W/g, '')}\\b`).test(code));
    const isPrinted =
      run.stderr.includes('Traceback (most recent call last)') && run.stderr.includes(`${error.types[0]}: `);
    return (
      !isExpected &&
      !isEcho(error) &&
      (isPrinted ||
        (/\bexcept( (Base)?Exception\b.*)?:/.test(code) &&
          (error.raisedIn || error.types.some((type) => ABOUT_NAMES.test(type)))))
    );
  });
  const logged =
    swallowed && !mistakes.length
      ? [finding('logged-error', { detail: detailOf(swallowed) }, placeIn(subject, swallowed.place))]
      : [];
  return [...logged, ...findingsOfOutput(run, expectStdout)];
}
