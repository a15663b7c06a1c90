import { Failure, throwIfCancelled } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Frame } from '../../runtime/sandbox/frame.ts';
import { supervise } from '../../runtime/sandbox/supervise.ts';
import type { Job } from './job.ts';
import { pythonMessage, type PythonMessage } from './protocol.ts';

interface Options {
  timeoutMs?: number;
  signal?: AbortSignal;
  onMessage(message: PythonMessage): void;
}

export const didNotStart = (reason: string) =>
  new Failure('RUNTIME_UNAVAILABLE', `Python did not start in the sandbox: ${reason}. Try again.`);

/** Has a frame do its one job, and closes it. Rejects if Python never got as far as the job. */
export async function perform(
  frame: Frame,
  job: Job,
  { timeoutMs = LIMITS.loadingMs, signal, onMessage }: Options,
) {
  if (signal?.aborted) frame.close();
  throwIfCancelled(signal);
  let hasStarted = false;
  let reason = 'it stopped answering';
  function onOther(data: unknown) {
    const message = pythonMessage.safeParse(data).data;
    if (message?.type === 'started') hasStarted = true;
    else if (message?.type === 'broken') reason = message.reason;
    else if (message) onMessage(message);
  }
  const supervision = { timeoutMs, signal, onOther, startsLoading: true };
  const {
    transformed: _transformed,
    mappings: _mappings,
    ...result
  } = await supervise(frame, job, supervision);
  throwIfCancelled(signal);
  if (!hasStarted) throw didNotStart(reason);
  return result;
}
