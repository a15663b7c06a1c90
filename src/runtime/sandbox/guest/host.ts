import { LIMITS } from '../../../core/limits.ts';
import type { Extra, Job } from '../job.ts';
import type { GuestMessage } from '../protocol.ts';

/** The run's link to the page, filled in before the program starts. */
export const host = {} as {
  job: Job;
  send(message: GuestMessage): void;
  /** A built-in as we wrote it, or `undefined`. Programs get theirs from builtins.ts. */
  builtin<T>(name: string): T;
  /** One of our own chunks, from a pack that the job brought. */
  load<T>(file: string): T;
  /** Where a live page is mirrored to. */
  view?: MessagePort;
};

const written = { stdout: 0, stderr: 0 };

export function write(stream: 'stdout' | 'stderr', text: string) {
  // A flood stops here, before it can bury the page in messages.
  if (written[stream] > LIMITS.outputChars || !text) return;
  written[stream] += text.length;
  host.send({ type: 'write', stream, text: text.slice(0, LIMITS.outputChars + 1) });
}

export const tracksAwait = () => host.job.extras.includes('async-context');

/** Returns only in a run that has `extra`. Any other is started again. */
export function need(extra: Extra) {
  if (host.job.extras.includes(extra)) return;
  host.send({ type: 'needs', extra });
  throw new Error(`Starting again with ${extra}`);
}
