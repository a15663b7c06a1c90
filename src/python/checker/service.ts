import type { Service } from '../../core/rpc.ts';
import type { ReadBlob } from '../../packages/archive.ts';
import type { PythonDisk } from '../project.ts';

export interface CheckerOptions {
  readBlob: ReadBlob;
  disk?: PythonDisk;
}

export function createPythonChecker(_options: CheckerOptions) {
  return { warmUp() {} };
}

export type PythonChecker = Service<ReturnType<typeof createPythonChecker>>;
