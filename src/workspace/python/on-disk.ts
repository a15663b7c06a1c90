import type { PythonSubject } from '../../python/verify/subject.ts';
import type { Bench } from '../language-tools.ts';

export async function readyToRun(_bench: Bench, subject: PythonSubject, _signal?: AbortSignal) {
  return subject;
}
