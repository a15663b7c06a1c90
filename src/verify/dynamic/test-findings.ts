import type { RunResult } from '../../runtime/runtime.ts';
import type { RawFinding } from '../finding.ts';
import type { RunContext } from './run-findings.ts';

/** What a run of tests adds to the `findings` so far. It is `undefined` where the run is judged like any other. */
export const findingsOfTests = (
  _run: RunResult,
  _findings: RawFinding[],
  _context: RunContext,
): RawFinding[] | undefined => undefined;
