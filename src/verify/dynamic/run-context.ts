import type { Subject } from '../subject.ts';
import type { Circumstances } from './excuses.ts';
import type { RunInSandbox } from './probe.ts';

/** All that is needed to judge a run, beside its result. */
export interface RunContext extends Circumstances {
  subject: Subject;
  timeoutMs: number;
  expectStdout?: string;
  runInSandbox: RunInSandbox;
}
