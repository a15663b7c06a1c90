import pLimit from 'p-limit';
import { Failure, throwIfCancelled } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import type { RunRequest } from './runtime.ts';

/** One run at a time among all the runtimes that it wraps, so that a busy program cannot eat into another's timeout. */
export function createRunQueue() {
  const turn = pLimit(1);
  return <Request extends Pick<RunRequest, 'live' | 'signal'>, Result>(runtime: {
    run(request: Request): Promise<Result>;
  }) => ({
    async run(request: Request) {
      // A preview stays open for as long as the user likes, and is mostly idle.
      if (request.live) return runtime.run(request);
      if (turn.pendingCount >= LIMITS.waitingRuns)
        throw Failure.passing(
          'LIMIT_EXCEEDED',
          `${LIMITS.waitingRuns} runs are already waiting, which is the limit. Let some finish first.`,
        );
      return turn(() => (throwIfCancelled(request.signal), runtime.run(request)));
    },
  });
}
