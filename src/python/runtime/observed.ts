import { z } from 'zod';
import type { RunRequest, RunResult } from '../../runtime/runtime.ts';
import type { Distribution } from '../environment.ts';

// All of this comes from the program that ran, so it is parsed like any outside input.

const name = z.string().max(300);
const names = z.array(name).max(5000);

/** An expression in a file of the workspace. Lines and columns start at 1, count UTF-16 units, and the end is past it. */
const place = z.object({
  path: z.string().max(500),
  line: z.int(),
  column: z.int(),
  endLine: z.int(),
  endColumn: z.int(),
});
export type Place = z.infer<typeof place>;

/** A module, a class, or an instance of a class, and what `dir` says of it. */
const holder = z.object({
  kind: z.enum(['module', 'class', 'instance', 'function']),
  /** The module itself, or the one that defines the class or the function. */
  module: name,
  qualname: name.optional(),
  /** The modules that define its class and that class's bases, nearest first. */
  bases: names,
  names,
});
export type Holder = z.infer<typeof holder>;

/** An exception that came to the workspace's code, whether or not that code caught it. */
const raised = z.object({
  /** Its class, and then that class's bases. */
  types: names,
  message: z.string().max(2000),
  /** The innermost frame that is the workspace's. */
  place,
  /** The module of the frame that raised it, if that was not the workspace's own code. */
  raisedIn: name.optional(),
  /** It ended the run. */
  isUncaught: z.boolean(),
  /** The missing attribute, name or module, or the keyword that was not expected. */
  name: name.optional(),
  /** What lacked the attribute, or the module that lacked the imported name. */
  holder: holder.optional(),
  /** For a keyword that was not expected: those that the function which refused it takes. */
  keywords: names.optional(),
  /** The test that it failed, as `tests` names it. */
  failedTest: z.string().max(500).optional(),
});
export type Raised = z.infer<typeof raised>;

/** A warning, at the innermost frame that is the workspace's. */
const warned = z.object({
  /** Its class, and then that class's bases. */
  types: names,
  message: z.string().max(2000),
  place,
  /** Its `stacklevel` points at the workspace's code, so it is about that code and not about a package's inside. */
  isAboutCaller: z.boolean(),
  /** How many frames lie between the workspace's and the warning: 1 if what the workspace called issued it itself. */
  depth: z.int().optional(),
});
export type Warned = z.infer<typeof warned>;

/** Whether a module, a class, or an instance of a class has a member. It is asked once the program has ended. */
export interface Question {
  /** A file of the workspace is named by its path. Any other module is imported if the program has not done so. */
  module: string;
  /** The dotted path of a class inside it. Without one, the module itself is meant. */
  qualname?: string;
  isInstance?: boolean;
  member: string;
}

export const answer = z.object({
  /** Left out when it cannot be told: the module did not load, or there was no instance and the class lacks it. */
  exists: z.boolean().optional(),
  /** What `dir` says of the module, of the class, or of the instances that were found. */
  names: names.optional(),
});
export type Answer = z.infer<typeof answer>;

export const observed = z.object({
  /**
   * By path, each attribute access, call and import statement that the workspace's code got through at least once
   * without an exception, as `line:column` of its end.
   */
  reached: z.record(z.string(), z.array(z.string().max(20)).max(100_000)),
  raised: z.array(raised).max(50),
  warned: z.array(warned).max(50),
  /** One for each question, in their order. */
  answers: z.array(answer).max(500),
});
export type Observed = z.infer<typeof observed>;

export interface PythonRun extends Pick<RunRequest, 'timeoutMs' | 'env' | 'routes' | 'signal'> {
  distributions: Distribution[];
  files: Record<string, string>;
  /** The file to run as `__main__`. Without one, only the questions are answered. */
  entry?: string;
  questions?: Question[];
}

export interface PythonRuntime {
  /** Rejects only when nothing could be run, or with CANCELLED. A run that was stopped has observed nothing. */
  run(request: PythonRun): Promise<RunResult & { observed?: Observed }>;
}
