import { clip } from '../core/text.ts';
import type { Dependency } from '../packages/installer.ts';
import type { Passage } from '../symbols/manual/passages.ts';
import type { Range } from '../symbols/project.ts';
import type { Clues } from './fixes/clues.ts';
import type { Confidence } from './fixes/reasons.ts';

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
  /** Absent only in what an earlier release stored. */
  confidence?: Confidence;
  why?: string;
  /** With the edits made, the compiler no longer reports the finding. */
  clears?: true;
  /** It clears, and nothing else can have been meant. */
  certain?: true;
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
  /** What the package itself says of the change. */
  quote?: Passage;
  /** Says that the search in other versions has not ended, and how to get its result. */
  pending?: string;
}

/** What is known so far about a name in the package's other versions. A search fills it in as it goes. */
export interface Drift {
  /** What `install` takes before a version of the package, such as `zod@`, and the version that the workspace has. */
  specStart: string;
  installed: string;
  /** A version that has the name, and whether the name came or went between that one and ours. */
  foundIn?: string;
  change?: 'added' | 'removed';
  /** The first version that has it, or for an older `foundIn`, the first that lacks it. */
  boundary?: string;
  /** What that version tells of it. */
  clues?: Clues;
  isSearching?: boolean;
}

/** `symbol` is the name at fault, `owner` what it was looked for in, and `detail` the evidence. */
export interface Facts {
  symbol?: string;
  owner?: string;
  detail?: string;
  drift?: Drift;
}

/** A finding as data. It gets its message from `worded` only when it leaves the verifier. */
export interface RawFinding extends Omit<Finding, 'message' | 'symbol' | 'drift' | 'pending'> {
  facts: Facts;
  /** The installed package that lacks the name, and that may have it in another version. */
  lacking?: string;
  /** That package, where a project on disk has it from a registry. */
  onDisk?: Pick<Dependency, 'name' | 'version' | 'aliasOf' | 'private'>;
  /** Why Node refuses what a bundler would accept. */
  onlyInNode?: string;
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
  'undeclared-package': error(
    ({ symbol }) => `"${symbol}" is not installed, and no package.json of this project lists it.`,
  ),
  'cannot-install': error(asGiven),
  'unknown-subpath': error(
    ({ symbol, owner, detail = 'Node' }) => `${owner} has no module "${symbol}" that ${detail} can import.`,
  ),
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
  'only-throws': error(
    ({ symbol, owner }) => `"${symbol}" is gone from ${owner}: what is left of it only throws an error.`,
  ),
  'runtime-error': error(({ detail }) => `The run failed with ${detail}`),
  'test-failed': error(({ symbol, detail }) => `The test "${symbol}" failed with ${detail}`),
  'exit-code': error(({ detail }) => `The run ended with exit code ${detail}.`),
  'wrong-output': error(({ detail }) => `The output is not what was expected: ${detail}`),

  deprecated: warning(({ symbol, detail }) => `"${symbol}" is deprecated${detail ? `: ${detail}` : '.'}`),
  'swapped-arguments': warning(({ symbol, detail }) => `The arguments of ${symbol} look swapped: ${detail}.`),
  'untyped-option': warning(
    ({ symbol, owner, detail = "the package's JavaScript" }) =>
      `The types of ${owner} omit the option "${symbol}", but ${detail} reads it.`,
  ),
  'untyped-member': warning(
    ({ symbol, owner }) => `The types omit "${symbol}" on ${owner}, but the run found it there.`,
  ),
  'mistyped-import': warning(
    ({ owner, detail }) =>
      `The types of ${owner} put its function under ".${detail}", where its JavaScript does not. Its use was checked against that.`,
  ),
  'untyped-call': warning(
    ({ symbol }) => `The types say that ${symbol} cannot be called, but the run found a function there.`,
  ),
  strictness: warning(asGiven),
  'framework-warning': warning(({ detail }) => `Rendering gave a warning: ${detail}`),
  'package-warning': warning(({ symbol, detail }) => `${symbol}: ${detail}`),

