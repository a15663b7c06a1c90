import type { Dependency } from '../packages/installer.ts';
import type { Packages } from '../packages/service.ts';
import type { PythonPackages } from '../python/environment.ts';
import type { PythonServices } from '../python/services.ts';
import type { RunResult, Runtime } from '../runtime/runtime.ts';
import type { Description } from '../symbols/description.ts';
import type { Listing, ListRequest } from '../symbols/listing.ts';
import type { Position, ProjectData } from '../symbols/project.ts';
import type { Compiler } from '../verify/compiler.ts';
import type { Edit, RawFinding } from '../verify/finding.ts';
import type { JudgedAs, JudgedEvidence, JudgedPart } from '../verify/judgement.ts';
import type { createVerifier, VerifyOptions } from '../verify/verifier.ts';
import type { Contents, Holdings, InstallOptions } from './contents.ts';
import type { diffVersions } from './diff-versions.ts';
import type { Services } from './services.ts';
import type { Opened, Source } from './source.ts';
import type { checkUpgrade, UpgradeOptions } from './upgrade.ts';

/** The ways in which a workspace reaches beyond itself. */
export interface Reach {
  install: Packages['install'];
  installPython: PythonPackages['install'];
  runtime: Runtime;
  /** It is an agent that reaches in these ways. */
  byAgent?: boolean;
}

export interface OpenOptions {
  signal?: AbortSignal;
  /** Whether the packages that the text asks for are installed for the call. */
  mayBorrow?: boolean;
}

/** A workspace, as a language's tools work on it. */
export interface Bench extends Reach {
  contents: Contents;
  services: Services;
  /** Python's services, with runs that wait their turn and keep to the policy. */
  python: PythonServices;
  lifetime: AbortSignal;
  verifier: ReturnType<typeof createVerifier>;
  openTypeScript(setting: Holdings, source: Source, options: OpenOptions): Promise<Opened>;
}

export const QUERIES = [
  'complete',
  'hover',
  'completions',
  'completionDetails',
  'signatureHelp',
  'definitions',
] as const;

/** What can be asked about a place in one file. */
export type Queries = {
  [Name in (typeof QUERIES)[number]]: Compiler[Name] extends (
    project: ProjectData,
    path: string,
    position: Position,
    ...rest: infer Rest
  ) => infer Answer
    ? (position: Position, ...rest: Rest) => Answer
    : never;
};

/** One program of a text. Whatever its language, places in its answers are places in that text. */
export interface Program extends JudgedPart {
  /** Another program of the same text imports it. */
  isHelper: boolean;
  redeclares?: string;
  check(options: VerifyOptions): Promise<JudgedEvidence>;
  verify(options: VerifyOptions): Promise<JudgedEvidence>;
  /** What the checker alone says. */
  marks(quick: boolean): Promise<JudgedEvidence>;
  run(options: VerifyOptions): Promise<JudgedAs & { result: RunResult }>;
  queries: Queries;
}

export interface Programs {
  programs: Program[];
  notes: RawFinding[];
  setUp?: string[];
  /** The text asks for another version of an installed package, and that was not borrowed. */
  wantsOtherVersion?: boolean;
}

type Marked<Value> = Promise<Value & Pick<JudgedAs, 'language'>>;

/** All that differs between the languages behind the tools. */
export interface LanguageTools {
  open(bench: Bench, setting: Holdings, source: Source, options: OpenOptions): Promise<Programs>;
  /** For a file that is not the workspace's own, such as a package's. */
  queriesOn(bench: Bench, path: string): Promise<Queries>;
  /** `texts` are as people paste them. It gives the packages that they name. */
  install(
    bench: Bench,
    texts: string[],
    options: InstallOptions & { legacyPeerDeps?: boolean },
  ): Marked<{ installed: Dependency[]; warnings: string[]; listedIn: string }>;
  uninstall(bench: Bench, names: string[], options: InstallOptions): Marked<{ removed: string[] }>;
  packageInfo(bench: Bench, name: string): Promise<object>;
  /** Newest first. */
  versions(bench: Bench, name: string): Promise<string[]>;
  listSymbols(bench: Bench, request: ListRequest, signal?: AbortSignal): Marked<Listing>;
  describeSymbol(
    bench: Bench,
    request: { module: string; symbol: string; maxChars?: number },
    signal?: AbortSignal,
  ): Marked<Description>;
  /** The edits that import a symbol into a file, or how the file already has it. */
  importEdits(
    bench: Bench,
    source: Source & { path: string },
    line: number,
    symbol: Description,
  ): Promise<{ edits: Edit[]; writtenAs?: string }>;
  outline(bench: Bench, module: string, topic: string): ReturnType<Compiler['outline']>;
  diffVersions(
    bench: Bench,
    name: string,
    ranges: [string, string],
    signal: AbortSignal,
  ): Marked<Awaited<ReturnType<typeof diffVersions>>>;
  checkUpgrade(
    bench: Bench,
    spec: string,
    options: UpgradeOptions,
  ): Marked<Awaited<ReturnType<typeof checkUpgrade>>>;
}
