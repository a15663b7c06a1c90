import { clip, oneLine, wholeWord } from '../../core/text.ts';
import type { RunResult, UncaughtError } from '../../runtime/runtime.ts';
import { finding, isError, type Finding } from '../finding.ts';
import { realExports } from './real-exports.ts';
import { realSuggestions } from './real-values.ts';
import type { RunInSandbox } from './probe.ts';

const NEEDS_SETTING =
  /environment variable|\b(api[ _-]?key|credentials|access token)\b.*\b(missing|required|not set|not found)|\b(missing|no)\b.*\b(api[ _-]?key|credentials)/i;

/** The innermost place in the workspace's own files. */
function placeOf(
  { stack }: UncaughtError,
  entry: string,
  files: Record<string, string>,
): Pick<Finding, 'line' | 'column' | 'path'> {
  const frames = [...stack.matchAll(/^\s+at (?:.*\()?(?:async )?([^\s():]+):(\d+):(\d+)\)?/gm)];
  const [, path, line, column] = frames.find(([, file]) => Object.hasOwn(files, file!)) ?? [];
  return path ? { line: Number(line), column: Number(column), ...(path !== entry && { path }) } : {};
}

function placeOfWord(code: string, word: string) {
  const at = code.search(wholeWord(word));
  const lines = code.slice(0, at).split('\n');
  const [line, column] = [lines.length, lines.at(-1)!.length + 1];
  return at < 0 ? undefined : { line, column, endLine: line, endColumn: column + word.length };
}

/** An import that the compiler passed, or could not judge, and that Node refused. */
async function refusedImport(
  { message, stack }: UncaughtError,
  code: string,
  run: RunInSandbox,
  findings: Finding[],
) {
  const symbol = /(?:Named export|export named) '([^']+)'/.exec(message)?.[1];
  const specifier = /requested module '([^']+)'/.exec(message)?.[1];
  if (!symbol || !specifier || !code.includes(specifier) || stack.includes('node_modules/')) return undefined;
  const range = placeOfWord(code, symbol === 'default' ? specifier : symbol);
  const real = await realExports(run, specifier).catch(() => []);
  const facts = { symbol, owner: `"${specifier}"` };
  if (real.some(({ name }) => name === `default.${symbol}`))
    return finding(
      'default-vs-named',
      { ...facts, detail: `has "${symbol}" on its default export, not as a named export` },
      { ...range, suggestions: [{ name: 'default' }] },
    );
  if (symbol === 'default')
    return finding(
      'default-vs-named',
      { ...facts, detail: 'has no default export' },
      { ...range, suggestions: realSuggestions(specifier, real, undefined, false) },
    );
  const members = real.map((member) => ({ ...member, name: member.name.replace('default.', '') }));
  const whole = real.some(({ name, kind }) => name === 'default' && (kind === 'function' || kind === 'class'))
    ? [{ name: 'default' }]
    : [];
  const alike = realSuggestions(symbol, members, range, false);
  const more = { ...range, suggestions: [...alike.slice(0, 2), ...whole, ...alike.slice(2)] };
  const untyped = findings.some((other) => other.kind === 'untyped-import' && other.symbol === specifier);
  return untyped
    ? finding('unknown-export', facts, more)
    : finding('types-lie', { ...facts, detail: 'does not export it' }, more);
}

function firstDifference(printed: string, expected: string) {
  const [actual, wanted] = [printed, expected].map((text) =>
    text.replace(/\r\n/g, '\n').trimEnd().split('\n'),
  ) as [string[], string[]];
  const at = Array.from({ length: Math.max(actual.length, wanted.length) }).findIndex(
    (_line, index) => actual[index] !== wanted[index],
  );
  const show = (line?: string) => (line === undefined ? 'nothing' : JSON.stringify(clip(line, 120)));
  return at < 0 ? undefined : `line ${at + 1} is ${show(actual[at])} where ${show(wanted[at])} was expected.`;
}

export interface RunContext {
  entry: string;
  files: Record<string, string>;
  timeoutMs: number;
  expectStdout?: string;
  runInSandbox: RunInSandbox;
}

/** What the run adds to the `findings` so far. Nothing that the runtime lacks is blamed on the code. */
export async function findingsOfRun(
  result: RunResult,
  findings: Finding[],
  context: RunContext,
): Promise<Finding[]> {
  const { entry, files, timeoutMs, expectStdout, runInSandbox } = context;
  const { error, exitCode, unsupported } = result;
  const isNetwork = (gap: string) => /^(the network|a server outside)/.test(gap);
  const [network, gaps] = [unsupported.filter(isNetwork), unsupported.filter((gap) => !isNetwork(gap))];
  const unknowns = [
    ...(network.length ? [finding('needs-network', { detail: network.join(', ') })] : []),
    ...(gaps.length ? [finding('runtime-gap', { detail: gaps.join(', ') })] : []),
    ...(result.timedOut ? [finding('timeout', { detail: `${timeoutMs / 1000} s` })] : []),
    ...(result.crashed ? [finding('crashed', {})] : []),
  ];
  if (unknowns.length) return unknowns;

  if (exitCode === 0) {
    if (expectStdout !== undefined && result.truncated)
      return [finding('runtime-gap', { detail: 'room for all of its output' })];
    const detail = expectStdout === undefined ? undefined : firstDifference(result.stdout, expectStdout);
    return detail ? [finding('wrong-output', { detail })] : [];
  }
  if (!error) return [finding('exit-code', { detail: String(exitCode) })];

  const place = placeOf(error, entry, files);
  const detail = `${error.name}: ${clip(oneLine(error.message), 300)}`;
  const failingLine = files[place.path ?? entry]?.split('\n')[(place.line ?? 0) - 1] ?? '';
  const readsSettings =
    /\bprocess\.env\b/.test(failingLine) && !/is not a (function|constructor)/.test(error.message);
  if (error.code === 'ENOENT' || readsSettings || NEEDS_SETTING.test(error.message))
    return [finding('needs-input', { detail }, place)];
  const isEchoOf = (known: Finding) =>
    known.line === place.line ||
    place.line === undefined ||
    (known.symbol && error.message.includes(known.symbol));
  if (findings.filter(isError).some(isEchoOf)) return [];
  return [
    (await refusedImport(error, files[entry]!, runInSandbox, findings)) ??
      finding('runtime-error', { detail }, place),
  ];
}