  'not-installed': unknown(
    ({ symbol }) => `"${symbol}" is not installed, so its use was not checked. Install it.`,
  ),
  'private-package': unknown(
    ({ symbol }) =>
      `"${symbol}" is a private package that stayed with the author of this session, or that the policy keeps out, so its use was not checked. Ask the author for its .tgz file.`,
  ),
  'undeclared-name': unknown(
    ({ symbol }) => `"${symbol}" is not declared in this code, so its use was not checked.`,
  ),
  'missing-file': unknown(
    ({ symbol }) =>
      `"${symbol}" comes from a project or a framework that is not here, so its use was not checked.`,
  ),
  'partial-code': unknown(
    ({ detail }) => `This is a piece of a larger program, so it cannot run by itself: ${detail}`,
  ),
  'no-code': unknown(() => 'There are only comments here, so there is nothing to verify.'),
  'needs-bundler': unknown(
    ({ detail }) =>
      `This works with a bundler or a compiler to CommonJS, and not in Node alone: ${detail}. Choose a target to settle which is meant.`,
  ),
  'not-generated': unknown(
    ({ symbol, owner }) =>
      `"${symbol}" could not be checked: the types of ${owner} build on files that are not here, such as those that a generator writes.`,
  ),
  'added-elsewhere': unknown(
    ({ symbol, owner }) =>
      `"${symbol}" is not in the types of ${owner}. A plugin or a set-up that the code does not show may add it.`,
  ),
  'unchecked-use': unknown(
    ({ symbol, owner }) => `"${symbol}" could not be checked: ${owner} and the run did not reach it.`,
  ),
  'unread-option': unknown(
    ({ symbol, owner }) =>
      `"${symbol}" may be ignored: no types describe it, and the code of ${owner} never spells it.`,
  ),
  'checks-off': unknown(
    ({ symbol }) => `${symbol} hides what the compiler says, so that code was not checked. Remove it.`,
  ),
  'runtime-gap': unknown(
    ({ detail, owner = 'Node' }) =>
      `The run needed what this runtime lacks: ${detail}. Its result may not be ${owner}'s.`,
  ),
  'needs-network': unknown(({ detail }) => `The run needed ${detail}, which the sandbox never reaches.`),
  'needs-input': unknown(
    ({ detail }) => `The run needed a file or a setting that the workspace lacks: ${detail}`,
  ),
  'needs-page': unknown(({ symbol }) => `The run needed a page with ${symbol}, and had none.`),
  'needs-props': unknown(({ symbol, detail }) =>
    symbol
      ? `The component needs props that the code does not give: ${symbol}. Render it with them to verify it.`
      : `The component was mounted with no props, and may need some: ${detail}`,
  ),
  'needs-provider': unknown(
    ({ detail }) => `The component needs a provider or a plugin that the code does not give: ${detail}`,
  ),
  'unknown-prop': unknown(({ symbol, detail }) => `The prop "${symbol}" may do nothing: ${detail}`),
  'made-up-reply': unknown(
    ({ detail }) =>
      `The run rests on replies that an agent wrote, which are no evidence of the real service: ${detail}.`,
  ),
  'no-tests': unknown(({ detail }) => `No test ran, so nothing was shown to work: ${detail}.`),
  'inconclusive-run': unknown(
    ({ owner, detail }) => `The run failed, which proves nothing because ${owner}: ${detail}`,
  ),
  'logged-error': unknown(({ detail }) => `The run went on after an error that it printed: ${detail}`),
  timeout: unknown(
    ({ detail }) =>
      `The run was stopped after ${detail}: a loop that never ends, or a server or timer left open.`,
  ),
  crashed: unknown(() => 'The runtime died during the run, most likely because memory ran out.'),
  'not-checked': unknown(asGiven),
  'unchecked-code': unknown(
    ({ detail }) => `This part of the answer may be code, and was not checked: ${detail}`,
  ),
  'not-run': unknown(({ detail }) => `The code was not run: ${detail}`),

