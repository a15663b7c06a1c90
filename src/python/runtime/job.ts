import type { Archive } from '../../packages/archive.ts';
import type { Route } from '../../runtime/routes.ts';
import type { Question } from './observed.ts';

export const ENGINE_FILES = ['loader.js', 'glue.js', 'engine.wasm', 'stdlib.zip'] as const;
export type EngineFile = (typeof ENGINE_FILES)[number];

/** A frame's first message. Without a snapshot, Python starts from nothing so that one can be made. */
export interface Start {
  engine: Record<EngineFile, Blob>;
  snapshot?: Blob;
}

/** Python files that lie together: a wheel's, or with no archive the standard library's. */
export interface Library {
  archive?: Archive;
  /** By the path of each source that earlier runs have used, its `.pyc`. It is empty if the source does not compile. */
  bytecode?: Archive;
}

export interface RunJob {
  type: 'run';
  libraries: Library[];
  nativeModules: string[];
  files: Record<string, string>;
  entry?: string;
  questions: Question[];
  env: Record<string, string>;
  routes: Route[];
}

/** Compiles files and runs none. Each library's `bytecode` comes back with its `paths` added. */
export interface CompileJob {
  type: 'compile';
  libraries: (Library & { paths: string[] })[];
}

/** A frame's second message, and its last. */
export type Job = RunJob | CompileJob | { type: 'snapshot' };
