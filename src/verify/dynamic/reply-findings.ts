import type { RunResult } from '../../runtime/runtime.ts';
import type { RawFinding } from '../finding.ts';
import type { Subject } from '../subject.ts';

/** The findings of a run, with what it means for them that the run had recorded replies. */
export const weighedByReplies = (findings: RawFinding[], _run: RunResult, _subject: Subject) => findings;
