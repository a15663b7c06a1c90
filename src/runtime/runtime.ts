import { z } from 'zod';
import type { Installation } from '../packages/installer.ts';
import type { Compiled } from '../symbols/emit.ts';
import type { Route, SentRequest } from './routes.ts';
import type { TestResult } from './test-results.ts';

export const RUNTIME_CHOICES = ['auto', 'sandbox', 'webcontainer'] as const;
export type RuntimeChoice = (typeof RUNTIME_CHOICES)[number];
export type RuntimeName = Exclude<RuntimeChoice, 'auto'>;

export interface RunRequest {
  installation: Pick<Installation, 'lockfile' | 'packages'>;
  program: Compiled;
  timeoutMs: number;
  env?: Record<string, string>;
  routes?: Route[];
  /** Keeps the program's page open, and mirrors it to a view, until `signal` ends it. */
  live?: { openView(): Promise<MessagePort>; onOutput(output: { stdout: string; stderr: string }): void };
  /** Only the sandbox can hold a program to this. */
  deniedBuiltins?: string[];
  signal?: AbortSignal;
}

/** What nothing caught. It comes from the program that ran, so it is parsed like any outside input. */
export const uncaughtError = z.object({
  name: z.string(),
  message: z.string(),
  code: z.string().optional(),
  stack: z.string(),
});
export type UncaughtError = z.infer<typeof uncaughtError>;

/**
 * Something that a run wanted and did not get: a `feature` of Node, the `network`, a `tool` such as a test runner,
 * or what a failed run had looked for: a `setting`, which is an environment variable, or `markup` or stored data that its page lacks.
 */
export const gap = z.object({
  kind: z.enum(['feature', 'network', 'tool', 'setting', 'markup']),
  what: z.string().max(200),
});
export type Gap = z.infer<typeof gap>;

/** What a package printed as a warning while it rendered a page. */
export const pageWarning = z.object({ message: z.string().max(1000), stack: z.string().max(4000) });
export type PageWarning = z.infer<typeof pageWarning>;

/** The two fields of a result that tell of its gaps. Settings and markup are the user's to give, so no runtime lacks them. */
export const toldGaps = (gaps: Gap[]) => ({
  gaps,
  unsupported: gaps.filter(({ kind }) => kind !== 'setting' && kind !== 'markup').map(({ what }) => what),
});

export interface RunResult {
  stdout: string;
  stderr: string;
  /** `null` when the program was stopped before it could end. */
  exitCode: number | null;
  timedOut: boolean;
  /** The time that loading packages took, which no time limit counts. It is left out below a second. */
  loadingMs?: number;
  runtime: RuntimeName;
  /** Why `auto` chose that runtime. */
  why?: string;
  /** What the run needed and the runtime lacks: features, the network and tools. */
  unsupported: string[];
  gaps: Gap[];
  /** The output passed its limit and the rest was dropped. */
  truncated?: true;
  /** The runtime died under the program, which usually means that memory ran out. */
  crashed?: true;
  error?: UncaughtError;
  /** What the page showed once it had settled. */
  text?: string;
  /** The program mounted nothing, so its component was mounted for it, with no props. */
  mounted?: true;
  warnings?: PageWarning[];
  requests?: SentRequest[];
  tests?: TestResult[];
}

/** A page, a test runner and recorded replies are things that only the sandbox has. */
export const needsSandbox = ({ program, routes }: RunRequest) => Boolean(program.harness || routes?.length);

export interface Runtime {
  /** Rejects only when nothing could be run, or with CANCELLED. */
  run(request: RunRequest): Promise<RunResult>;
}
