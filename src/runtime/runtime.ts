import { z } from 'zod';
import type { Installation } from '../packages/installer.ts';
import type { Compiled } from '../symbols/emit.ts';

export const RUNTIME_CHOICES = ['auto', 'sandbox', 'webcontainer'] as const;
export type RuntimeChoice = (typeof RUNTIME_CHOICES)[number];
export type RuntimeName = Exclude<RuntimeChoice, 'auto'>;

export interface RunRequest {
  installation: Pick<Installation, 'lockfile' | 'packages'>;
  program: Compiled;
  timeoutMs: number;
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

export interface RunResult {
  stdout: string;
  stderr: string;
  /** `null` when the program was stopped before it could end. */
  exitCode: number | null;
  timedOut: boolean;
  runtime: RuntimeName;
  /** Why `auto` chose that runtime. */
  why?: string;
  /** Node features that the run needed and the runtime lacks. */
  unsupported: string[];
  /** The output passed its limit and the rest was dropped. */
  truncated?: true;
  /** The runtime died under the program, which usually means that memory ran out. */
  crashed?: true;
  error?: UncaughtError;
}

export interface Runtime {
  /** Rejects only when nothing could be run, or with CANCELLED. */
  run(request: RunRequest): Promise<RunResult>;
}
