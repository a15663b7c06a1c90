import CompilerWorker from '../../../workers/compiler.ts?worker';
import { lazily } from '../../core/async.ts';
import type { Compiler } from '../../verify/compiler.ts';
import { pooledService } from './worker-service.ts';

/** A compiler in the page's workers. The first of them starts with the first call. */
export function startCompiler() {
  const onBehalfOf = pooledService<Compiler>('compiler', () => new CompilerWorker());
  const warmUp = lazily(() => onBehalfOf().warmUp());
  // A failure to start is told when something is asked of it.
  return { onBehalfOf, warmUp: () => warmUp().catch(() => {}) };
}

export type PageCompiler = ReturnType<typeof startCompiler>;
