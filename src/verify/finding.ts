import { clip } from '../core/text.ts';
import type { Range } from '../symbols/project.ts';

export type Severity = 'error' | 'warning' | 'info';
export type Verdict = 'refuted' | 'verified' | 'unverified';

export interface Edit extends Range {
  text: string;
}

export interface Suggestion {
  /** Real in the installed version. `default` means: use the default import. */
  name: string;
  signature?: string;
  edits?: Edit[];
  /** With the edits made, the compiler no longer reports the finding. */
  clears?: true;
  /** The changed lines as they would read. Only the agent's loop fills it in. */
  rewrite?: string;
}

export interface Finding extends Partial<Range> {
  kind: Kind;
  severity: Severity;
  symbol?: string;
  /** Given when the finding is not in the file that was checked. */
  path?: string;
  message: string;
  suggestions: Suggestion[];
  /** What to pass to `install` to mend it. */
  install?: string;
  drift?: { change: 'added' | 'removed'; version: string };
}

/** `symbol` is the name at fault, `owner` what it was looked for in, and `detail` the evidence. */
export interface Facts {
  symbol?: string;
  owner?: string;
  detail?: string;
}

interface Wording {
  severity: Severity;
  say(facts: Facts): string;
  /** Something could not be checked, so the verdict is at best `unverified`. */
  withholds?: true;
}

const error = (say: Wording['say']): Wording => ({ severity: 'error', say });
const warning = (say: Wording['say']): Wording => ({ severity: 'warning', say });
const unknown = (say: Wording['say']): Wording => ({ severity: 'warning', say, withholds: true });
const info = (say: Wording['say']): Wording => ({ severity: 'info', say });
const asGiven = ({ detail = '' }: Facts) => detail;

/** Every kind of finding. docs/findings.md has a line for each. */
export const KINDS = {
  'syntax-error': error(({ detail }) => `Syntax error: ${detail}`),
  'unknown-package': error(({ symbol }) => `There is no package named "${symbol}" in the registry.`),
  'cannot-install': error(asGiven),
  'unknown-subpath': error(({ symbol, owner }) => `${owner} has no module "${symbol}" that Node can import.`),
  'unknown-export': error(({ symbol, owner }) => `${owner} has no export "${symbol}".`),
  'unknown-member': error(({ symbol, owner }) => `"${symbol}" does not exist on ${owner}.`),
  'not-a-method': error(
    ({ symbol, owner }) => `"${symbol}" on ${owner} is a property, which cannot be called.`,
  ),
  'unknown-option': error(({ symbol, owner }) => `"${symbol}" is not an option of ${owner}.`),
  'unknown-name': error(({ symbol }) => `"${symbol}" is not declared or imported.`),
  'default-vs-named': error(({ owner, detail }) => `${owner} ${detail}.`),
  'wrong-arguments': error(({ symbol, detail }) => `Wrong arguments for ${symbol}: ${detail}`),
  'type-error': error(asGiven),
  'types-lie': error(({ symbol, owner, detail }) => `The types declare "${symbol}", but ${owner} ${detail}.`),
  'runtime-error': error(({ detail }) => `The run failed with ${detail}`),
  'exit-code': error(({ detail }) => `The run ended with exit code ${detail}.`),
  'wrong-output': error(({ detail }) => `The output is not what was expected: ${detail}`),

  deprecated: warning(({ symbol, detail }) => `"${symbol}" is deprecated${detail ? `: ${detail}` : '.'}`),
  'swapped-arguments': warning(({ symbol, detail }) => `The arguments of ${symbol} look swapped: ${detail}.`),
  'untyped-option': warning(
    ({ symbol, owner }) =>
      `The types of ${owner} omit the option "${symbol}", but the package's JavaScript reads it.`,
  ),
  'untyped-member': warning(
    ({ symbol, owner }) => `The types omit "${symbol}" on ${owner}, but the run found it there.`,
  ),
  'mistyped-import': warning(
    ({ owner }) =>
      `The types of ${owner} put its function under ".default", where its JavaScript does not. Only a run can check its use.`,
  ),
  strictness: warning(asGiven),

  'not-installed': unknown(
    ({ symbol }) => `"${symbol}" is not installed, so its use was not checked. Install it.`,
  ),
  'unchecked-use': unknown(
    ({ symbol, owner }) => `"${symbol}" could not be checked: ${owner} and the run did not reach it.`,
  ),
  'checks-off': unknown(
    ({ symbol }) => `${symbol} hides what the compiler says, so that code was not checked. Remove it.`,
  ),
  'runtime-gap': unknown(
    ({ detail }) => `The run needed what this runtime lacks: ${detail}. Its result may not be Node's.`,
  ),
  'needs-network': unknown(({ detail }) => `The run needed ${detail}, which the sandbox never reaches.`),
  'needs-input': unknown(
    ({ detail }) => `The run needed a file or a setting that the workspace lacks: ${detail}`,
  ),
  timeout: unknown(
    ({ detail }) =>
      `The run was stopped after ${detail}: a loop that never ends, or a server or timer left open.`,
  ),
  crashed: unknown(() => 'The runtime died during the run, most likely because memory ran out.'),
  'not-run': unknown(({ detail }) => `The code was not run: ${detail}`),

  'untyped-import': info(({ symbol }) => `"${symbol}" has no types, so only a run can check its use.`),
  'borrowed-package': info(
    ({ detail }) => `Checked against ${detail}, as the code asks. The workspace was not changed.`,
  ),
  'needs-compiler': info(
    ({ detail }) => `Node cannot run ${detail} by stripping types alone. It was compiled first.`,
  ),
} satisfies Record<string, Wording>;

export type Kind = keyof typeof KINDS;

export const finding = (kind: Kind, facts: Facts, more: Partial<Finding> = {}): Finding => ({
  kind,
  severity: KINDS[kind].severity,
  symbol: facts.symbol && clip(facts.symbol, 200),
  message: clip(KINDS[kind].say(facts), 500),
  suggestions: [],
  ...more,
});

/** The same place and suggestions under another kind. */
export const reworded = (old: Finding, kind: Kind, facts: Facts): Finding => {
  const { severity, message } = finding(kind, { symbol: old.symbol, ...facts });
  return { ...old, kind, severity, message };
};

export const isError = ({ severity }: Finding) => severity === 'error';

export function verdictOf(findings: Finding[], exitCode: number | null | undefined): Verdict {
  if (findings.some(isError)) return 'refuted';
  return exitCode === 0 && !findings.some(({ kind }) => KINDS[kind].withholds) ? 'verified' : 'unverified';
}

export const WORST_FIRST: Verdict[] = ['refuted', 'unverified', 'verified'];

export const worstOf = (verdicts: Verdict[]) =>
  WORST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? 'unverified';

const RANK = { error: 0, warning: 1, info: 2 };

export const bySeverity = (a: Finding, b: Finding) =>
  RANK[a.severity] - RANK[b.severity] ||
  Number(Boolean(KINDS[b.kind].withholds)) - Number(Boolean(KINDS[a.kind].withholds)) ||
  Number(a.kind === 'strictness') - Number(b.kind === 'strictness') ||
  (a.line ?? Infinity) - (b.line ?? Infinity) ||
  (a.column ?? 0) - (b.column ?? 0);