  'untyped-import': info(({ symbol }) => `"${symbol}" has no types, so only a run can check its use.`),
  'recorded-reply': info(({ owner, detail }) => `The run rests on replies from ${owner}: ${detail}.`),
  'borrowed-package': info(({ owner, detail }) =>
    `Checked against ${owner}, as the code asks. The workspace was not changed. ${detail}`.trim(),
  ),
  'needs-compiler': info(
    ({ detail }) => `Node cannot run ${detail} by stripping types alone. It was compiled first.`,
  ),
} satisfies Record<string, Wording>;

export type Kind = keyof typeof KINDS;

export const finding = (kind: Kind, facts: Facts, more: Partial<RawFinding> = {}): RawFinding => ({
  kind,
  severity: KINDS[kind].severity,
  facts: { symbol: facts.symbol, owner: facts.owner, detail: facts.detail },
  suggestions: [],
  ...more,
});

/** The same place under another kind. */
export const recast = (
  { line, column, endLine, endColumn, path, facts }: RawFinding,
  kind: Kind,
  more: Facts = {},
) => finding(kind, { ...facts, ...more }, { line, column, endLine, endColumn, path });

function driftSentence({ installed, foundIn, boundary, change }: Drift) {
  if (!boundary) return `It exists in ${foundIn}; you have ${installed}.`;
  return `It was ${change} in ${change === 'added' ? boundary : boundary.replace(/\.0\.0$/, '')}; you have ${installed}.`;
}

export function worded({
  facts,
  lacking: _lacking,
  onDisk: _onDisk,
  onlyInNode: _onlyInNode,
  kind,
  severity,
  ...rest
}: RawFinding): Finding {
  const drift = facts.drift?.foundIn ? facts.drift : undefined;
  return {
    kind,
    severity,
    symbol: facts.symbol && clip(facts.symbol, 200),
    message: clip(KINDS[kind].say(facts), 500) + (drift ? ` ${driftSentence(drift)}` : ''),
    ...rest,
    ...(drift && { install: drift.specStart + drift.foundIn }),
    ...(facts.drift?.isSearching &&
      !drift?.boundary && { pending: 'Still looking in other versions. Ask again, or raise driftWaitMs.' }),
    ...(drift?.boundary && { drift: { change: drift.change!, version: drift.boundary } }),
  };
}

/** All that is needed to weigh a finding, worded or not. */
type Weighed = Pick<Finding, 'kind' | 'severity' | 'line' | 'column' | 'path'>;

export const isError = ({ severity }: Pick<Finding, 'severity'>) => severity === 'error';

export const withholds = ({ kind }: Pick<Finding, 'kind'>) => KINDS[kind].withholds === true;

export const isSameFinding = (a: Weighed, b: Weighed) =>
  a.line !== undefined &&
  a.kind === b.kind &&
  a.path === b.path &&
  a.line === b.line &&
  a.column === b.column;

export function verdictOf(findings: Weighed[], exitCode: number | null | undefined): Verdict {
  if (findings.some(isError)) return 'refuted';
  return exitCode === 0 && !findings.some(withholds) ? 'verified' : 'unverified';
}

export const WORST_FIRST: Verdict[] = ['refuted', 'unverified', 'verified'];

export const worstOf = (verdicts: Verdict[]) =>
  WORST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? 'unverified';

const RANK = { error: 0, warning: 1, info: 2 };

export const bySeverity = (a: Weighed, b: Weighed) =>
  RANK[a.severity] - RANK[b.severity] ||
  Number(withholds(b)) - Number(withholds(a)) ||
  Number(a.kind === 'strictness') - Number(b.kind === 'strictness') ||
  (a.line ?? Infinity) - (b.line ?? Infinity) ||
  (a.column ?? 0) - (b.column ?? 0);
